//! The passes that work on any dialect, from its traits and effects alone.

mod canonicalize;
mod cse;
mod dce;
mod reconcile_casts;
mod strip_debuginfo;
mod symbol_dce;

pub use canonicalize::{CANONICALIZE, CanonicalizeOptions, RegionSimplification};
pub use cse::CSE;
pub use dce::DCE;
pub use reconcile_casts::RECONCILE_UNREALIZED_CASTS;
pub use strip_debuginfo::STRIP_DEBUGINFO;
pub use symbol_dce::{Linkage, SYMBOL_DCE};

/// The heading of these passes in a command's help.
const GROUP: &str = "Passes for any dialect";

/// Every pass of this crate.
pub static PASSES: &[&super::Pass] = &[
    &CANONICALIZE,
    &CSE,
    &DCE,
    &RECONCILE_UNREALIZED_CASTS,
    &STRIP_DEBUGINFO,
    &SYMBOL_DCE,
];
