//! Inlines every call, since what a memref or an id stands for is known only in the kernel.

use crate::refusal;
use koine_ir::interfaces::{CallLike, Inlining};
use koine_ir::transform::{Pass, for_each_body};
use koine_ir::{Diagnostic, Op};
use koine_passes::Inliner;
use koine_standard::gpu;

pub(crate) static INLINE_INTO_KERNELS: Pass = Pass::new(
    "inline-into-kernels",
    "Inlines every call in a `gpu.module`.",
    |module, _| {
        let inliner = Inliner {
            max_callee_size: usize::MAX,
            inlining: &|_| Inlining::Wanted,
            simplify: &|_| Ok(()),
        };
        for_each_body(module, |rewriter| match rewriter.owner() {
            Some(op) if op.is(gpu::Module::DEF) => inliner.run(rewriter),
            _ => Ok(()),
        })
    },
);

/// Refuses the first call that is left in `kernel`.
pub(crate) fn refuse_calls(kernel: Op<'_>) -> Result<(), Diagnostic> {
    let mut first = None;
    kernel.walk(&mut |op| {
        if op.interface::<CallLike>().is_some() {
            first.get_or_insert(op);
        }
    });
    match first {
        Some(call) => Err(refusal(
            call,
            "a kernel gets a copy of each function that it calls, so that needs a body, of a modest size, and no recursion",
        )),
        None => Ok(()),
    }
}
