//! How deep and how large each type and attribute is, measured once, when it is interned.
//!
//! Aliases and id references let a short input describe a huge tree. With the measure stored,
//! a reader can refuse one in constant time.

use super::walk::{attr_children, param_children, type_children};
use super::{AttrKind, Node, Param, TypeKind, bulk};
use crate::{Context, limits};
use std::fmt;

#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    depth: u32,
    /// The number of nodes that print. A type that prints as an alias counts as one.
    weight: u32,
    /// The number of nodes with no alias at all.
    inline_weight: u32,
}

impl Extent {
    fn around(
        context: &Context,
        own_bytes: usize,
        children: impl FnOnce(&mut dyn FnMut(Node)),
    ) -> Self {
        // A long string or constant may be repeated less often than a number, but may be of any length.
        const BYTES_FOR_A_NODE: usize = 32;
        const HEAVIEST: usize = limits::DATA_WEIGHT as usize / 64;
        let weight = (own_bytes / BYTES_FOR_A_NODE).clamp(1, HEAVIEST) as u32;
        let mut extent = Self {
            depth: 1,
            weight,
            inline_weight: weight,
        };
        children(&mut |child| {
            let inner = child.extent(context);
            let weight = if asks_for_alias(context, child) {
                1
            } else {
                inner.weight
            };
            extent.depth = extent.depth.max(inner.depth.saturating_add(1));
            extent.weight = extent.weight.saturating_add(weight);
            extent.inline_weight = extent.inline_weight.saturating_add(inner.inline_weight);
        });
        extent
    }

    pub(super) fn of_params(context: &Context, params: &[Param]) -> Self {
        Self::around(context, bulk::of_params(context, params), |visit| {
            param_children(params, visit)
        })
    }
}

fn asks_for_alias(context: &Context, node: Node) -> bool {
    let Node::Type(ty) = node else { return false };
    ty.as_dialect(context)
        .is_some_and(|(def, _)| def.alias.is_some())
}

/// An interned type or attribute with its extent.
pub(crate) struct Measured<K> {
    pub(super) kind: K,
    extent: Extent,
}

impl Measured<TypeKind> {
    pub(super) fn of_type(context: &Context, kind: TypeKind) -> Self {
        Self {
            extent: Extent::around(context, bulk::of_type(context, &kind), |visit| {
                type_children(&kind, visit)
            }),
            kind,
        }
    }
}

impl Measured<AttrKind> {
    pub(super) fn of_attr(context: &Context, kind: AttrKind) -> Self {
        Self {
            extent: Extent::around(context, bulk::of_attr(context, &kind), |visit| {
                attr_children(&kind, visit)
            }),
            kind,
        }
    }
}

/// The limit that a type or attribute is past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TooLarge {
    /// [`limits::DATA_DEPTH`]
    Depth,
    /// [`limits::DATA_WEIGHT`]
    Weight,
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Depth => write!(
                f,
                "types and attributes nest more than {} deep here",
                limits::DATA_DEPTH
            ),
            Self::Weight => write!(f, "this expands to more than {} parts", limits::DATA_WEIGHT),
        }
    }
}

impl std::error::Error for TooLarge {}

impl Node {
    fn extent(self, context: &Context) -> Extent {
        match self {
            Self::Attr(attr) => context.tables.attrs.get(attr.0).extent,
            Self::Type(ty) => match context.tables.types.get(ty.0) {
                Measured {
                    kind: TypeKind::Identified(identified),
                    extent,
                } => identified.extent().unwrap_or(*extent),
                measured => measured.extent,
            },
        }
    }

    /// How many [parts](limits::DATA_WEIGHT) it is made of, counting each as often as it occurs. It takes constant time.
    pub fn expanded_size(self, context: &Context) -> u32 {
        self.extent(context).inline_weight
    }

    /// Whether it is still within the limit on size when no type in it prints as an alias.
    pub fn fits_inline(self, context: &Context) -> bool {
        self.expanded_size(context) <= limits::DATA_WEIGHT
    }

    /// Checks the [`limits`] on depth and size, in constant time. Readers call it on what they build.
    pub fn check_limits(self, context: &Context) -> Result<(), TooLarge> {
        let extent = self.extent(context);
        if extent.depth > limits::DATA_DEPTH {
            return Err(TooLarge::Depth);
        }
        if extent.weight > limits::DATA_WEIGHT {
            return Err(TooLarge::Weight);
        }
        Ok(())
    }
}
