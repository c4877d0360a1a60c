//! The files that a job writes beside its output, such as the reflection of Metal.

use super::output::{Output, link_target};
use crate::Error;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A file that a hook has asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SideFile {
    /// Where it goes. `-` is standard output.
    pub path: PathBuf,
    /// Its contents.
    pub bytes: Vec<u8>,
}

/// Side files that are written out, and have replaced nothing yet.
#[derive(Debug)]
pub struct SideFiles {
    files: Vec<Output>,
    for_standard_output: Vec<u8>,
}

/// A path that the job already uses.
struct Claim {
    path: PathBuf,
    role: &'static str,
}

impl SideFiles {
    /// Refuses a file that would take the place of `input`, `output` or another of `wanted`.
    /// Each of these may be `-`, for a standard stream.
    pub fn prepare(
        wanted: Vec<SideFile>,
        input: Option<&Path>,
        output: Option<&Path>,
    ) -> Result<Self, Error> {
        let mut prepared = Self {
            files: Vec::new(),
            for_standard_output: Vec::new(),
        };
        let mut claims = Vec::new();
        if let Some(input) = input {
            claims.push(Claim {
                path: or_stream(input, "/dev/stdin"),
                role: "the input",
            });
        }
        if let Some(output) = output {
            claims.push(Claim {
                path: or_stream(output, "/dev/stdout"),
                role: "the output",
            });
        }
        for SideFile { path, bytes } in wanted {
            let own = or_stream(&path, "/dev/stdout");
            if let Some(claim) = claims.iter().find(|claim| is_same_file(&claim.path, &own)) {
                let name = if is_standard_stream(&path) {
                    "standard output".into()
                } else {
                    path.to_string_lossy()
                };
                return Err(Error::Usage(format!(
                    "cannot write a second file to {name}, which is {}",
                    claim.role
                )));
            }
            claims.push(Claim {
                path: own,
                role: "already written",
            });
            if is_standard_stream(&path) {
                prepared.for_standard_output = bytes;
            } else {
                let mut file = Output::create(&path)?;
                file.write_all(&bytes)?;
                prepared.files.push(file);
            }
        }
        Ok(prepared)
    }

    /// Puts each in its place.
    pub fn finish(self, standard_output: &mut dyn Write) -> io::Result<()> {
        for file in self.files {
            file.finish()?;
        }
        standard_output.write_all(&self.for_standard_output)
    }
}

/// Whether `path` is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A shell may have tied a standard stream to a file, which is found through the name of the stream.
fn or_stream(path: &Path, stream: &str) -> PathBuf {
    if is_standard_stream(path) {
        stream.into()
    } else {
        path.into()
    }
}

/// Whether writing to one path would change what is at the other.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    if one == other {
        return one != Path::new("/dev/null");
    }
    resolved(one).is_some_and(|one| Some(one) == resolved(other))
}

/// The one name of the regular file at `path`, which need not exist yet.
fn resolved(path: &Path) -> Option<PathBuf> {
    match fs::metadata(path) {
        Ok(found) if found.is_file() => fs::canonicalize(path).ok(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let target = std::path::absolute(link_target(path)?).ok()?;
            let folder = fs::canonicalize(target.parent()?).ok()?;
            Some(folder.join(target.file_name()?))
        }
        _ => None,
    }
}
