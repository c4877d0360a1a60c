//! Changing IR.
//!
//! A [`Pass`] gets a module. [`for_each_function`] and [`for_each_body`] give it a [`Rewriter`] for
//! each body, on which it makes its edits directly or through [`Patterns`]. A [`Conversion`] takes
//! a module from one dialect and its types to another. A [`PassManager`] runs passes in order, and
//! [`pass_options!`](crate::pass_options) gives a pass typed options.

mod blocks;
mod bodies;
mod cloning;
mod conversion;
mod options;
mod pass;
mod passes;
mod patterns;
mod pipeline;
mod reshaping;
mod rewriter;
mod simplify;

pub use bodies::{for_each_body, for_each_function};
pub use cloning::Mapping;
pub use conversion::{Conversion, Converter};
pub use options::{OptionError, OptionKind, OptionValue, PassOption, PassOptions};
pub use pass::Pass;
pub use passes::{
    CANONICALIZE, CSE, CanonicalizeOptions, DCE, Linkage, PASSES, RECONCILE_UNREALIZED_CASTS,
    RegionSimplification, STRIP_DEBUGINFO, SYMBOL_DCE,
};
pub use patterns::Patterns;
pub(crate) use pipeline::Surroundings;
pub use pipeline::{PassFailure, PassManager, PassObserver, PassReport, PassRun, PipelineError};
pub use rewriter::{Pattern, Rewriter};
