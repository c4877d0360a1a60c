//! The generic optimizer. It knows ops only through their traits, their effects and the
//! [interfaces](koine_ir::interfaces) that they declare, so it serves any dialect.
//!
//! Each pass is a static. Those that work on one function at a time are also plain functions,
//! from which a dialect can make a pipeline of its own.

mod block_locals;
mod dead_values;
mod forward_stores;
mod inline;
mod loop_invariants;
mod mem2reg;
mod optimize;
mod sccp;
mod sroa;
mod tables;

pub use block_locals::keep_block_locals;
pub use dead_values::REMOVE_DEAD_VALUES;
pub use forward_stores::{FORWARD_STORES, forward_stores};
pub use inline::{AfterInlining, INLINE, InlineOptions, Inliner};
pub use loop_invariants::{LOOP_INVARIANT_CODE_MOTION, hoist_loop_invariants};
pub use mem2reg::{MEM2REG, promote_slots};
pub use optimize::OPTIMIZE;
pub use sccp::{SCCP, propagate_constants};
pub use sroa::{SROA, split_slots};

use koine_ir::transform::Pass;

/// The heading of these passes in a command's help.
const GROUP: &str = "Passes for any dialect";

/// The passes of this crate that do one job each.
pub static PASSES: &[&Pass] = &[
    &FORWARD_STORES,
    &INLINE,
    &LOOP_INVARIANT_CODE_MOTION,
    &MEM2REG,
    &REMOVE_DEAD_VALUES,
    &SCCP,
    &SROA,
];
