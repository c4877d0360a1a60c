//! The types and attributes that are declared once, under a name.

mod constants;
mod mlir;
mod readable;

use super::{Options, Printer, Style};
use crate::{AliasComments, Attr, AttrKind, Module, Node, Text, Type};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// What the printer must know of the whole module before it starts.
#[derive(Default)]
pub(super) struct Aliases {
    /// Each alias comes after those inside it.
    names: IndexMap<Node, String, FxBuildHasher>,
    /// The nodes that print as another does, and so share its alias.
    synonyms: FxHashMap<Node, Node>,
    /// How many of them are defined before the ops. The rest are locations, and come after.
    leading: usize,
    /// The identified types that are mentioned only by name until their own aliases.
    postponed: Vec<Type>,
    /// The new number of each distinct attribute, if they are renumbered.
    pub(super) distinct_ids: FxHashMap<u64, u64>,
    /// The keys that `dense_resource` attributes use, if only those are printed.
    pub(super) resource_keys: Option<FxHashSet<Text>>,
    /// The comments to print, in order, by the name of the alias that they stood by.
    pub(super) comments: IndexMap<String, AliasComments, FxBuildHasher>,
}

impl Aliases {
    pub(super) fn collect(module: &Module, options: Options, comments: &[AliasComments]) -> Self {
        // Spelled out, types that hold each other twice over could fill any disk.
        let context = module.context();
        let fits_inline = || {
            context
                .types()
                .all(|ty| Node::Type(ty).fits_inline(context))
        };
        let mut aliases = match options.style {
            Style::Mlir if fits_inline() => mlir::collect(module, options),
            Style::Readable if options.is_local && fits_inline() => Self::default(),
            _ => readable::collect(module),
        };
        let comments: IndexMap<_, _, _> = comments
            .iter()
            .map(|own| (own.name.clone(), own.clone()))
            .collect();
        // Comments stay both in order and with their aliases only if those stay in order too.
        let has_comments = aliases
            .names
            .values()
            .any(|name| comments.contains_key(name));
        if has_comments && aliases.postponed.is_empty() && fits_inline() {
            aliases = readable::in_given_order(module, &aliases);
        }
        Self {
            comments,
            ..aliases
        }
    }
}

impl Printer<'_> {
    /// Prints the alias of `node`, if it has one that is already defined.
    pub(super) fn alias(&mut self, node: Node) -> bool {
        let aliases = &self.shared.aliases;
        let node = aliases.synonyms.get(&node).unwrap_or(&node);
        let Some((index, _, name)) = aliases.names.get_full(node) else {
            return false;
        };
        if self.defined_aliases.is_some_and(|defined| index >= defined) {
            return false;
        }
        self.text(name);
        true
    }

    /// Prints the alias of an attribute that a hook prints, unless the hook might not read one.
    pub(super) fn outer_alias(&mut self, attr: Attr) -> bool {
        !self.shared.aliases.names.is_empty()
            && !matches!(
                attr.kind(self.context()),
                AttrKind::Array(_) | AttrKind::Dictionary(_) | AttrKind::Dense { .. }
            )
            && self.alias(attr.into())
    }

    /// Whether the type being printed is all that an alias stands for, in the readable style.
    /// It may then take several lines.
    pub fn is_defining_alias(&self) -> bool {
        let defined = self
            .defined_aliases
            .and_then(|index| self.shared.aliases.names.get_index(index));
        self.style() == Style::Readable
            && self.type_depth == 1
            && matches!(defined, Some((Node::Type(_), _)))
    }

    pub(super) fn leading_aliases(&mut self) {
        self.open_types.extend(&self.shared.aliases.postponed);
        self.alias_definitions(0..self.shared.aliases.leading);
        self.hold_alias_comments_before(self.shared.aliases.comments.len());
    }

    pub(super) fn trailing_aliases(&mut self) {
        self.alias_definitions(self.shared.aliases.leading..self.shared.aliases.names.len());
    }

    fn alias_definitions(&mut self, range: std::ops::Range<usize>) {
        for (index, (&node, name)) in range.clone().zip(&self.shared.aliases.names[range]) {
            self.defined_aliases = Some(index);
            self.with_alias_comments(name, |printer| {
                printer.text(name).text(" = ");
                match node {
                    Node::Type(ty) => {
                        printer.open_types.remove(&ty);
                        printer.ty(ty)
                    }
                    Node::Attr(attr) => printer.attr(attr),
                };
            });
            self.text("\n").flush_if_full();
        }
        self.defined_aliases = None;
        self.open_types.clear();
    }
}
