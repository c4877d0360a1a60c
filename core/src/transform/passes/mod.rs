//! The passes that work on any dialect, from its traits and effects alone.

mod canonicalize;
mod cse;
mod dce;
mod symbol_dce;

pub use canonicalize::CANONICALIZE;
pub use cse::CSE;
pub use dce::DCE;
pub(super) use dce::is_unused;
pub use symbol_dce::{Linkage, SYMBOL_DCE};

/// Every pass of this crate.
pub static PASSES: &[&super::Pass] = &[&CANONICALIZE, &CSE, &DCE, &SYMBOL_DCE];
