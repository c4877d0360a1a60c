//! MLIR's standard dialects, one module each. They are spelled and checked as in MLIR 22.

pub mod common;

use koine_ir::definition::Dialect;
use koine_ir::transform::Pass;

/// Every dialect of this crate. They build each other's ops, so register them together.
pub static DIALECTS: &[&Dialect] = &[];

/// The passes that lower one of these dialects to others.
pub static PASSES: &[&Pass] = &[];
