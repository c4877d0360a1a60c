//! Finding, reading and writing files.

mod output;
mod search;
mod side_files;
mod source;

pub(crate) use output::{Output, replace_file};
pub(crate) use search::{files_in, map_files};
pub(crate) use side_files::{SideFile, SideFiles};
pub(crate) use source::{Content, SECTION_MARK, Section, Source, read_bytes};

use std::path::Path;

/// Whether `path` stands for standard input or output.
pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}
