//! Reads an input into memory.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The size of the largest input, in bytes. Offsets are 32 bits wide, and an endless stream must end in an error.
const LIMIT: u64 = 1 << 30;

/// The contents of the file at `path`, if they are 1 GiB at most. An error names the file.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    read_file(path).map_err(|error| failure(path.display(), error))
}

/// The rest of `stream`, if that is 1 GiB at most. An error calls it `name`.
pub fn read_stream(name: &str, stream: &mut dyn Read) -> io::Result<Vec<u8>> {
    read_limited(stream, 0).map_err(|error| failure(name, error))
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    check_size(size)?;
    read_limited(&mut file, size as usize)
}

fn read_limited(stream: &mut dyn Read, expected_size: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected_size + 1);
    stream.take(LIMIT + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

fn check_size(size: u64) -> io::Result<()> {
    if size > LIMIT {
        return Err(io::Error::other("it is larger than 1 GiB"));
    }
    Ok(())
}

fn failure(name: impl Display, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot read {name}: {error}"))
}
