//! Takes variables out of memory, and tells the generic passes which of the rest can change.

mod accesses;
mod copies;
mod debug_values;
mod initializers;
mod partial;
mod private;

pub(super) use accesses::{Sharing, mark_accesses, sharing_of, unmark_accesses};
pub(super) use copies::erase_empty_copy;
pub(super) use initializers::{store_initializer, use_initializers};
pub(super) use private::localize_private_variables;

use crate::ops::Variable;
use koine_ir::transform::Rewriter;
use koine_passes::{promote_slots, split_slots};

/// Replaces the variables of a function by values, wherever constants pick their parts. Says whether anything changed.
pub(super) fn promote(function: &mut Rewriter<'_>) -> bool {
    let variables = |function: &Rewriter<'_>| {
        let mut ops = function.ops();
        ops.retain(|&op| Variable::of(function.op(op)).is_some());
        ops
    };
    if variables(function).is_empty() {
        return false;
    }
    let has_split = split_slots(function);
    for variable in variables(function) {
        if partial::suits_promotion(function.op(variable)) {
            partial::access_as_whole(function, variable);
            debug_values::describe_by_values(function, variable);
        }
    }
    promote_slots(function) || has_split
}
