//! The text of `spirv-as` and `spirv-dis`, in which an instruction is one line.

mod assemble;
mod disassemble;
mod floats;
mod friendly_names;
mod numbers;
mod tokens;

pub use assemble::{assemble, version_in_comment};
pub use tokens::is_assembly;
