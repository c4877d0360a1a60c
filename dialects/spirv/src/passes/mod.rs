//! The dialect's own passes.

mod interfaces;
mod strip_debug;
mod update_vce;

pub use strip_debug::STRIP_DEBUG;
pub use update_vce::UPDATE_VCE;

use crate::ops::SpirvModule;
use koine_ir::limits::with_stack;
use koine_ir::{Body, Context, Diagnostic, OpId};

/// Calls `change` on `op` if it is a `spirv.module`, and otherwise on each one inside it.
pub(crate) fn for_each_module(
    context: &Context,
    body: &mut Body,
    op: OpId,
    change: &mut dyn FnMut(&mut Body, OpId) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    if body.op(context, op).is(SpirvModule::DEF) {
        return change(body, op);
    }
    let children: Vec<_> = body
        .op(context, op)
        .children()
        .map(|child| child.id())
        .collect();
    let mut visit = |body: &mut Body| {
        children
            .iter()
            .try_for_each(|&child| with_stack(|| for_each_module(context, body, child, change)))
    };
    match body.inner_mut(op) {
        Some(inner) => visit(inner),
        None => visit(body),
    }
}
