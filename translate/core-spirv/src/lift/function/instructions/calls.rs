//! Calls.

use super::{Instruction, images};
use crate::lift::function::emit::{Data, Emitter};
use crate::lift::function::values::Item;
use crate::lift::handles::is_handle;
use crate::lift::layout::element_type;
use crate::lift::types::logical_pointer;
use koine_core::ops::Call;
use koine_ir::{Diagnostic, Text, Type, ValueId};
use koine_spirv::types::Image;

/// `callee` is the function of the result that fits the arguments.
pub(crate) fn lift(
    out: &mut Emitter,
    inst: &mut Instruction,
    callee: Text,
) -> Result<(), Diagnostic> {
    let mut arguments = Vec::new();
    for index in 1..inst.operand_count() {
        arguments.push(argument(out, inst, index)?);
    }
    if inst.ty == Type::NONE {
        Call::build(&mut out.builder, &arguments, None, callee);
        inst.define(out, Item::Data(Data::Missing));
    } else {
        let ty = inst.result_type(out)?;
        let call = Call::build(&mut out.builder, &arguments, Some(ty), callee);
        let result = out.builder.body().result(call, 0);
        inst.define(out, result.into());
    }
    Ok(())
}

/// One image or sampler is passed as a value, even where the source passes a pointer, and an array of them never.
fn argument(
    out: &mut Emitter,
    inst: &mut Instruction,
    index: usize,
) -> Result<ValueId, Diagnostic> {
    let context = out.context;
    let argument = inst.typed(out, index)?;
    let pointer = logical_pointer(context, argument.ty);
    let held = pointer.map_or(argument.ty, |pointer| pointer.pointee);
    if Image::of(context, held).is_some() {
        return Ok(images::texture(out, inst, index)?.value);
    }
    let is_resource = is_handle(context, held);
    if is_resource && element_type(context, held).is_none() {
        inst.lvalue(out, index)?.load(out)
    } else if is_resource || pointer.is_some() {
        inst.lvalue(out, index)?.pointer(out)
    } else {
        inst.values.materialize(out, argument.item)
    }
}
