//! Runs a function directly, with no lowering.
//!
//! An op can be run if it is [`Elementwise`](crate::scalar::Elementwise), a constant or a call, or has an [`Evaluate`].
//! The first time that control reaches a block, each of its ops becomes a closure that holds what the op
//! looked up, so a loop does that once. Whatever is undefined is an error at its op.

mod array;
mod code;
mod contents;
mod datum;
mod evaluate;
mod json;
mod machine;
mod memory;
mod ops;
mod runner;
mod text;

pub use array::{Array, Point, for_each_point};
pub use datum::Datum;
pub use evaluate::{Action, Evaluate, Fault};
pub use machine::{MOST_CALLS, Machine};
pub use memory::MemRef;
pub use text::short_float;
