//! Lowers the body of a function.
//!
//! Each part uses only those before it:
//!
//! - [`emit`] computes on lowered values, in any width and any number of lanes.
//! - [`library`] and [`intrinsics`] spell out the functions that a module only declares.
//! - [`instructions`] lowers one instruction at a time, and knows what each local has become.
//! - [`control`] walks the blocks.

mod call;
mod control;
mod emit;
mod instructions;
mod intrinsics;
mod library;
mod order;

use super::module::ModuleBuilder;
use super::refusal::Refusal;
use super::signatures::Signature;
use crate::tree::{Function, GlobalId, GlobalKind};
use emit::{Emitter, Val, blocks};
use instructions::calls;
use instructions::locals::{Binding, Locals};
use koine_ir::{Body, NewOp};
use koine_spirv::grammar::op;

/// The function `id`, as yet without a name.
pub(super) fn lower<'a>(
    module: &mut ModuleBuilder<'a>,
    id: GlobalId,
    source: &'a Function,
) -> Result<NewOp<'a>, Refusal> {
    let signature = Signature::of(module, id, source)?;
    let mut op = signature.header(module, source);
    let mut body = Body::new();
    let mut out = Emitter::new(module, id, &mut body);
    let mut locals = Locals::new(source);
    for (parameter, value) in source
        .parameters
        .iter()
        .zip(parameters(&mut out, source, &signature))
    {
        locals.define(parameter.local, Binding::Value(value));
    }
    control::lower_blocks(&mut out, &mut locals, source, signature.result)?;
    out.finish();
    op.inner(body);
    Ok(op)
}

/// A function, as yet without a name, that only calls `target`.
pub(super) fn forwarder<'a>(
    module: &mut ModuleBuilder<'a>,
    target: GlobalId,
) -> Result<NewOp<'a>, Refusal> {
    let GlobalKind::Function(source) = &module.unit.globals[target.0].kind else {
        return Err(Refusal::new(
            "SPIR-V cannot export a variable under a second name",
        ));
    };
    let signature = Signature::of(module, target, source)?;
    let mut op = signature.header(module, source);
    let mut body = Body::new();
    let mut out = Emitter::new(module, target, &mut body);
    let arguments = parameters(&mut out, source, &signature);
    match calls::call_function(&mut out, target, source, &arguments)? {
        Some(result) => out.act(op::ReturnValue, &[result.id.into()]),
        None => out.act(op::Return, &[]),
    }
    out.finish();
    op.inner(body);
    Ok(op)
}

/// Gives the first block an argument for each parameter.
fn parameters(out: &mut Emitter, source: &Function, signature: &Signature) -> Vec<Val> {
    let mut values = Vec::new();
    for (parameter, &ty) in source.parameters.iter().zip(&signature.inputs) {
        let id = blocks::add_argument(out, out.block(), ty);
        let name = out.module.names.plain(source.names[parameter.local.0]);
        out.builder.body_mut().set_value_name(id, name);
        values.push(Val {
            id,
            ty: parameter.ty,
        });
    }
    values
}
