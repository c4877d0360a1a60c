//! A bound for the passes that make ops for each member of a struct.
//!
//! Structs that each hold the one before twice have a billion members after thirty lines.

use crate::ops::CoreModule;
use koine_ir::{Diagnostic, Node, Op, Type};

const SPARE_PARTS: u64 = 1 << 15;
const PARTS_FOR_EACH_OP: u64 = 64;

/// Checks that the types of `uses`, which a pass is about to take apart, are not far larger than the module.
pub(crate) fn check_expansion<'a>(
    module: CoreModule<'a>,
    uses: impl IntoIterator<Item = (Op<'a>, Type)>,
) -> Result<(), Diagnostic> {
    let mut most = SPARE_PARTS;
    for symbol in module.children() {
        if let Some(body) = symbol.body().inner(symbol.id()) {
            most += PARTS_FOR_EACH_OP * body.op_capacity() as u64;
        }
    }
    let mut parts = 0;
    for (op, ty) in uses {
        parts += u64::from(Node::from(ty).expanded_size(op.context()));
        if parts > most {
            let why = format_args!(
                "is too large to handle member by member: its module would need more than {most} parts"
            );
            return Err(op.error(why));
        }
    }
    Ok(())
}
