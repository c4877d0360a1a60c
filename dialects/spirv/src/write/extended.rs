//! Tells which extended instruction an op is.

use crate::attributes::IMPORT;
use crate::grammar::{Opcode, op};
use crate::instruction::Operand;
use koine_ir::{Attr, Diagnostic, Op, Text};
#[derive(Clone, Copy)]
pub(super) struct Extended {
    pub(super) set: Text,
    pub(super) number: u32,
}

/// For an instruction that is carried by number, the set and the number are taken out of `operands`.
#[inline]
pub(super) fn extended_of(
    op: Op<'_>,
    operands: &mut Vec<Operand>,
    opcode: Opcode,
) -> Result<Option<Extended>, Diagnostic> {
    let context = op.context();
    let set_named = |name: Attr| {
        name.as_text(context)
            .ok_or_else(|| op.error("needs a string as the name of its set"))
    };
    if let Some(usual) = opcode.import() {
        let set = match op.attr(IMPORT) {
            Some(name) => set_named(name)?,
            None => Text::new(context, usual),
        };
        return Ok(Some(Extended {
            set,
            number: opcode.number().into(),
        }));
    }
    if opcode == op::ExtInst
        && let [Operand::Reference(name), Operand::Literal(number), ..] = **operands
    {
        operands.drain(..2);
        return Ok(Some(Extended {
            set: set_named(name)?,
            number,
        }));
    }
    Ok(None)
}
