//! Changing IR.
//!
//! A [`Pass`] gets a module. [`for_each_function`] and [`for_each_body`] give it a [`Rewriter`] for
//! each body, on which it makes its edits directly or through [`Patterns`]. A [`Conversion`] takes
//! a module from one dialect and its types to another. A [`PassManager`] runs passes in order.

mod blocks;
mod bodies;
mod cloning;
mod conversion;
mod manager;
mod options;
mod pass;
mod passes;
mod patterns;
mod rewriter;

pub use bodies::{for_each_body, for_each_function};
pub use cloning::Mapping;
pub use conversion::{Conversion, Converter};
pub use manager::{PassFailure, PassManager, PassReport};
pub use options::{OptionError, OptionKind, PassOption, PassOptions};
pub use pass::Pass;
pub use passes::{CANONICALIZE, CSE, DCE, Linkage, PASSES, SYMBOL_DCE};
pub use patterns::Patterns;
pub use rewriter::{Pattern, Rewriter};
