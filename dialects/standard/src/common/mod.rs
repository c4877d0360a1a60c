//! What several of the dialects need, and a dialect that lowers to them may need too.

pub(crate) mod checks;
pub mod constraints;
pub(crate) mod dense;
mod layout;
pub mod mixed;
mod replaced;
pub(crate) mod reshape;
mod shaped;
pub(crate) mod sizes;
mod slice;
pub(crate) mod syntax;
pub(crate) mod traits_dictionary;

pub use layout::Layout;
pub use replaced::refuse_replaced;
pub use shaped::{
    Container, Shaped, Size, are_compatible, dimension, element_type, memref_type, tensor_type,
    vector_type,
};
pub use sizes::KnownSizes;
pub use slice::{Slice, SliceList, kept_positions};

use koine_ir::Value;

/// The number that `value` is, if an integer constant defines it.
pub fn constant_integer(value: Value<'_>) -> Option<i64> {
    value.constant()?.as_int(value.context())?.try_into().ok()
}

/// The positions that `list` has, if it has each of `0..count` once.
pub fn as_permutation(list: &[i64], count: usize) -> Option<Vec<usize>> {
    let mut sorted = list.to_vec();
    sorted.sort_unstable();
    if !sorted.into_iter().eq(0..count as i64) {
        return None;
    }
    Some(list.iter().map(|&position| position as usize).collect())
}
