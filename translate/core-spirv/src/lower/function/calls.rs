//! Calls and returns.

use super::emit::Emitter;
use koine_core::ops::Call;
use koine_core::types::{AddressSpace, Pointer};
use koine_ir::{Attr, Diagnostic, Type};
use koine_spirv::grammar::op;
use koine_spirv::instruction::Operand;

pub(super) fn lower(out: &mut Emitter, source: Call<'_>) -> Result<(), Diagnostic> {
    // No caller says which global the parameter is, so the callee could not be made to name it.
    for ty in source.arguments().types() {
        if let Some(Pointer { space, .. }) = Pointer::of(out.context, ty)
            && (space.is_host_shared() || matches!(space, AddressSpace::In | AddressSpace::Out))
        {
            return Err(source.error("passes on a pointer to a buffer, an input or an output, which SPIR-V allows only if its function is called"));
        }
    }
    let mut operands = vec![Operand::Reference(Attr::symbol(
        out.context,
        source.callee(),
    ))];
    for argument in source.arguments() {
        operands.push(out.value(argument)?.into());
    }
    match source.results().next() {
        Some(result) => {
            let ty = out.result_type()?;
            let value = out.emit(op::FunctionCall, ty, &operands);
            out.define(result, value);
        }
        None => {
            out.insert(op::FunctionCall, Some(Type::NONE), &operands);
        }
    }
    Ok(())
}

pub(super) fn lower_return(out: &mut Emitter) -> Result<(), Diagnostic> {
    match out.operands()?.first() {
        Some(&value) => out.act(op::ReturnValue, &[value.into()]),
        None => out.act(op::Return, &[]),
    }
    Ok(())
}
