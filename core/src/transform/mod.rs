//! Changing IR: the [`Rewriter`], and the [`Pass`]es that are built on it.

mod bodies;
mod manager;
mod options;
mod pass;
mod rewriter;

pub use bodies::{for_each_body, for_each_function};
pub use manager::{PassFailure, PassManager, PassReport};
pub use options::{OptionError, OptionKind, PassOption, PassOptions};
pub use pass::Pass;
pub use rewriter::{Pattern, Rewriter};
