//! Forgets where ops came from, as MLIR's pass of this name does. Names stay.

use crate::limits::with_stack;
use crate::transform::Pass;
use crate::{Body, Context, Location, OpId};

/// `--strip-debuginfo`
pub static STRIP_DEBUGINFO: Pass = Pass::new(
    "strip-debuginfo",
    "Makes the location of every op and block argument unknown.",
    |module, _| {
        let (context, body, top) = module.parts_mut();
        let mut ops = body.ops_inside(top);
        ops.push(top);
        strip(context, body, ops);
        Ok(())
    },
)
.group(super::GROUP);

/// Strips `ops`, which are all that `body` holds, and the bodies inside them.
fn strip(context: &Context, body: &mut Body, ops: Vec<OpId>) {
    for op in ops {
        body.set_location(op, Location::Unknown);
        let mut arguments = Vec::new();
        for region in body.op(context, op).regions() {
            for block in region.blocks() {
                arguments.extend(block.arguments().ids());
            }
        }
        let holder = match body.inner_mut(op) {
            Some(inner) => {
                with_stack(|| strip(context, inner, inner.all_ops()));
                inner
            }
            None => &mut *body,
        };
        for argument in arguments {
            holder.set_argument_location(argument, Location::Unknown);
        }
    }
}
