//! Finds and reads the files that a command line names, folders included.

use super::{is_standard_stream, read_bytes};
use crate::Error;
use rayon::prelude::*;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// The files among `paths`, and those that `is_wanted` picks in the folders, sorted and without hidden ones.
pub(crate) fn files_in(
    paths: &[PathBuf],
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Error> {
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
            if file.is_file() && is_wanted(&file) {
                files.push(file);
            }
        }
        if files.len() == before {
            return Err(io::Error::other(format!(
                "{} has no files that this command reads",
                path.display()
            ))
            .into());
        }
    }
    Ok(files)
}

/// Does `work` on the contents of each file, on several threads if there are several files.
pub(crate) fn map_files<T: Send>(
    files: &[PathBuf],
    standard_input: &mut dyn Read,
    work: impl Fn(&Path, Result<Vec<u8>, Error>) -> T + Sync,
) -> Result<Vec<T>, Error> {
    let dash = files.iter().find(|path| is_standard_stream(path));
    let piped = dash
        .map(|dash| read_bytes(dash, standard_input))
        .transpose()?
        .unwrap_or_default();
    let one = |path: &PathBuf| work(path, read_bytes(path, &mut piped.as_slice()));
    Ok(match files {
        [file] => vec![one(file)],
        files => files.par_iter().map(one).collect(),
    })
}
