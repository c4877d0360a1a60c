//! Builds the body of a function or graph.

mod block_contents;
mod branches;
mod control_flow;
mod cursor;
mod function;
mod graph;

pub(super) use function::{Known, read_body};
