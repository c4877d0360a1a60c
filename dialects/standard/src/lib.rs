//! MLIR's standard dialects, one module each. They are spelled and checked as in MLIR 22.

pub mod affine;
pub mod arith;
pub mod bufferization;
pub mod cf;
pub mod common;
pub mod complex;
pub mod gpu;
pub mod index;
pub mod linalg;
pub mod math;
pub mod memref;
pub mod run;
pub mod scalar;
pub mod scf;
pub mod tensor;
pub mod ub;
pub mod vector;

use koine_ir::definition::Dialect;
use koine_ir::transform::Pass;

/// Every dialect of this crate. They build each other's ops, so register them together.
pub static DIALECTS: &[&Dialect] = &[
    &affine::DIALECT,
    &arith::DIALECT,
    &bufferization::DIALECT,
    &cf::DIALECT,
    &complex::DIALECT,
    &gpu::DIALECT,
    &index::DIALECT,
    &linalg::DIALECT,
    &math::DIALECT,
    &memref::DIALECT,
    &scf::DIALECT,
    &tensor::DIALECT,
    &ub::DIALECT,
    &vector::DIALECT,
];

/// The passes that lower one of these dialects to others.
pub static PASSES: &[&Pass] = &[
    &linalg::CONVERT_LINALG_TO_LOOPS,
    &affine::LOWER_AFFINE,
    &scf::SEQUENTIALIZE,
    &scf::CONVERT_SCF_TO_CF,
];

/// The heading of those passes in `opt --help`.
const LOWERINGS: &str = "Lowering the standard dialects";
