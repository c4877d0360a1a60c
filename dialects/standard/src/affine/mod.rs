//! The affine dialect: loops, conditions and accesses whose bounds and subscripts are affine maps.

mod compose;
mod condition;
mod counters;
mod dma;
mod expand;
mod indices;
mod loops;
mod lower;
mod maps;
mod memory;
mod numbering;
mod parallel;
mod scope;
mod syntax;

pub use condition::If;
pub use dma::{DmaStart, DmaWait};
pub use expand::expand_map;
pub use indices::{DelinearizeIndex, Disjoint, LinearizeIndex};
pub use loops::For;
pub use lower::LOWER_AFFINE;
pub use maps::{Apply, Max, Min};
pub use memory::{Load, Prefetch, Store, VectorLoad, VectorStore};
pub use parallel::{Groups, Parallel, ParallelRange};

use koine_ir::interfaces::Exit;
use koine_ir::verify::expect_types;

koine_ir::dialect! {
    /// Loops, conditions and memory accesses whose bounds and subscripts are affine maps.
    ///
    /// The inputs of a map are *symbols*, which do not change inside the nest of loops, and *dimensions*,
    /// which may also follow from the counters of its loops.
    pub DIALECT = "affine" {
        ops(
            Apply, Min, Max, DelinearizeIndex, LinearizeIndex, For, Parallel, If, Yield,
            Load, Store, VectorLoad, VectorStore, Prefetch, DmaStart, DmaWait,
        ),
        constants(crate::arith::build_constant),
        open(),
    }
}

koine_ir::ops! {
    /// Ends the region of a loop or a condition, and gives it values.
    pub Yield = "affine.yield"(variadic operands) {
        traits(TERMINATOR | SPECULATABLE),
        effects(PURE),
        parents(&["affine.for", "affine.if", "affine.parallel"]),
        format("attr-dict ($operands^ `:` type($operands))?"),
        implements(Exit::YIELD),
        verify(|op, _| match op.parent() {
            Some(parent) => expect_types(*op, "its operands", op.operands().types(), parent.results().types()),
            None => Ok(()),
        }),
    }
}
