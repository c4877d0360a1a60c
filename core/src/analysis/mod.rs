//! Facts worked out from the IR. None is kept up to date as the IR changes.

mod control_flow;
mod dominance;
mod symbols;

pub use control_flow::ControlFlow;
pub use dominance::Dominance;
pub use symbols::SymbolTable;
