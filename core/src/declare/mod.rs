//! The macros that declare a dialect, and the traits that give its data Rust types.
//!
//! [`ops!`](crate::ops), [`types!`](crate::types), [`attrs!`](crate::attrs), [`enums!`](crate::enums),
//! [`flags!`](crate::flags) and [`dialect!`](crate::dialect) each expand to a [`definition`](crate::definition),
//! with a typed way to read and build what it defines. [`families!`](crate::families) declares what several ops share.
//! Definitions from the macros and those written by hand mix freely.

mod arrays;
mod data;
mod dialect;
mod enumeration;
mod family;
mod key;
mod op;
mod op_definition;
mod op_methods;
mod parameter;
mod property;
#[doc(hidden)]
pub mod support;

pub use arrays::DenseArray;
pub use enumeration::Case;
pub use family::Member;
pub use key::Key;
pub use parameter::Parameter;
pub use property::{Flag, Index, Property, Symbol};
