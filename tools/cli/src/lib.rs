//! The `koine` command as a library.
//!
//! An extension's `main` adds its own rows to the standard [`Driver`] and has every command:
//!
//! ```no_run
//! # use koine_ir::definition::Dialect;
//! static COLOR: Dialect = Dialect::new("color", "Colour spaces.");
//!
//! fn main() -> std::process::ExitCode {
//!     koine_cli::Driver::standard().dialect(&COLOR).main()
//! }
//! ```
//!
//! A [`Format`] says how to read and write a kind of file, a [`Conversion`] leads from one dialect
//! to another, and an [`Interpreter`] stands behind `koine run`. Their hooks get a [`Job`], which
//! holds their [`Flag`]s and takes their warnings.

mod arguments;
mod commands;
mod console;
mod driver;
mod error;
mod extension;
mod files;
mod job;
mod report;
mod standard;

pub use console::Captured;
pub use driver::Driver;
pub use error::Error;
pub use extension::{Conversion, Flag, Format, Interpreter, Shorthand};
pub use job::Job;
