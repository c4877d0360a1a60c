//! Facts worked out from the IR. None is kept up to date as the IR changes.

mod call_graph;
mod control_flow;
mod dominance;
mod dominator_tree;
mod forwarding;
mod liveness;
mod memory;
mod needed;
mod post_dominance;
mod references;
mod sparse;
mod symbols;

pub use call_graph::{CallGraph, CallSite, Function};
pub use control_flow::ControlFlow;
pub use dominance::Dominance;
pub use dominator_tree::DominatorTree;
pub use forwarding::{Arrival, Forwarding};
pub use liveness::Liveness;
pub use memory::{Memory, PrivateMemory, accessed_pointers};
pub use needed::Needed;
pub(crate) use needed::is_structural;
pub use post_dominance::PostDominance;
pub use references::{References, nested_references};
pub use sparse::{Facts, SparseAnalysis};
pub use symbols::SymbolTable;
