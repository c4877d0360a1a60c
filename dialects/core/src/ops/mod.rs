//! Typed views of the ops. [`CoreOp`] is any of them, or a [`Builtin`].

mod call;
mod composite;
mod control;
mod exits;
mod expression;
mod function;
mod global;
mod memory;
mod module;
mod slots;
mod switch;
mod value;

pub use call::{Call, Return};
pub use composite::{Access, Construct, Extract, Insert, Swizzle};
pub use control::{Discard, If, Loop, Unreachable};
pub use exits::{BreakIf, Continue, ExitIf, ExitLoop, ExitSwitch, NextIteration, exit_target};
pub use expression::{Expression, is_declaration, is_repeatable, is_step};
pub use function::{Func, InterfaceValue, WorkgroupExtent};
pub use global::{AddressOf, Global, Initializer, Override, OverrideValue, Yield};
pub use memory::{
    Load, LoadBytes, LoadElement, PointerAt, Store, StoreBytes, StoreElement, Var, VolatileLoad,
    VolatileStore,
};
pub use module::CoreModule;
pub use switch::{Case, Switch};
pub use value::{Bitcast, Constant, Convert, Let};

use crate::builtins::Builtin;
use crate::types::{Pointer, Scalar, Shape};
use koine_ir::declare::Key;
use koine_ir::definition::{OpDef, TypeConstraint};
use koine_ir::{Op, Text};

/// The name of a function, a global or an override.
pub const SYMBOL_NAME: Key<Text> = Key::new("sym_name");

const INTEGER: TypeConstraint = TypeConstraint::new("an integer", |context, ty| {
    Scalar::of(context, ty).is_some_and(Scalar::is_integer)
});
const LANES: TypeConstraint = TypeConstraint::new("a scalar or a vector", |context, ty| {
    Shape::of(context, ty).is_some()
});
const POINTER: TypeConstraint = TypeConstraint::new("a pointer", |context, ty| {
    Pointer::of(context, ty).is_some()
});

macro_rules! core_ops {
    ($($view:ident),* $(,)?) => {
        pub(crate) const DEFINITIONS: &[&OpDef] = &[$($view::DEF),*];

        /// Any op of the dialect, for a match that the compiler checks for completeness.
        #[derive(Clone, Copy, Debug)]
        pub enum CoreOp<'a> {
            /// An operator or a builtin function.
            Builtin(Builtin),
            $(#[doc = concat!("A [`", stringify!($view), "`].")] $view($view<'a>),)*
        }

        impl<'a> CoreOp<'a> {
            /// What `op` is. In verified IR, `None` is an op of another dialect.
            pub fn of(op: Op<'a>) -> Option<Self> {
                if let Some(builtin) = Builtin::of(op) {
                    return Some(Self::Builtin(builtin));
                }
                $(if let Some(view) = $view::of(op) {
                    return Some(Self::$view(view));
                })*
                None
            }
        }
    };
}

core_ops! {
    Constant, Let, Convert, Bitcast,
    Var, Load, Store, LoadElement, StoreElement, LoadBytes, StoreBytes,
    PointerAt, VolatileLoad, VolatileStore,
    Access, Construct, Extract, Insert, Swizzle,
    If, Loop, Switch, Discard, Unreachable,
    ExitIf, ExitLoop, ExitSwitch, Continue, NextIteration, BreakIf,
    Func, Call, Return,
    Global, AddressOf, Override, OverrideValue, Yield,
    CoreModule,
}
