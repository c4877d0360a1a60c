//! Operators and builtin functions: the ops that are declared as overload rows.
//!
//! Each family is an enum that a back end can match on exhaustively, and [`Builtin`] is any of them.

mod bits;
mod cooperation;
mod family;
mod math;
mod operators;
mod resource_patterns;
mod texture;
mod texture_operands;

pub use bits::{Bits, Flag, Pack};
pub use cooperation::{Atomic, Barrier, Derivative, Interpolate, Subgroup};
pub use math::{Geometry, Math};
pub use operators::{Binary, Compare, Unary};
pub use texture::{Resource, TextureOp};
pub use texture_operands::TextureOperands;

use crate::overloads::{self, Overload};
use koine_ir::definition::{Interface, OpCatalog, OpDef};
use koine_ir::{Context, Op, Type};
use smallvec::SmallVec;

macro_rules! builtins {
    ($($variant:ident($family:ident),)*) => {
        /// An operator or a builtin function.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin {
            $(#[doc = concat!("One of [`", stringify!($family), "`].")] $variant($family),)*
        }

        $(impl $family {
            const fn to_builtin(self) -> Builtin {
                Builtin::$variant(self)
            }

            /// The member of the family that `op` is, if it is one.
            #[inline]
            pub fn of(op: Op<'_>) -> Option<Self> {
                match Builtin::of(op)? {
                    Builtin::$variant(member) => Some(member),
                    _ => None,
                }
            }
        }

        impl From<$family> for Builtin {
            fn from(member: $family) -> Self {
                Self::$variant(member)
            }
        })*

        impl Builtin {
            /// Every builtin, family by family.
            pub fn all() -> impl Iterator<Item = Self> {
                std::iter::empty()$(.chain($family::ALL.iter().copied().map(Self::$variant)))*
            }

            /// The builtin that `op` is, if it is one.
            #[inline]
            pub fn of(op: Op<'_>) -> Option<Self> {
                op.interface().copied()
            }

            /// The builtin that `def` defines, if it is one.
            pub fn defined_by(def: &OpDef) -> Option<Self> {
                def.interface().copied()
            }

            /// The op's definition.
            pub fn def(self) -> &'static OpDef {
                match self { $(Self::$variant(member) => member.def(),)* }
            }

            fn overloads(self) -> &'static [Overload] {
                match self { $(Self::$variant(member) => member.overloads(),)* }
            }
        }
    };
}

builtins! {
    Binary(Binary),
    Compare(Compare),
    Unary(Unary),
    Math(Math),
    Geometry(Geometry),
    Bits(Bits),
    Flag(Flag),
    Pack(Pack),
    Derivative(Derivative),
    Interpolate(Interpolate),
    Texture(TextureOp),
    Resource(Resource),
    Atomic(Atomic),
    Barrier(Barrier),
    Subgroup(Subgroup),
}

/// Each definition lists the builtin that it defines.
impl Interface for Builtin {}

impl Builtin {
    /// The op's name without `core.`.
    pub fn name(self) -> &'static str {
        &self.def().name()["core.".len()..]
    }

    /// The types of its results for operands of these types, if it has such an overload.
    pub fn result_types(
        self,
        context: &Context,
        operands: impl IntoIterator<Item = Type>,
    ) -> Option<SmallVec<[Type; 2]>> {
        let types: SmallVec<[Type; 8]> = operands.into_iter().collect();
        overloads::result_types(context, self.overloads(), &types)
    }
}

/// Keeps the builtins out of registration, so that a program pays only for those that it meets.
pub(crate) struct Catalog;

impl OpCatalog for Catalog {
    fn find(&self, name: &str) -> Option<&'static OpDef> {
        Builtin::all()
            .map(Builtin::def)
            .find(|def| def.name() == name)
    }

    fn all(&self) -> Vec<&'static OpDef> {
        Builtin::all().map(Builtin::def).collect()
    }
}
