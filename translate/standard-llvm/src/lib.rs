//! Writes MLIR's standard dialects as the text of LLVM IR, for a CPU with 64-bit pointers.
//!
//! It takes func, cf, arith, math, index, memref and vectors of one dimension. The passes of
//! [`koine_standard`] bring linalg, affine and scf to those.

mod code;
mod constants;
mod convention;
mod descriptor;
mod function;
mod module;
mod ops;
mod symbols;
mod types;

pub use module::write;
