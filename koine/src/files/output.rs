//! Output that never leaves half a file.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// A file being written. Unless it is [finished](Self::finish), the old file stays as it was.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    sink: Sink,
}

#[derive(Debug)]
enum Sink {
    /// A new file beside `target`, to be renamed over it.
    Beside {
        file: NamedTempFile,
        target: PathBuf,
    },
    /// A new file to be copied into `target`, whose owner this user cannot give to another file.
    Copied { file: NamedTempFile, target: File },
    /// A device, a pipe or an open descriptor, which has no old contents to lose.
    Direct(File),
}

impl Output {
    /// Starts on the file at `path`. It will keep its owner and permissions, and any symbolic links to it.
    pub fn create(path: &Path) -> io::Result<Self> {
        let sink = Sink::open(path).map_err(|error| failure(path, error))?;
        Ok(Self {
            path: path.to_owned(),
            sink,
        })
    }

    /// Whether it is a regular file, rather than a device or a pipe.
    pub fn is_file(&self) -> bool {
        !matches!(self.sink, Sink::Direct(_))
    }

    /// Puts what was written in the place of the old file.
    pub fn finish(self) -> io::Result<()> {
        self.sink
            .finish()
            .map_err(|error| failure(&self.path, error))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let file = match &mut self.sink {
            Sink::Beside { file, .. } | Sink::Copied { file, .. } => file.as_file_mut(),
            Sink::Direct(file) => file,
        };
        file.write(bytes)
            .map_err(|error| failure(&self.path, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Gives the file at `path` new contents, wholly or not at all.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut output = Output::create(path)?;
    output.write_all(bytes)?;
    output.finish()
}

/// Whether `path` names a file that can be [replaced](replace), rather than a device, a pipe or an open descriptor.
pub fn is_replaceable(path: &Path) -> bool {
    path.is_file() && link_target(path).is_some()
}

fn failure(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(
        error.kind(),
        format!("cannot write {}: {error}", path.display()),
    )
}

impl Sink {
    fn finish(self) -> io::Result<()> {
        match self {
            Self::Beside { file, target } => {
                file.persist(target)?;
            }
            Self::Copied {
                mut file,
                mut target,
            } => copy_into(file.as_file_mut(), &mut target)?,
            Self::Direct(_) => {}
        }
        Ok(())
    }

    fn open(path: &Path) -> io::Result<Self> {
        let old = match fs::metadata(path) {
            Ok(old) => Some(old),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let target = match link_target(path) {
            Some(target) if old.as_ref().is_none_or(fs::Metadata::is_file) => target,
            _ => return OpenOptions::new().append(true).open(path).map(Self::Direct),
        };
        // Renaming needs no permission on the file itself, so it would get round the protection.
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::new(
                io::ErrorKind::PermissionDenied,
                "the file is read-only",
            ));
        }
        // Others may be allowed to write it, and this user not.
        if old.is_some() {
            OpenOptions::new().write(true).open(&target)?;
        }
        let folder = target.parent().unwrap_or(Path::new(""));
        let file = tempfile::Builder::new()
            .prefix(".koine-")
            .make_in(folder, |path| File::create_new(path))?;
        let Some(old) = old else {
            return Ok(Self::Beside { file, target });
        };
        // A change of owner clears some permissions, so it comes first.
        let has_owner = give_owner(file.as_file(), &old).is_ok();
        file.as_file().set_permissions(old.permissions())?;
        if has_owner {
            Ok(Self::Beside { file, target })
        } else {
            Ok(Self::Copied {
                file,
                target: OpenOptions::new().write(true).open(target)?,
            })
        }
    }
}

/// Gives `file` the user and the group of `old`.
#[cfg(unix)]
fn give_owner(file: &File, old: &fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let new = file.metadata()?;
    if new.uid() == old.uid() && new.gid() == old.gid() {
        return Ok(());
    }
    fchown(file, Some(old.uid()), Some(old.gid()))
}

#[cfg(not(unix))]
fn give_owner(_: &File, _: &fs::Metadata) -> io::Result<()> {
    Ok(())
}

/// Gives `target` the contents of `source`. It grows before any old byte changes, so a full disk leaves it whole.
fn copy_into(source: &mut File, target: &mut File) -> io::Result<()> {
    let old_length = target.metadata()?.len();
    source.seek(SeekFrom::Start(old_length))?;
    target.seek(SeekFrom::Start(old_length))?;
    if let Err(error) = io::copy(source, target) {
        target.set_len(old_length)?;
        return Err(error);
    }
    source.rewind()?;
    target.rewind()?;
    io::copy(&mut Read::take(&*source, old_length), target)?;
    target.set_len(source.metadata()?.len())
}

/// Where the links from `path` end, so that they survive. It is `None` for a descriptor such as `/dev/stdout`.
pub(super) fn link_target(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    // `fs::metadata` has refused any cycle of links.
    loop {
        if is_descriptor(&path) {
            return None;
        }
        match fs::read_link(&path) {
            Ok(link) => path = path.parent().unwrap_or(Path::new("")).join(link),
            Err(_) => return Some(path),
        }
    }
}

/// The real folder decides, since `/proc/self/cwd` and its like lead to ordinary files.
fn is_descriptor(path: &Path) -> bool {
    let Some(Ok(folder)) = path.parent().map(fs::canonicalize) else {
        return false;
    };
    folder.starts_with("/dev/fd") || folder.starts_with("/proc")
}
