//! `--strip-debug`.

use crate::{Error, Format, Job};
use koine_ir::limits::with_stack;
use koine_ir::transform::PassManager;
use koine_ir::{Body, Context, Location, Module, OpId};

impl Job<'_> {
    /// Drops the names of values and blocks, and runs the dialects' stripping passes.
    pub(crate) fn strip_debug(
        &mut self,
        module: &mut Module,
        target: &Format,
    ) -> Result<(), Error> {
        // A format of one dialect stores no locations, and needs them to say where it refuses something.
        let drops_locations = target.dialect.is_none();
        let (context, body, top) = module.parts_mut();
        strip(context, body, vec![top], drops_locations);
        let mut strippers = PassManager::new();
        for &pass in &self.session.driver.strippers {
            strippers.add(pass);
        }
        self.run_passes(module, &strippers)
    }
}

/// Strips `ops`, which are in `body`, and all that is inside them.
fn strip(context: &Context, body: &mut Body, mut ops: Vec<OpId>, drops_locations: bool) {
    while let Some(op) = ops.pop() {
        let view = body.op(context, op);
        let results: Vec<_> = view.results().ids().collect();
        let blocks: Vec<_> = view
            .regions()
            .flat_map(|region| region.blocks())
            .map(|block| block.id())
            .collect();
        for result in results {
            body.set_value_name(result, None);
        }
        if drops_locations {
            body.set_location(op, Location::Unknown);
        }
        let strip_blocks = |body: &mut Body| {
            for &block in &blocks {
                body.set_block_name(block, None);
                for argument in body
                    .block(context, block)
                    .arguments()
                    .ids()
                    .collect::<Vec<_>>()
                {
                    body.set_value_name(argument, None);
                    if drops_locations {
                        body.set_argument_location(argument, Location::Unknown);
                    }
                }
            }
            blocks
                .iter()
                .flat_map(|&block| body.op_ids(block))
                .collect()
        };
        match body.inner_mut(op) {
            Some(inner) => {
                let children = strip_blocks(inner);
                with_stack(|| strip(context, inner, children, drops_locations));
            }
            None => ops.append(&mut strip_blocks(body)),
        }
    }
}
