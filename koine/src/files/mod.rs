//! Reads files within a limit, and writes them wholly or not at all.

mod input;
mod output;
mod side_files;

pub use input::{read, read_stream};
pub use output::{Output, is_replaceable, replace};
pub use side_files::{SideFile, SideFiles, is_same_file, is_standard_stream};
