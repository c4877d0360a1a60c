//! The `koine` command as a library.
//!
//! An extension's `main` adds its own dialects to the standard [`Driver`] and has every command:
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
//! It may rather start from an [empty](Driver::empty) one, and be a tool of its own in the way of `mlir-opt`:
//!
//! ```no_run
//! # use koine_ir::definition::Dialect;
//! # static COLOR: Dialect = Dialect::new("color", "Colour spaces.");
//! fn main() -> std::process::ExitCode {
//!     let driver = koine_cli::Driver::empty().dialect(&COLOR);
//!     driver.name("color-opt").version("1.0").opt_only().main()
//! }
//! ```
//!
//! A [`Format`] says how to read and write a kind of file, a [`Conversion`] leads from one dialect
//! to another, and an [`Interpreter`] stands behind `koine run`. Their hooks get a [`Job`], which
//! holds their [`Flag`]s and takes their warnings.
//!
//! The work itself is done by the [`koine`] crate, which is for programs that need no command line.

mod arguments;
mod commands;
mod console;
mod driver;
mod failure;
mod files;
mod interpreter;
mod project;
mod report;
mod session;
mod standard;

pub use arguments::Shorthand;
pub use console::Captured;
pub use driver::Driver;
pub use interpreter::Interpreter;
pub use koine::hook::Error;
pub use koine::{Conversion, Flag, Format, Job};
