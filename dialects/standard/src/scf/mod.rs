//! The scf dialect: loops and choices whose bodies are regions.

mod choices;
mod forall;
mod loops;
mod parallel;
pub(crate) mod sequential;
mod simplify;
mod to_cf;

pub use choices::{ExecuteRegion, If, IndexSwitch};
pub use forall::{Forall, InParallel};
pub use loops::{Condition, For, While};
pub use parallel::{Parallel, Reduce, ReduceReturn};
pub use sequential::SEQUENTIALIZE;
pub use to_cf::CONVERT_SCF_TO_CF;

use koine_ir::interfaces::Exit;

koine_ir::dialect! {
    /// Structured control flow: loops and choices whose bodies are regions.
    pub DIALECT = "scf" {
        ops(Yield, For, If, While, Condition, IndexSwitch, ExecuteRegion, Parallel, Reduce, ReduceReturn, Forall, InParallel),
        constants(crate::arith::build_constant),
        open(),
    }
}

koine_ir::ops! {
    /// Ends a region, and gives its values to the op around it.
    pub Yield = "scf.yield"(variadic values) {
        traits(TERMINATOR),
        effects(PURE),
        parents(&["scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while"]),
        format("attr-dict ($values^ `:` type($values))?"),
        implements(Exit::YIELD),
    }
}
