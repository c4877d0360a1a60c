//! Turns the bytes of a text file into a string.

use super::Lines;
use crate::{Diagnostic, Location, Text};
use encoding_rs::{Encoding, UTF_8};
use std::borrow::Cow;
use std::fmt;

/// A file is not text in UTF-8, nor in UTF-16 with a byte order mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DecodeError {
    line: u32,
    column: u32,
    fault: Fault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fault {
    InvalidUtf8,
    InvalidUtf16,
    ZeroByte,
}

impl DecodeError {
    /// The error for the first of `bytes` that is not in `encoding`.
    fn invalid(bytes: &[u8], encoding: &'static Encoding) -> Self {
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
        let mut valid = String::with_capacity(room.unwrap_or(bytes.len()));
        // It stops at the fault, and what it wrote until then gives the place.
        let _stop = decoder.decode_to_string_without_replacement(bytes, &mut valid, true);
        let valid = without_lone_returns(valid.into());
        let mut line = 0;
        let column = match Lines::new(&valid) {
            Some(lines) => lines.column(valid.len() as u32, &mut line),
            None => 0,
        };
        let fault = if encoding == UTF_8 {
            Fault::InvalidUtf8
        } else {
            Fault::InvalidUtf16
        };
        Self {
            line: line + 1,
            column: column + 1,
            fault,
        }
    }

    /// This error, at its place in `file`.
    pub fn in_file(self, file: Text) -> Diagnostic {
        Diagnostic::error(
            Location::point(file, self.line, self.column),
            self.to_string(),
        )
    }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            line,
            column,
            fault,
        } = self;
        match fault {
            Fault::InvalidUtf8 => write!(f, "line {line} is not UTF-8 text at column {column}")?,
            Fault::InvalidUtf16 => write!(f, "line {line} is not UTF-16 text at column {column}")?,
            Fault::ZeroByte => write!(
                f,
                "line {line} has a zero byte at column {column}, as UTF-16 without a byte order mark does"
            )?,
        }
        f.write_str("; save the file as UTF-8")
    }
}

impl std::error::Error for DecodeError {}

/// The text in `bytes`, which are UTF-8 unless a byte order mark says UTF-16. The mark is dropped.
/// A carriage return that ends a line on its own becomes a line feed.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, DecodeError> {
    // Such bytes may be valid UTF-8, and a reader's complaint about them would hide the cause.
    if let Some(position) = bytes.iter().take(2).position(|&byte| byte == 0) {
        return Err(DecodeError {
            line: 1,
            column: position as u32 + 1,
            fault: Fault::ZeroByte,
        });
    }
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let bytes = &bytes[mark_length..];
    match encoding.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) => Ok(without_lone_returns(text)),
        None => Err(DecodeError::invalid(bytes, encoding)),
    }
}

/// `text` with a line feed for each carriage return that ends a line on its own. No offset changes.
pub fn without_lone_returns(text: Cow<'_, str>) -> Cow<'_, str> {
    let mut returns = memchr::memchr_iter(b'\r', text.as_bytes());
    if returns.all(|at| text[at..].starts_with("\r\n")) {
        return text;
    }
    let lines: Vec<String> = text
        .split("\r\n")
        .map(|line| line.replace('\r', "\n"))
        .collect();
    lines.join("\r\n").into()
}
