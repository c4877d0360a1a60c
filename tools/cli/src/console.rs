//! The three standard streams, real or captured.

use std::io::{Read, Write};

/// What a command reads from and writes to, apart from named files.
pub(crate) struct Console<'a> {
    pub(crate) input: &'a mut (dyn Read + Send),
    pub(crate) output: &'a mut (dyn Write + Send),
    pub(crate) errors: &'a mut (dyn Write + Send + Sync),
    pub(crate) is_output_terminal: bool,
    pub(crate) is_errors_terminal: bool,
    /// Whether the process ends with the command, so that its memory need not be freed.
    pub(crate) is_whole_process: bool,
}

impl Console<'_> {
    /// Writes to standard error. There is nowhere to report a failure of that.
    pub(crate) fn tell(&mut self, text: &str) {
        let _ = self.errors.write_all(text.as_bytes());
    }
}

/// The outcome of [`Driver::capture`](crate::Driver::capture).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Captured {
    /// The exit status: 0 for success, 1 for bad input, 2 for bad usage.
    pub status: u8,
    /// What went to standard output.
    pub stdout: Vec<u8>,
    /// What went to standard error.
    pub stderr: String,
}
