//! Reads of sparse images. Core cannot say whether a texel is resident, but DXC uses these where nothing asks.

use super::{Instruction, action};
use crate::lift::function::emit::Emitter;
use crate::lift::function::values::Values;
use crate::lift::function::values::composites::compose;
use crate::lift::refusal::lacks;
use koine_core::Build;
use koine_ir::{Diagnostic, Op, ValueId};
use koine_spirv::grammar::{Opcode, StorageClass, op};
use koine_spirv::instruction::Operand;
use koine_spirv::types::{Pointer, constituent};

/// The struct of a residency code and of the texel that `plain` gives.
///
/// The code is 0. Only `OpImageSparseTexelsResident` could give it a meaning, and that is refused.
pub(super) fn read(
    out: &mut Emitter,
    inst: &mut Instruction,
    plain: Opcode,
) -> Result<ValueId, Diagnostic> {
    for user in inst.op.result(0).users() {
        if needs_residency(inst.values, user) {
            let error = out.error(lacks("the residency of sparse images"));
            return Err(error.with_label(user.location(), "it is used here"));
        }
    }
    let pair = inst.ty;
    let code_type = out.expect(constituent(out.context, pair, 0), "its result is no pair")?;
    inst.ty = out.expect(constituent(out.context, pair, 1), "its result is no pair")?;
    inst.opcode = plain;
    let texel = action(out, inst)?;
    let code_type = out.lift_type(code_type)?;
    let code = out.builder.zero(code_type);
    compose(out, pair, &[code, texel])
}

/// Whether `user`, which takes the struct, does more with the code than to put it in a variable of its own.
fn needs_residency(values: &mut Values, user: Op<'_>) -> bool {
    match values.decoder.decode(user) {
        Some(extract) if extract.opcode == op::CompositeExtract => {
            let takes_code = extract.operands.get(1) == Some(&Operand::Literal(0));
            takes_code && !user.result(0).users().all(|next| only_keeps(values, next))
        }
        _ => !only_keeps(values, user),
    }
}

fn only_keeps(values: &mut Values, user: Op<'_>) -> bool {
    if values.decoder.opcode(user) != Some(op::Store) {
        return values.is_ignored(user);
    }
    let target = Pointer::of(user.context(), user.operand(0).ty());
    target.is_some_and(|target| {
        matches!(
            target.storage_class,
            StorageClass::Function | StorageClass::Private
        )
    })
}
