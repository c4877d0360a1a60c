//! Cuts a file into statements, so that pest sees small pieces whose brackets are matched and not too deep.
//!
//! A statement ends with its line, unless a bracket is open or punctuation shows that it goes on.

use super::Parsed;
use crate::types::DEPTH;
use koine_ir::{Diagnostic, Location, Text};

#[derive(Clone, Copy, Debug)]
pub(super) struct Statement<'t> {
    pub(super) text: &'t str,
    /// How deeply its brackets nest.
    pub(super) depth: usize,
    /// Whether it stands in the body of a function, of which the last statement is `}`.
    pub(super) is_in_body: bool,
    file: Text,
    line: u32,
    column: u32,
}

impl Statement<'_> {
    pub(super) fn location(&self) -> Location {
        Location::point(self.file, self.line, self.column)
    }

    /// Where `part`, a slice of the statement, starts.
    pub(super) fn locate(&self, part: &str) -> Location {
        let before = &self.text[..part.as_ptr().addr() - self.text.as_ptr().addr()];
        let (line, column) = advanced((self.line, self.column), before);
        Location::point(self.file, line, column)
    }
}

fn advanced((line, column): (u32, u32), text: &str) -> (u32, u32) {
    let (line, column, last) = match text.rsplit_once('\n') {
        Some((_, last)) => (
            line.saturating_add(text.matches('\n').count() as u32),
            1,
            last,
        ),
        None => (line, column, text),
    };
    (line, column.saturating_add(last.len() as u32))
}

pub(super) fn split(file: Text, first_line: u32, text: &str) -> Parsed<Vec<Statement<'_>>> {
    let mut next = Statement {
        text: text.trim_start_matches('\u{feff}'),
        depth: 0,
        is_in_body: false,
        file,
        line: first_line,
        column: 1,
    };
    let mut statements = Vec::new();
    let mut header = None;
    let mut length = 0;
    loop {
        let (passed, rest) = next
            .text
            .split_at(length + blank_length(&next.text[length..]));
        (next.line, next.column) = advanced((next.line, next.column), passed);
        next.text = rest;
        next.is_in_body = header.is_some();
        if rest.is_empty() {
            let unclosed = |header| {
                Err(Diagnostic::error(
                    header,
                    "the body of this function is not closed",
                ))
            };
            return header.map_or(Ok(statements), unclosed);
        }
        let is_header = header.is_none() && rest.starts_with("define");
        let statement = if header.is_some() && rest.starts_with('}') {
            header = None;
            Statement {
                text: &rest[..1],
                ..next
            }
        } else {
            header = header.or(is_header.then(|| next.location()));
            cut(next, is_header)?
        };
        length = statement.text.len();
        statements.push(statement);
    }
}

/// The length of the white space and comments that `text` starts with.
fn blank_length(text: &str) -> usize {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n']);
        rest = match rest.as_bytes() {
            [b';', ..] => rest.find('\n').map_or("", |end| &rest[end..]),
            [b'/', b'*', ..] => rest[2..].find("*/").map_or("", |end| &rest[end + 4..]),
            _ => return text.len() - rest.len(),
        };
    }
}

/// The first statement of `all`. The header of a function ends with the brace that opens its body.
fn cut(all: Statement<'_>, is_header: bool) -> Parsed<Statement<'_>> {
    let text = all.text;
    let bytes = all.text.as_bytes();
    let error =
        |at: usize, message: String| Err(Diagnostic::error(all.locate(&text[at..]), message));
    let mut open = Vec::new();
    let mut depth = 0;
    let mut has_name = false;
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => match text[at + 1..].find('"') {
                Some(length) => at += length + 1,
                None => return error(at, "this string is not closed".into()),
            },
            b'\n' | b';' | b'/' if byte != b'/' || text[at..].starts_with("/*") => {
                let after = at + blank_length(&text[at..]);
                let goes_on = text[..at].trim_end().ends_with([',', '='])
                    || text[after..].starts_with([',', '[', '(', '=']);
                if open.is_empty() && !is_header && !goes_on && text[at..after].contains('\n') {
                    break;
                }
                at = after - 1;
            }
            b'@' => has_name = true,
            b'{' if is_header && has_name && open.is_empty() && bytes[at - 1] != b'!' => {
                return Ok(Statement {
                    text: &text[..=at],
                    depth,
                    ..all
                });
            }
            b'}' if all.is_in_body && open.is_empty() => break,
            b'(' | b'[' | b'{' | b'<' if open.len() == DEPTH as usize => {
                return error(at, format!("brackets nest more than {DEPTH} deep here"));
            }
            b'(' | b'[' | b'{' | b'<' => {
                open.push(at);
                depth = depth.max(open.len());
            }
            b')' | b']' | b'}' | b'>' => match open.pop() {
                Some(start) if matches!(&[bytes[start], byte], b"()" | b"[]" | b"{}" | b"<>") => {}
                Some(start) => {
                    return error(
                        start,
                        format!("this `{}` is not closed", char::from(bytes[start])),
                    );
                }
                None => return error(at, format!("this `{}` closes nothing", char::from(byte))),
            },
            _ => {}
        }
        at += 1;
    }
    match open.pop() {
        Some(start) => error(
            start,
            format!("this `{}` is not closed", char::from(bytes[start])),
        ),
        None if is_header => error(0, "this function has no body".into()),
        None => Ok(Statement {
            text: &text[..at],
            depth,
            ..all
        }),
    }
}
