//! Cuts assembly into words and strings.

use koine_ir::{Diagnostic, Location, Text};

/// A word, or a string with its quotes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'t> {
    pub(super) text: &'t str,
    pub(super) location: Location,
}

impl Token<'_> {
    pub(super) fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.location, message).with_length(self.text.len() as u32)
    }

    pub(super) fn is_opcode(self) -> bool {
        self.text
            .strip_prefix("Op")
            .is_some_and(|name| name.starts_with(|c: char| c.is_ascii_uppercase()))
    }

    /// The bytes that it stands for, if it is a string. A backslash takes the next character as it is.
    pub(super) fn string(self) -> Option<Vec<u8>> {
        let mut inside = self.text.strip_prefix('"')?.strip_suffix('"')?.bytes();
        let mut bytes = Vec::new();
        while let Some(byte) = inside.next() {
            bytes.push(if byte == b'\\' { inside.next()? } else { byte });
        }
        Some(bytes)
    }
}

/// Whether `text` starts, after any comments, as the assembly of a module does.
pub fn is_assembly(text: &[u8]) -> bool {
    let mut lines = text
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_start);
    lines
        .find(|line| !line.is_empty() && !line.starts_with(b";"))
        .is_some_and(|line| line.starts_with(b"OpCapability"))
}

pub(super) fn tokens(
    file: Text,
    text: &str,
    first_line: u32,
) -> Result<Vec<Token<'_>>, Diagnostic> {
    let bytes = text.as_bytes();
    let mut tokens = Vec::new();
    let mut line = first_line;
    let mut line_start = 0;
    let mut start = 0;
    while let Some(&first) = bytes.get(start) {
        let location = Location::point(file, line, (start - line_start + 1) as u32);
        let rest = &bytes[start..];
        let length = match first {
            b'"' => string_length(rest)
                .ok_or_else(|| Diagnostic::error(location, "this string has no end"))?,
            b';' => rest.iter().take_while(|&&byte| byte != b'\n').count(),
            _ if first.is_ascii_whitespace() => 1,
            _ => rest
                .iter()
                .take_while(|&&byte| !byte.is_ascii_whitespace() && byte != b';')
                .count(),
        };
        if first != b';' && !first.is_ascii_whitespace() {
            tokens.push(Token {
                text: &text[start..start + length],
                location,
            });
        }
        for (position, &byte) in (start..).zip(&rest[..length]) {
            if byte == b'\n' {
                line += 1;
                line_start = position + 1;
            }
        }
        start += length;
    }
    Ok(tokens)
}

/// The length of the string that `text` starts with, quotes included.
fn string_length(text: &[u8]) -> Option<usize> {
    let mut position = 1;
    loop {
        match text.get(position)? {
            b'"' => return Some(position + 1),
            b'\\' => position += 2,
            _ => position += 1,
        }
    }
}
