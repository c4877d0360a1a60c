//! Overloads: the signatures of a builtin, as patterns over types.
//!
//! Core's builtins and the libraries of its back ends are all declared with [`overloads!`](crate::overloads!), in the
//! words of [`patterns`] and any that the back end adds.

pub mod patterns;
mod texture_role;

pub use texture_role::TextureRole;

use crate::types::{Matrix, Scalar, Shape, Texture};
use koine_ir::{Context, Type};
use smallvec::SmallVec;

/// The scalars that `S` may stand for in an overload.
pub type Scalars = fn(Scalar) -> bool;

/// What a type holds or points to, if it is of the right kind.
pub type Contents = fn(&Context, Type) -> Option<Type>;

/// The scalar type in a [`Pattern::Lanes`].
#[derive(Clone, Copy, Debug)]
pub enum Lane {
    /// The overload's `S`.
    Chosen,
    /// This one.
    Only(Scalar),
    /// Any integer, whatever `S` is.
    AnyInteger,
}

/// A number of lanes, columns or rows.
#[derive(Clone, Copy, Debug)]
pub enum Extent {
    /// This many.
    Only(u32),
    /// One of the overload's four variables.
    Variable {
        /// Which one.
        index: usize,
        /// The least value that it may have.
        least: u32,
    },
}

/// A set of types. The variables in it have one value throughout an overload.
#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    /// A scalar or a vector.
    Lanes(Lane, Extent),
    /// A matrix of `S`, by columns and rows.
    Matrix(Extent, Extent),
    /// This one type.
    Only(fn(&Context) -> Type),
    /// A type whose contents fit the inner pattern, such as a pointer to a `T`.
    Around(Contents, &'static Pattern),
    /// A type that has contents, whatever they are.
    Holder(Contents),
    /// The contents of the overload's [`Holder`](Self::Holder).
    Held,
    /// A texture that the function accepts.
    Texture(fn(Texture) -> bool),
    /// An operand or result of one of core's texture ops.
    Role(TextureRole),
    /// The type that follows from the overload's texture. If none does, the operand is left out.
    ForTexture(fn(&Context, Texture) -> Option<Type>),
    /// A last operand that may be left out.
    Optional(&'static Pattern),
}

/// One signature.
#[derive(Clone, Copy, Debug)]
pub struct Overload {
    /// What `S` may be.
    pub scalars: Scalars,
    /// The operands.
    pub operands: &'static [Pattern],
    /// The results.
    pub results: &'static [Pattern],
    /// How it was declared, for messages.
    pub text: &'static str,
}

/// A slice of [`Overload`](crate::overloads::Overload)s, each written `SCALARS: (operands) -> (results)`.
///
/// ```
/// use koine_core::overloads::patterns::{FLOAT, S, T, V};
/// use koine_core::overloads::Overload;
///
/// static SCALE: &[Overload] = koine_core::overloads!(FLOAT: (T, T) -> (T); FLOAT: (V, S) -> (V));
/// ```
#[macro_export]
macro_rules! overloads {
    ($($scalars:ident: ($($operand:expr),*) -> ($($result:expr),*));+) => {
        &[$($crate::overloads::Overload {
            scalars: $scalars,
            operands: &[$($operand),*],
            results: &[$($result),*],
            text: concat!(stringify!($scalars), ": ", stringify!(($($operand),*) -> ($($result),*))),
        }),+]
    };
}

/// The same input as [`overloads!`](crate::overloads!), as a list in Markdown for an op's documentation.
#[macro_export]
macro_rules! overloads_doc {
    ($($scalars:ident: ($($operand:expr),*) -> ($($result:expr),*));+) => {
        concat!($("\n- `", stringify!($scalars), ": ", stringify!(($($operand),*) -> ($($result),*)), "`"),+)
    };
}

/// The result types of the first of `overloads` that takes these operands.
pub fn result_types(
    context: &Context,
    overloads: &'static [Overload],
    operands: &[Type],
) -> Option<SmallVec<[Type; 2]>> {
    Match::find(context, overloads, operands)?.results()
}

/// `types` as a message lists them when no overload takes them.
pub fn list_types(context: &Context, types: &[Type]) -> String {
    let spelled: Vec<_> = types.iter().map(|ty| ty.display(context)).collect();
    spelled.join(", ")
}

/// An overload that fits some operand types, with the values that this gives its variables.
pub(crate) struct Match<'c> {
    context: &'c Context,
    overload: &'static Overload,
    scalar: Option<Scalar>,
    extents: [Option<u32>; 4],
    held: Option<Type>,
    pub(crate) texture: Option<Texture>,
    /// The pattern that each operand stands for.
    pub(crate) operands: SmallVec<[&'static Pattern; 8]>,
}

impl<'c> Match<'c> {
    pub(crate) fn find(
        context: &'c Context,
        overloads: &'static [Overload],
        types: &[Type],
    ) -> Option<Self> {
        overloads
            .iter()
            .find_map(|overload| Self::of(context, overload, types))
    }

    fn of(context: &'c Context, overload: &'static Overload, types: &[Type]) -> Option<Self> {
        let mut found = Self {
            context,
            overload,
            scalar: None,
            extents: [None; 4],
            held: None,
            texture: None,
            operands: SmallVec::new(),
        };
        // The texture gives other operands their types, and a gather's component comes before it.
        for (pattern, &ty) in overload.operands.iter().zip(types).take(2) {
            if let Pattern::Texture(_) = pattern {
                found.texture = Some(Texture::of(context, ty)?);
            }
        }
        for mut pattern in overload.operands {
            let next = types.get(found.operands.len());
            if let Pattern::Optional(inner) = pattern {
                if next.is_none() {
                    continue;
                }
                pattern = inner;
            }
            if found.is_left_out(pattern) {
                continue;
            }
            if !found.binds(pattern, *next?) {
                return None;
            }
            found.operands.push(pattern);
        }
        if found.operands.len() < types.len() {
            return None;
        }
        Some(found)
    }

    fn is_left_out(&self, pattern: &Pattern) -> bool {
        match (pattern, self.texture) {
            (Pattern::Role(TextureRole::Layer), Some(texture)) => !texture.dimension.is_arrayed(),
            (Pattern::ForTexture(ty), Some(texture)) => ty(self.context, texture).is_none(),
            _ => false,
        }
    }

    /// Whether `ty` fits `pattern`. It gives their values to the variables that have none yet.
    fn binds(&mut self, pattern: &Pattern, ty: Type) -> bool {
        let context = self.context;
        match *pattern {
            Pattern::Lanes(lane, extent) => {
                let Some(shape) = Shape::of(context, ty) else {
                    return false;
                };
                self.binds_lane(lane, shape.scalar) && self.binds_extent(extent, shape.lanes)
            }
            Pattern::Matrix(columns, rows) => {
                let Some(matrix) = Matrix::of(context, ty) else {
                    return false;
                };
                self.binds_lane(Lane::Chosen, matrix.scalar)
                    && self.binds_extent(columns, matrix.columns)
                    && self.binds_extent(rows, matrix.rows)
            }
            Pattern::Around(contents, inner) => match contents(context, ty) {
                Some(contents) => self.binds(inner, contents),
                None => false,
            },
            Pattern::Holder(contents) => {
                self.held = contents(context, ty);
                self.held.is_some()
            }
            Pattern::Texture(accepts) => self.texture.is_some_and(accepts),
            Pattern::Role(role) => role.allows(context, self.texture, ty),
            Pattern::Optional(inner) => self.binds(inner, ty),
            Pattern::Only(_) | Pattern::Held | Pattern::ForTexture(_) => {
                self.type_for(pattern) == Some(ty)
            }
        }
    }

    fn binds_lane(&mut self, lane: Lane, scalar: Scalar) -> bool {
        match lane {
            Lane::Chosen => {
                (self.overload.scalars)(scalar) && *self.scalar.get_or_insert(scalar) == scalar
            }
            Lane::Only(only) => scalar == only,
            Lane::AnyInteger => scalar.is_integer(),
        }
    }

    fn binds_extent(&mut self, extent: Extent, length: u32) -> bool {
        match extent {
            Extent::Only(only) => length == only,
            Extent::Variable { index, least } => {
                length >= least && *self.extents[index].get_or_insert(length) == length
            }
        }
    }

    fn results(&self) -> Option<SmallVec<[Type; 2]>> {
        let patterns = self.overload.results.iter();
        patterns.map(|pattern| self.type_for(pattern)).collect()
    }

    /// The one type that `pattern` stands for, now that the variables have their values.
    fn type_for(&self, pattern: &Pattern) -> Option<Type> {
        let context = self.context;
        match *pattern {
            Pattern::Lanes(lane, extent) => {
                let scalar = match lane {
                    Lane::Only(scalar) => scalar,
                    Lane::Chosen | Lane::AnyInteger => self.scalar?,
                };
                Some(scalar.lanes(self.length(extent)?).ty(context))
            }
            Pattern::Matrix(columns, rows) => {
                let matrix = Matrix {
                    columns: self.length(columns)?,
                    rows: self.length(rows)?,
                    scalar: self.scalar?,
                };
                Some(matrix.ty(context))
            }
            Pattern::Only(ty) => Some(ty(context)),
            Pattern::Held => self.held,
            Pattern::Role(role) => role.ty(context, self.texture),
            Pattern::ForTexture(ty) => ty(context, self.texture?),
            Pattern::Around(..)
            | Pattern::Holder(_)
            | Pattern::Texture(_)
            | Pattern::Optional(_) => None,
        }
    }

    fn length(&self, extent: Extent) -> Option<u32> {
        match extent {
            Extent::Only(only) => Some(only),
            Extent::Variable { index, .. } => self.extents[index],
        }
    }
}
