//! The static rows with which a crate extends the command line.

mod conversion;
mod flag;
mod format;
mod interpreter;
mod preparation;

pub use conversion::Conversion;
pub(crate) use conversion::{dialects_in, route};
pub use flag::{Flag, Shorthand};
pub use format::Format;
pub(crate) use format::{Comparison, Reader};
pub use interpreter::Interpreter;
pub(crate) use preparation::Preparation;
