//! Gives each file in a folder its place in another, such that no file is written twice or read while it is written.

use crate::failure::Failure;
use crate::files::{files_in, is_input};
use crate::session::Session;
use koine::Format;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// A file to read, and the one to write for it.
pub(super) struct Route {
    pub(super) input: PathBuf,
    pub(super) output: PathBuf,
}

/// The routes from the files in the folder `from` to files of `format` in the folder `to`. Nothing is written.
pub(super) fn mirror(
    session: Session<'_>,
    from: &Path,
    to: &Path,
    format: &Format,
) -> Result<Vec<Route>, Failure> {
    let real_from = fs::canonicalize(from)?;
    let real_to = real_path(&std::path::absolute(to)?);
    // An output folder inside the input has the results of earlier runs.
    let mut skipped = None;
    if real_to != real_from
        && let Ok(inside) = real_to.strip_prefix(&real_from)
    {
        skipped = Some(from.join(inside));
    }
    let is_wanted = |path: &Path| {
        let is_skipped = skipped.as_ref().is_some_and(|out| path.starts_with(out));
        !is_skipped && is_input(session, path)
    };
    let extension = format.first_extension().unwrap_or(format.name());
    let mut routes = Vec::new();
    for input in files_in(&[from.to_owned()], is_wanted)? {
        let inside = input.strip_prefix(from).expect("it was found there");
        let output = to.join(inside).with_extension(extension);
        routes.push(Route { input, output });
    }
    refuse_clashes(&routes)?;
    Ok(routes)
}

/// A file may be written over its own input, and over nothing else that the command uses.
fn refuse_clashes(routes: &[Route]) -> Result<(), Failure> {
    let mut writers: HashMap<PathBuf, &Route> = HashMap::new();
    for route in routes {
        if let Some(other) = writers.insert(identity(&route.output)?, route) {
            return Err(Failure::Other(format!(
                "{} and {} would both be written to {}",
                other.input.display(),
                route.input.display(),
                route.output.display()
            )));
        }
    }
    for route in routes {
        if let Some(writer) = writers.get(&identity(&route.input)?)
            && writer.input != route.input
        {
            return Err(Failure::Other(format!(
                "{} would be written over {}, which is an input too",
                writer.input.display(),
                route.input.display()
            )));
        }
        for folder in identity(&route.output)?.ancestors().skip(1) {
            if let Some(writer) = writers.get(folder) {
                return Err(Failure::Other(format!(
                    "{} would be written to {}, which is the folder of {}",
                    writer.input.display(),
                    writer.output.display(),
                    route.output.display()
                )));
            }
        }
    }
    Ok(())
}

/// What all the paths to one file have in common.
fn identity(path: &Path) -> io::Result<PathBuf> {
    let real = real_path(&std::path::absolute(path)?);
    // Their file systems ignore case unless they are set up otherwise.
    if cfg!(any(target_os = "macos", windows)) {
        return Ok(real.to_string_lossy().to_lowercase().into());
    }
    Ok(real)
}

/// The absolute `path` without links and `..`, as it will be once its folders are made.
fn real_path(path: &Path) -> PathBuf {
    let error = match fs::canonicalize(path) {
        Ok(real) => return real,
        Err(error) => error,
    };
    let Some(folder) = path.parent() else {
        return path.to_owned();
    };
    // A cycle of links gives another kind of error.
    if error.kind() == io::ErrorKind::NotFound
        && let Ok(link) = fs::read_link(path)
    {
        return real_path(&folder.join(link));
    }
    let mut real = real_path(folder);
    match path.file_name() {
        Some(name) => real.push(name),
        None => {
            real.pop();
        }
    }
    fs::canonicalize(&real).unwrap_or(real)
}
