//! Facts worked out from the IR. None is kept up to date as the IR changes.

mod control_flow;
mod dominance;
mod dominator_tree;
mod symbols;

pub use control_flow::ControlFlow;
pub use dominance::Dominance;
pub use dominator_tree::DominatorTree;
pub use symbols::SymbolTable;
