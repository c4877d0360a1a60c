//! Turns the files and folders on a command line into a list of files.

use crate::Error;
use std::io;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// The files among `paths`, and those that `is_wanted` picks in the folders, sorted and without hidden ones.
pub(crate) fn files_in(paths: &[PathBuf], is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Error> {
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_visible) {
            let file = entry.map_err(io::Error::other)?.into_path();
            if file.is_file() && is_wanted(&file) {
                files.push(file);
            }
        }
        if files.len() == before {
            return Err(io::Error::other(format!("{} has no files that this command reads", path.display())).into());
        }
    }
    Ok(files)
}
