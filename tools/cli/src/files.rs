//! Finds and reads the files that a command line names, folders included.

use crate::console::Console;
use crate::failure::Failure;
use crate::session::Session;
use indicatif::{ProgressBar, ProgressStyle};
use koine::files::is_standard_stream;
use rayon::prelude::*;
use std::borrow::Cow;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// What messages call the input at `path`.
pub(crate) fn name_of(path: &Path) -> Cow<'_, str> {
    if is_standard_stream(path) {
        "<stdin>".into()
    } else {
        path.to_string_lossy()
    }
}

/// The contents of the file at `path`, or of `standard_input` if the path is `-`.
pub(crate) fn read_bytes(path: &Path, standard_input: &mut dyn Read) -> io::Result<Vec<u8>> {
    if is_standard_stream(path) {
        koine::files::read_stream(&name_of(path), standard_input)
    } else {
        koine::files::read(path)
    }
}

/// The files among `paths`, and those that `is_wanted` picks in the folders, sorted and without hidden ones.
pub(crate) fn files_in(
    paths: &[PathBuf],
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Failure> {
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        for entry in WalkDir::new(path)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_visible)
        {
            let file = entry.map_err(io::Error::other)?.into_path();
            // One that cannot be looked at is kept, so that reading it says why.
            let may_be_file = match file.metadata() {
                Ok(found) => found.is_file(),
                Err(_) => true,
            };
            if may_be_file && is_wanted(&file) {
                files.push(file);
            }
        }
        if files.len() == before {
            let message = format!("{} has no files that this command reads", path.display());
            return Err(Failure::Other(message));
        }
    }
    Ok(files)
}

/// Does `work` on the contents of each file, on several threads if there are several files.
pub(crate) fn map_files<T: Send>(
    files: &[PathBuf],
    standard_input: &mut dyn Read,
    work: impl Fn(&Path, io::Result<Vec<u8>>) -> T + Sync,
) -> io::Result<Vec<T>> {
    let piped = match files.iter().find(|path| is_standard_stream(path)) {
        Some(dash) => read_bytes(dash, standard_input)?,
        None => Vec::new(),
    };
    let one = |path: &PathBuf| work(path, read_bytes(path, &mut piped.as_slice()));
    Ok(match files {
        [file] => vec![one(file)],
        files => files.par_iter().map(one).collect(),
    })
}

/// Whether a file in a folder is one to read.
pub(crate) fn is_input(session: Session<'_>, path: &Path) -> bool {
    let format = session.toolchain().reader_for(path);
    format.is_some_and(|format| format.claims(path))
}

/// One for `length` files, which shows only on a terminal.
pub(crate) fn progress_bar(length: usize, console: &Console<'_>) -> ProgressBar {
    if length == 1 || !console.is_errors_terminal {
        return ProgressBar::hidden();
    }
    let style =
        ProgressStyle::with_template("{bar:40} {pos}/{len} files").expect("the template is valid");
    ProgressBar::new(length as u64).with_style(style)
}
