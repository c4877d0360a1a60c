//! Lays out a function's control flow, before any op is built.

mod block_tree;
pub(super) mod blocks;
mod plan;
pub(super) mod scan;
mod structure;

pub(super) use plan::Plan;
