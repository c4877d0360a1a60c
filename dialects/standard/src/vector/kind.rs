//! The ways to combine lanes.

use crate::arith;
use crate::common::constraints::{is_float, is_integer};
use koine_ir::declare::Case;
use koine_ir::definition::OpDef;
use koine_ir::{Context, Diagnostic, Op, Type};

koine_ir::enums! {
    /// A way to combine two numbers. Each is the `arith` op of that name.
    pub CombiningKind = "vector.kind" {
        Add as "add",
        Mul as "mul",
        MinUI as "minui",
        MinSI as "minsi",
        MinNumF as "minnumf",
        MaxUI as "maxui",
        MaxSI as "maxsi",
        MaxNumF as "maxnumf",
        And as "and",
        Or as "or",
        Xor as "xor",
        MinimumF as "minimumf",
        MaximumF as "maximumf",
    }
}

impl CombiningKind {
    /// The op that combines two numbers of the type `element` in this way, if there is one.
    pub fn op(self, context: &Context, element: Type) -> Option<&'static OpDef> {
        if is_float(context, element) {
            return match self {
                Self::Add => Some(arith::AddF::DEF),
                Self::Mul => Some(arith::MulF::DEF),
                Self::MinNumF => Some(arith::MinNumF::DEF),
                Self::MaxNumF => Some(arith::MaxNumF::DEF),
                Self::MinimumF => Some(arith::MinimumF::DEF),
                Self::MaximumF => Some(arith::MaximumF::DEF),
                _ => None,
            };
        }
        if element != Type::INDEX && !is_integer(context, element) {
            return None;
        }
        match self {
            Self::Add => Some(arith::AddI::DEF),
            Self::Mul => Some(arith::MulI::DEF),
            Self::MinUI => Some(arith::MinUI::DEF),
            Self::MinSI => Some(arith::MinSI::DEF),
            Self::MaxUI => Some(arith::MaxUI::DEF),
            Self::MaxSI => Some(arith::MaxSI::DEF),
            Self::And => Some(arith::AndI::DEF),
            Self::Or => Some(arith::OrI::DEF),
            Self::Xor => Some(arith::XOrI::DEF),
            Self::MinNumF | Self::MaxNumF | Self::MinimumF | Self::MaximumF => None,
        }
    }

    /// An error at `op` unless this is a way to combine numbers of the type `element`.
    pub(crate) fn expect_for(self, op: Op<'_>, element: Type) -> Result<(), Diagnostic> {
        if self.op(op.context(), element).is_some() {
            return Ok(());
        }
        let element = element.display(op.context());
        Err(op.error(format_args!(
            "cannot combine `{element}` by `{}`",
            self.name()
        )))
    }
}
