//! Turns the bytes of a text file into a string.

use std::borrow::Cow;
use std::fmt;

/// A file is not text in UTF-8 or UTF-16.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DecodeError {
    line: u32,
    column: u32,
    encoding: &'static str,
}

impl DecodeError {
    fn after(valid: &[u8], encoding: &'static str) -> Self {
        let line = memchr::memchr_iter(b'\n', valid).count() as u32 + 1;
        let column = valid
            .iter()
            .rev()
            .take_while(|&&byte| byte != b'\n')
            .count() as u32
            + 1;
        Self {
            line,
            column,
            encoding,
        }
    }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            line,
            column,
            encoding,
        } = self;
        write!(
            f,
            "line {line} is not {encoding} text at column {column}; save the file as UTF-8"
        )
    }
}

impl std::error::Error for DecodeError {}

/// The text in `bytes`: UTF-8 or UTF-16 of either byte order, with or without a byte order mark.
/// A carriage return that ends a line on its own becomes a line feed.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, DecodeError> {
    let text = match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => utf8(rest),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..0x80, 0, _, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..0x80, 0, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes),
    };
    text.map(without_lone_returns)
}

/// `text` with a line feed for each carriage return that ends a line on its own. No offset changes.
pub fn without_lone_returns(text: Cow<'_, str>) -> Cow<'_, str> {
    if memchr::memchr_iter(b'\r', text.as_bytes()).all(|at| text[at..].starts_with("\r\n")) {
        return text;
    }
    text.split("\r\n")
        .map(|line| line.replace('\r', "\n"))
        .collect::<Vec<_>>()
        .join("\r\n")
        .into()
}

fn utf8(bytes: &[u8]) -> Result<Cow<'_, str>, DecodeError> {
    std::str::from_utf8(bytes)
        .map(Cow::Borrowed)
        .map_err(|bad| DecodeError::after(&bytes[..bad.valid_up_to()], "UTF-8"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, DecodeError> {
    let (units, half) = bytes.as_chunks();
    let mut text = String::with_capacity(units.len());
    for character in char::decode_utf16(units.iter().copied().map(unit)) {
        text.push(character.map_err(|_| DecodeError::after(text.as_bytes(), "UTF-16"))?);
    }
    if half.is_empty() {
        Ok(text.into())
    } else {
        Err(DecodeError::after(text.as_bytes(), "UTF-16"))
    }
}
