//! The generic passes in an order that suits most programs.

use crate::{
    INLINE, REMOVE_DEAD_VALUES, SCCP, forward_stores, hoist_loop_invariants, promote_slots,
    split_slots,
};
use koine_ir::transform::{Pass, PassManager, SYMBOL_DCE, for_each_function};

/// What `-O` does to a dialect that has no pipeline of its own.
pub static OPTIMIZE: Pass = Pass::pipeline(
    "optimize-generic",
    "Runs the passes for any dialect, in an order that suits most programs.",
    |_, _| {
        let mut steps = PassManager::new();
        steps.add(&SIMPLIFY).add(&INLINE).add(&SIMPLIFY).add(&SCCP);
        steps
            .add(&REMOVE_DEAD_VALUES)
            .add(&SIMPLIFY)
            .add(&SYMBOL_DCE);
        Ok(steps)
    },
)
.group(crate::GROUP);

static SIMPLIFY: Pass = Pass::new(
    "simplify-functions",
    "Runs the passes that look at one function at a time.",
    |module, _| {
        for_each_function(module, |function| {
            function.canonicalize()?;
            let mut has_changed = split_slots(function);
            has_changed |= promote_slots(function);
            has_changed |= hoist_loop_invariants(function);
            has_changed |= function.merge_equal_ops();
            has_changed |= forward_stores(function);
            if has_changed {
                function.canonicalize()?;
                function.merge_equal_ops();
            }
            Ok(())
        })
    },
);
