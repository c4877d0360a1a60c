//! Drops names, sources and line information.

use crate::{Error, Format, Job};
use koine_ir::limits::with_stack;
use koine_ir::transform::{PassManager, PassOptions, STRIP_DEBUGINFO};
use koine_ir::{Block, Body, Context, Module, OpId, Region};

impl Job<'_> {
    /// Drops the names of values and blocks, and runs the dialects' stripping passes.
    pub(super) fn strip_debug(
        &mut self,
        module: &mut Module,
        target: &Format,
    ) -> Result<(), Error> {
        let (context, body, top) = module.parts_mut();
        let mut ops = body.ops_inside(top);
        ops.push(top);
        forget_names(context, body, ops);
        // A format of one dialect stores no locations, and needs them to say where it refuses something.
        if target.target_dialect().is_none() {
            let outcome = STRIP_DEBUGINFO.run(module, &PassOptions::default());
            self.finish_hook(module.context(), outcome)?;
        }
        let mut strippers = PassManager::new();
        for pass in &self.toolchain.strippers {
            strippers.add(pass);
        }
        self.run_passes(module, &strippers)
    }
}

/// Drops the names in `ops`, which are all that `body` holds, and in the bodies inside them.
fn forget_names(context: &Context, body: &mut Body, ops: Vec<OpId>) {
    for op in ops {
        let view = body.op(context, op);
        let results: Vec<_> = view.results().ids().collect();
        let blocks: Vec<_> = view
            .regions()
            .flat_map(Region::blocks)
            .map(Block::id)
            .collect();
        for result in results {
            body.set_value_name(result, None);
        }
        let holder = match body.inner_mut(op) {
            Some(inner) => {
                with_stack(|| forget_names(context, inner, inner.all_ops()));
                inner
            }
            None => &mut *body,
        };
        for block in blocks {
            holder.set_block_name(block, None);
            let arguments: Vec<_> = holder.block(context, block).arguments().ids().collect();
            for argument in arguments {
                holder.set_value_name(argument, None);
            }
        }
    }
}
