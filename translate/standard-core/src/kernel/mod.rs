//! Gives a kernel the frame of an entry point.
//!
//! The ops of the core dialect that this builds have the types of the standard dialects, like all around them.

mod accesses;
mod arguments;
mod atomics;
mod globals;
mod rows;
mod threads;
mod view;
mod views;

pub(crate) use globals::Globals;

use crate::calls::refuse_calls;
use crate::{VERIFIED, refusal};
use koine_core::NewFunction;
use koine_core::ops::WorkgroupExtent;
use koine_ir::analysis::SymbolTable;
use koine_ir::transform::{Mapping, Rewriter};
use koine_ir::{Diagnostic, InsertPoint};
use koine_spirv::attributes::EntryPointAbi;
use koine_standard::gpu;
use threads::Threads;
use view::Views;

/// The entry point for `kernel`, whose module has `symbols`.
pub(crate) fn frame<'c>(
    kernel: gpu::Func<'c>,
    symbols: &SymbolTable<'c>,
    globals: &mut Globals,
) -> Result<NewFunction<'c>, Diagnostic> {
    let context = kernel.context();
    let size = workgroup_size(kernel)?;
    refuse_calls(*kernel)?;
    let region = kernel.region(0);
    if region.has_many_blocks() {
        return Err(refusal(
            *kernel,
            "a GPU needs structured control flow: use scf in place of branches",
        ));
    }
    let body = region.entry().expect(VERIFIED);
    let mut function = NewFunction::new(
        context,
        kernel.symbol_name().expect(VERIFIED),
        kernel.location(),
    );
    function.workgroup_size(size.map(WorkgroupExtent::Fixed));

    let mut views = Views::default();
    let mut mapping = Mapping::new();
    let mut builder = function.builder();
    arguments::bind(&mut builder, kernel, globals, &mut views, &mut mapping)?;
    let InsertPoint::End(block) = builder.point() else {
        unreachable!("a function is built at its end")
    };
    for op in body.ops() {
        builder.import_op(op, &mut mapping);
    }

    let threads = Threads::new(&mut function, block, size);
    let mut builder = function.builder();
    let rewriter = &mut Rewriter::new(context, builder.body_mut());
    for op in rewriter.ops() {
        if rewriter.is_erased(op) {
            continue;
        }
        rewriter.before(op);
        views::track(rewriter, op, symbols, globals, &mut views)?;
        accesses::lower(rewriter, op, &views)?;
        threads.lower(rewriter, op, globals)?;
    }
    views.erase_sources(rewriter)?;
    Ok(function)
}

fn workgroup_size(kernel: gpu::Func<'_>) -> Result<[u32; 3], Diagnostic> {
    let known = kernel
        .known_block_size()
        .map(|sizes| sizes.into_iter().map(i64::from).collect());
    let abi = kernel
        .attr(EntryPointAbi::DEF.name())
        .and_then(|abi| EntryPointAbi::of(kernel.context(), abi));
    let sizes: Option<Vec<i64>> = abi.and_then(|abi| abi.workgroup_size).or(known);
    let sizes = sizes.and_then(|sizes| {
        sizes
            .into_iter()
            .map(|size| u32::try_from(size).ok().filter(|&size| size > 0))
            .collect::<Option<Vec<_>>>()
    });
    match sizes.as_deref() {
        Some(&[x, y, z])
            if x.checked_mul(y)
                .and_then(|plane| plane.checked_mul(z))
                .is_some() =>
        {
            Ok([x, y, z])
        }
        _ => Err(refusal(
            *kernel,
            "give it three positive sizes for its workgroup, as in `attributes {known_block_size = array<i32: 64, 1, 1>}`",
        )),
    }
}
