//! What several of the dialects need, and a dialect that lowers to them may need too.

#[allow(dead_code)]
pub(crate) mod checks;
pub mod constraints;
mod layout;
pub mod mixed;
mod shaped;
#[allow(dead_code)]
pub(crate) mod syntax;

pub use layout::Layout;
pub use shaped::{
    Container, Shaped, Size, are_compatible, dimension, element_type, memref_type, tensor_type,
    vector_type,
};

use koine_ir::Value;

/// The number that `value` is, if an integer constant defines it.
pub fn constant_integer(value: Value<'_>) -> Option<i64> {
    value.constant()?.as_int(value.context())?.try_into().ok()
}
