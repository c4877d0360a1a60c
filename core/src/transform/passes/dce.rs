//! Erases the ops that nothing observable depends on.
//!
//! Blocks and their arguments stay: a dialect may give meaning to one that is never reached, as
//! SPIR-V does to a merge block.

use crate::transform::{Pass, for_each_body};

/// `--dce`
pub static DCE: Pass = Pass::new(
    "dce",
    "Erases the ops that have no side effects and are not needed.",
    |module, _| {
        for_each_body(module, |rewriter| {
            rewriter.erase_dead_ops_except(|_| false);
            Ok(())
        })
    },
)
.group(super::GROUP);
