//! A builder whose values have Rust types, so that a shader that mixes them up does not compile.
//!
//! ```
//! use koine_core::attributes::{BuiltinValue, Capabilities, Io};
//! use koine_core::typed::*;
//! # use koine_ir::{Context, definition::Registry};
//! # let context = Context::new(Registry::new().register(&koine_core::DIALECT).unwrap());
//!
//! let module = Shader::build(&context, Capabilities::NONE, |shader| {
//!     let values = shader.storage_buffer::<F32>("values", 0, 0);
//!     let square = shader.function("square", |b, x: F32| b.mul(x, x));
//!     shader.compute("main", [64, 1, 1], &[Io::builtin(BuiltinValue::GlobalInvocationId)], |b, id: U32x3| {
//!         let values = b.address_of(values);
//!         let index = b.extract::<0, _>(id);
//!         let slot = b.index(values, index);
//!         let old = b.load(slot);
//!         let new = b.call(square, old);
//!         b.store(slot, new);
//!     });
//! });
//! assert!(module.is_ok());
//! ```

mod arithmetic;
mod builder;
mod kinds;
mod memory;
mod shader;
mod values;

pub use arithmetic::IntegerFlags;
pub use builder::TypedBuilder;
pub use kinds::*;
pub use memory::{Permission, Ptr, ReadOnly, ReadWrite, Slice};
pub use shader::{Function, Shader, Symbol};
pub use values::*;
