//! The passes that any back end needs that writes a language like C.
//!
//! They know another dialect's ops only by their effects and as an [`Expression`](crate::ops::Expression).

mod inline_continuing;
mod pass_by_value;
mod reload_variables;
mod remove_terminator_args;
mod sealed;
mod value_to_let;

pub use inline_continuing::INLINE_CONTINUING;
pub use pass_by_value::PASS_BY_VALUE;
pub use reload_variables::RELOAD_VARIABLES;
pub use remove_terminator_args::REMOVE_TERMINATOR_ARGS;
pub use value_to_let::VALUE_TO_LET;
