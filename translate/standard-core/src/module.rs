//! Puts a `core.module` in the place of the `gpu.module`s.

use crate::kernel::{self, Globals};
use koine_core::attributes::Capabilities;
use koine_core::ops::CoreModule;
use koine_ir::analysis::SymbolTable;
use koine_ir::dialects::builtin;
use koine_ir::transform::Mapping;
use koine_ir::{Body, Builder, Diagnostic, InsertPoint, Module, NewOp, Op};
use koine_standard::gpu;

/// Makes a `builtin.module` with `inner` as its body the top of `module`.
fn replace_top(module: &mut Module, inner: Body) {
    let location = module.top().location();
    let (context, body, _) = module.parts_mut();
    let top = NewOp::new(context, builtin::Module::DEF, location)
        .inner(inner)
        .create(body);
    module.set_top(top);
    module.aliases_mut().clear();
}

/// A body with one block, which `fill` fills.
fn body_with(
    like: Op<'_>,
    fill: impl FnOnce(&mut Builder<'_>) -> Result<(), Diagnostic>,
) -> Result<Body, Diagnostic> {
    let mut body = Body::new();
    let region = body.add_root();
    let block = body.add_block(region);
    fill(
        Builder::new(like.context(), &mut body, InsertPoint::End(block))
            .set_location(like.location()),
    )?;
    Ok(body)
}

fn kernels_of(owner: Op<'_>) -> impl Iterator<Item = gpu::Func<'_>> {
    let functions = owner.children().filter_map(gpu::Func::of);
    functions.filter(|function| function.is_kernel())
}

/// Leaves a module that holds only each `gpu.module` of this one.
pub(crate) fn keep_kernels(module: &mut Module) -> Result<(), Diagnostic> {
    let top = module.top();
    let mut found = Vec::new();
    let mut first_other = None;
    top.walk(&mut |op| {
        if op.is(gpu::Module::DEF) {
            found.push(op);
        } else if op.is(gpu::Launch::DEF) {
            first_other.get_or_insert(op);
        }
    });
    if let Some(launch) = first_other {
        return Err(crate::refusal(
            launch,
            "write its region as a `gpu.func` in a `gpu.module`, as `mlir-opt --gpu-kernel-outlining` does",
        ));
    }
    let has_kernel = found
        .iter()
        .any(|&owner| kernels_of(owner).next().is_some());
    if !has_kernel {
        let error = Diagnostic::error(top.location(), "the input has no kernel");
        return Err(error.with_help("write a `gpu.func` with the word `kernel`, in a `gpu.module`"));
    }
    let inner = body_with(top, |builder| {
        for op in found {
            builder.import_op(op, &mut Mapping::new());
        }
        Ok(())
    })?;
    replace_top(module, inner);
    Ok(())
}

/// Gives each kernel its frame. The values that it computes keep their ops and types.
pub(crate) fn replace_kernels(module: &mut Module) -> Result<(), Diagnostic> {
    let top = module.top();
    let context = top.context();
    let mut globals = Globals::new();
    for owner in top.children() {
        for kernel in kernels_of(owner) {
            globals.reserve_kernel(*kernel)?;
        }
    }
    let symbols = body_with(top, |builder| {
        let mut functions = Vec::new();
        for owner in top.children() {
            let table = SymbolTable::of(owner);
            for kernel in kernels_of(owner) {
                functions.push(kernel::frame(kernel, &table, &mut globals)?);
            }
        }
        globals.insert(builder);
        for function in functions {
            function.insert(builder);
        }
        Ok(())
    })?;
    let inner = body_with(top, |builder| {
        let core = builder.insert(builder.start(CoreModule::DEF).inner(symbols));
        // What arith leaves undefined needs no guards.
        CoreModule::allow(
            context,
            builder.body_mut(),
            core,
            Capabilities::INT8 | Capabilities::UNDEFINED_EDGES,
        );
        Ok(())
    })?;
    replace_top(module, inner);
    Ok(())
}
