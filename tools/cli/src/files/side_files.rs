//! The files that a command writes beside its output, such as that of `--reflect`.

use super::is_standard_stream;
use super::output::{Output, link_target};
use crate::Error;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

/// A file that a hook has asked for.
pub(crate) struct SideFile {
    pub(crate) path: PathBuf,
    pub(crate) bytes: Vec<u8>,
}

/// Side files that are written out, and have replaced nothing yet.
pub(crate) struct SideFiles {
    files: Vec<Output>,
    for_standard_output: Vec<u8>,
}

/// A path that the command already uses.
struct Claim {
    path: PathBuf,
    role: &'static str,
}

impl SideFiles {
    /// Refuses a file that would take the place of `input`, `output` or another of `wanted`.
    pub(crate) fn prepare(
        wanted: Vec<SideFile>,
        input: &Path,
        output: &Path,
    ) -> Result<Self, Error> {
        let mut prepared = Self {
            files: Vec::new(),
            for_standard_output: Vec::new(),
        };
        let mut claims = vec![
            Claim {
                path: or_stream(input, "/dev/stdin"),
                role: "the input",
            },
            Claim {
                path: or_stream(output, "/dev/stdout"),
                role: "the output",
            },
        ];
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

    pub(crate) fn finish(self, standard_output: &mut dyn Write) -> Result<(), Error> {
        for file in self.files {
            file.finish()?;
        }
        Ok(standard_output.write_all(&self.for_standard_output)?)
    }
}

/// A shell may have tied a standard stream to a file, which is found through the name of the stream.
fn or_stream(path: &Path, stream: &str) -> PathBuf {
    if is_standard_stream(path) {
        stream.into()
    } else {
        path.into()
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    if one == other {
        return one != Path::new("/dev/null");
    }
    resolved(one).is_some_and(|one| Some(one) == resolved(other))
}

/// The one name of the regular file at `path`, which need not exist yet.
fn resolved(path: &Path) -> Option<PathBuf> {
    match fs::metadata(path) {
        Ok(found) if found.is_file() => fs::canonicalize(path).ok(),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            let target = std::path::absolute(link_target(path)?).ok()?;
            Some(
                fs::canonicalize(target.parent()?)
                    .ok()?
                    .join(target.file_name()?),
            )
        }
        _ => None,
    }
}
