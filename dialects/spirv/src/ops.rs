//! A typed view and a builder for each op that has a syntax of its own.
//!
//! The structural ops, such as [`Func`] and [`Branch`], give a module its shape. Each of the others
//! stands for one instruction, and is an alias for a member of one of the [`families`]. For an opcode that
//! is known only at run time, or is not here, see [`instruction`](crate::instruction).
//!
//! ```
//! use koine_ir::{definition::Registry, *};
//! use koine_spirv::ops as spirv;
//!
//! let context = Context::new(Registry::new().register(&koine_spirv::DIALECT)?);
//! let mut body = Body::new();
//! let block = body.create_block();
//! let x = body.add_argument(block, Type::F32, Location::Unknown);
//! let mut builder = Builder::new(&context, &mut body, InsertPoint::End(block));
//!
//! let square = spirv::FMul::build(&mut builder, x, x);
//! let root = spirv::glsl::Sqrt::build(&mut builder, square);
//! let operand = spirv::glsl::Sqrt::defining(builder.value(root)).unwrap().operand();
//! assert_eq!(spirv::FMul::defining(operand).unwrap().lhs().id(), x);
//! # Ok::<(), definition::DefinitionError>(())
//! ```

pub use crate::families::arithmetic::members::*;
pub use crate::families::atomic::members::*;
pub use crate::families::composite::members::*;
pub use crate::families::control::members::*;
pub use crate::families::conversion::members::*;
pub use crate::families::group::members::*;
pub use crate::families::image::members::*;
pub use crate::families::logical::members::*;
pub use crate::families::matrix::members::*;
pub use crate::families::memory::members::*;
pub use crate::structural::*;

/// The instructions of `GLSL.std.450`.
pub mod glsl {
    pub use crate::families::glsl::members::*;
}

/// The instructions of `OpenCL.std`.
pub mod opencl {
    pub use crate::families::opencl::members::*;
}

/// The views that several instructions share, with their accessors and builders.
pub mod families {
    pub use crate::families::*;
}
