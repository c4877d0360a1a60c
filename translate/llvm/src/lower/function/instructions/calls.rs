//! Calls. A function that the module defines is always called, whatever its name.

use super::locals::Locals;
use crate::lower::function::call::Call;
use crate::lower::function::emit::{Emitter, Val, pointers};
use crate::lower::function::intrinsics;
use crate::lower::function::library::Callee;
use crate::lower::refusal::Refusal;
use crate::lower::signatures::Signature;
use crate::lower::symbols;
use crate::tree::{Function, GlobalId, GlobalKind, Instruction, Sign, Value};
use crate::types::Ty;
use koine_ir::Attr;
use koine_spirv::attributes::ConstantValue;
use koine_spirv::grammar::op;
use koine_spirv::instruction::Operand;

pub(super) fn lower(
    out: &mut Emitter,
    locals: &Locals,
    instruction: &Instruction,
) -> Result<Option<Val>, Refusal> {
    let unit = out.module.unit;
    let Value::Global(id) = instruction.operands[0].value else {
        return Err(Refusal::new("SPIR-V has no calls through pointers"));
    };
    let id = unit.resolved(id);
    let global = &unit.globals[id.0];
    let name = global.name.given(out.context).unwrap_or_default();
    let result = match &global.kind {
        GlobalKind::Variable(_) => return Err(Refusal::new("a variable cannot be called")),
        _ if name.starts_with("llvm.") => intrinsic(out, locals, name, instruction)?,
        GlobalKind::Function(source) => function(out, locals, id, source, instruction)?,
        _ => return Err(Refusal::new("this function is not declared")),
    };
    out.expect(instruction.ty, result.map_or(Ty::Void, |result| result.ty))?;
    Ok(result)
}

fn intrinsic(
    out: &mut Emitter,
    locals: &Locals,
    symbol: &str,
    instruction: &Instruction,
) -> Result<Option<Val>, Refusal> {
    let operands = &instruction.operands[1..];
    let name = intrinsics::without_types(symbol);
    let ty = instruction.ty;
    // These look at no argument, or at just one, so the others need not be values that SPIR-V has.
    let result = match (name.trim_start_matches("llvm."), operands, ty) {
        (name, _, Ty::Void) if intrinsics::is_hint(name) => return Ok(None),
        // Every variable has a fixed size, and lasts until its function returns.
        ("stackrestore", ..) => return Ok(None),
        ("invariant.start" | "stacksave", ..) => {
            let lowered = out.module.ty(ty)?;
            Val {
                id: out.constant(ConstantValue::undef(out.context), lowered),
                ty,
            }
        }
        (name, [first, ..], _) if intrinsics::is_identity(name) => locals.operand(out, first)?,
        ("is.constant", _, Ty::Number(shape)) => out.splat(shape, 0).into(),
        // The size is not known, for which the second argument picks the answer.
        ("objectsize", [_, gives_zero, ..], Ty::Number(shape)) => {
            let size = if gives_zero.bits() == Some(1) {
                0
            } else {
                u64::MAX
            };
            out.splat(shape, size).into()
        }
        ("trap" | "ubsantrap", ..) => {
            return Err(Refusal::new("SPIR-V cannot stop a kernel, as a trap must"));
        }
        _ => {
            let mut arguments = Vec::new();
            for operand in operands {
                if !matches!(operand.value, Value::Metadata(_)) {
                    arguments.push(locals.address(out, operand)?);
                }
            }
            let call = Call {
                name,
                sign: Sign::Signed,
                element: None,
                arguments,
                result_type: ty,
                instruction,
            };
            return intrinsics::lower(out, &call);
        }
    };
    Ok(Some(result))
}

fn function(
    out: &mut Emitter,
    locals: &Locals,
    id: GlobalId,
    source: &Function,
    instruction: &Instruction,
) -> Result<Option<Val>, Refusal> {
    let mut arguments = Vec::new();
    if !source.is_defined()
        && let Some(name) = out.module.unit.globals[id.0].name.given(out.context)
        && let Some(callee) = Callee::named(name)
    {
        for operand in &instruction.operands[1..] {
            arguments.push(locals.address(out, operand)?);
        }
        return callee.lower(out, arguments, instruction);
    }
    for operand in &instruction.operands[1..] {
        arguments.push(locals.operand(out, operand)?);
    }
    call_function(out, id, source, &arguments)
}

/// An `OpFunctionCall` of `callee`, which is the global `id`.
pub(crate) fn call_function(
    out: &mut Emitter,
    id: GlobalId,
    callee: &Function,
    arguments: &[Val],
) -> Result<Option<Val>, Refusal> {
    let signature = Signature::of(out.module, id, callee)?;
    if arguments.len() != signature.inputs.len() {
        return Err(Refusal::new(format!(
            "the function takes {} arguments, not {}",
            signature.inputs.len(),
            arguments.len()
        )));
    }
    let symbol = Attr::symbol(out.context, symbols::symbol(out.module, id));
    let mut operands = vec![Operand::Reference(symbol)];
    for (index, &argument) in arguments.iter().enumerate() {
        out.expect(argument.ty, callee.parameters[index].ty)?;
        operands.push(pointers::coerce(out, argument, signature.inputs[index]).into());
    }
    out.module.uses.add(id);
    let Some(result) = signature.result else {
        out.act(op::FunctionCall, &operands);
        return Ok(None);
    };
    Ok(Some(Val {
        id: out.emit(op::FunctionCall, result, &operands),
        ty: callee.result,
    }))
}
