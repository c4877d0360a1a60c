//! The kinds of declaration that the reader treats alike.

use crate::grammar::{Opcode, op};

pub(crate) fn is_constant(opcode: Opcode) -> bool {
    matches!(
        opcode,
        op::Constant
            | op::ConstantTrue
            | op::ConstantFalse
            | op::ConstantComposite
            | op::ConstantNull
            | op::ConstantCompositeReplicateEXT
            | op::Undef
    )
}

pub(crate) fn is_spec_expression(opcode: Opcode) -> bool {
    matches!(
        opcode,
        op::SpecConstantOp | op::SpecConstantComposite | op::SpecConstantCompositeReplicateEXT
    )
}
