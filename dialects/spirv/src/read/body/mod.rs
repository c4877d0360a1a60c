//! Builds the body of a function or graph.

mod block_contents;
mod branches;
mod control_flow;
pub(super) mod cursor;
pub(super) mod function;
mod graph;

pub(super) use function::{Known, read_body};
