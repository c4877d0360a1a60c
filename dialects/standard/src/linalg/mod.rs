//! The linalg dialect: nests of loops over tensors or memrefs, each as one op.
//!
//! [`Structured`] sees all those ops alike.

mod computation;
mod formula;
mod generic;
mod named;
mod pack;
mod scalars;
mod simple;
mod simple_syntax;
mod structured;
mod syntax;
mod table;
mod to_loops;
mod whole;

pub use generic::{Generic, Index, Yield};
pub use named::{Casting, Contract, Elementwise, Mapped, Named, Windowed};
pub use pack::{Pack, Unpack};
pub use scalars::{BinaryFn, ElementwiseKind, TernaryFn, TypeFn, UnaryFn};
pub use simple::{Broadcast, Map, Reduce, Transpose};
pub(crate) use structured::ask_init;
pub use structured::{IteratorKind, Loops, SizeSource, Structure, Structured};
pub use table::*;
pub use to_loops::CONVERT_LINALG_TO_LOOPS;
pub use whole::{
    Softmax, WinogradFilterTransform, WinogradInputTransform, WinogradOutputTransform, WinogradSize,
};

use koine_ir::definition::Dialect;

const SUMMARY: &str = "Nests of loops over tensors or memrefs, each as one op.

An op takes its *inputs* after `ins`, and after `outs` its *inits*, which it updates. It changes a memref in place, and for
each tensor it gives a new one. At each point of the loops it reads an element of every operand, where that operand's map says,
runs its region on those, and writes what that yields to the inits. The sizes of the operands give those of the loops.";

/// The linalg dialect.
pub static DIALECT: Dialect = Dialect::new("linalg", SUMMARY)
    .ops(table::DEFINITIONS)
    .enums(&[
        IteratorKind::DEF,
        TypeFn::DEF,
        UnaryFn::DEF,
        BinaryFn::DEF,
        TernaryFn::DEF,
        ElementwiseKind::DEF,
    ])
    .constants(crate::arith::build_constant)
    .open();
