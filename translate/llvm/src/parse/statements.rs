//! Cuts a file into statements, so that pest sees small pieces whose brackets are matched and not too deep.
//!
//! A statement ends with its line, unless a bracket is open or punctuation shows that it goes on.

use crate::types::DEPTH;
use koine_ir::{Diagnostic, Location, Text};
use line_index::{LineIndex, TextSize};

/// The text that is being read, and where its parts stand in their file.
pub(super) struct Source<'t> {
    text: &'t str,
    file: Text,
    first_line: u32,
    lines: LineIndex,
}

impl<'t> Source<'t> {
    pub(super) fn new(file: Text, first_line: u32, text: &'t str) -> Result<Self, Diagnostic> {
        if text.len() >= u32::MAX as usize {
            return Err(Diagnostic::error(
                Location::point(file, first_line, 1),
                "LLVM IR must be shorter than 4 GiB",
            ));
        }
        Ok(Self {
            text,
            file,
            first_line,
            lines: LineIndex::new(text),
        })
    }

    /// Where `part`, a slice of the text, starts.
    pub(super) fn locate(&self, part: &str) -> Location {
        let offset = part.as_ptr().addr() - self.text.as_ptr().addr();
        let position = self.lines.line_col(TextSize::new(offset as u32));
        Location::point(
            self.file,
            self.first_line.saturating_add(position.line),
            position.col + 1,
        )
    }

    fn error(&self, part: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.locate(part), message)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Statement<'t> {
    pub(super) source: &'t Source<'t>,
    pub(super) text: &'t str,
    /// How deeply its brackets nest.
    pub(super) depth: usize,
    /// Whether it stands in the body of a function, of which the last statement is `}`.
    pub(super) is_in_body: bool,
}

impl Statement<'_> {
    pub(super) fn location(&self) -> Location {
        self.source.locate(self.text)
    }
}

pub(super) fn split<'t>(source: &'t Source<'t>) -> Result<Vec<Statement<'t>>, Diagnostic> {
    let mut statements = Vec::new();
    let mut open_header = None;
    let mut rest = &source.text[blank_length(source.text)..];
    while !rest.is_empty() {
        let is_in_body = open_header.is_some();
        let statement = if is_in_body && rest.starts_with('}') {
            open_header = None;
            Statement {
                source,
                text: &rest[..1],
                depth: 0,
                is_in_body,
            }
        } else if !is_in_body && rest.starts_with("define") {
            open_header = Some(rest);
            cut(source, rest, Position::Header)?
        } else if is_in_body {
            cut(source, rest, Position::InBody)?
        } else {
            cut(source, rest, Position::Outside)?
        };
        statements.push(statement);
        rest = &rest[statement.text.len()..];
        rest = &rest[blank_length(rest)..];
    }
    match open_header {
        Some(header) => Err(source.error(header, "the body of this function is not closed")),
        None => Ok(statements),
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

/// Where a statement stands, which decides what ends it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Outside,
    /// It starts a function, and ends with the brace that opens the body.
    Header,
    InBody,
}

/// The first statement of `text`.
fn cut<'t>(
    source: &'t Source<'t>,
    text: &'t str,
    position: Position,
) -> Result<Statement<'t>, Diagnostic> {
    let bytes = text.as_bytes();
    let is_header = position == Position::Header;
    let is_in_body = position == Position::InBody;
    let mut open = Vec::new();
    let mut depth = 0;
    let mut has_name = false;
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => match text[at + 1..].find('"') {
                Some(length) => at += length + 1,
                None => return Err(source.error(&text[at..], "this string is not closed")),
            },
            b'\n' | b';' | b'/' if byte != b'/' || text[at..].starts_with("/*") => {
                let after = at + blank_length(&text[at..]);
                let ends_line = text[at..after].contains('\n');
                if ends_line
                    && open.is_empty()
                    && !is_header
                    && !goes_on(&text[..at], &text[after..])
                {
                    break;
                }
                at = after - 1;
            }
            b'@' => has_name = true,
            b'{' if is_header && has_name && open.is_empty() && bytes[at - 1] != b'!' => {
                return Ok(Statement {
                    source,
                    text: &text[..=at],
                    depth,
                    is_in_body,
                });
            }
            b'}' if is_in_body && open.is_empty() => break,
            b'(' | b'[' | b'{' | b'<' => {
                open.push(at);
                depth = depth.max(open.len());
                if depth > DEPTH as usize {
                    return Err(source.error(
                        &text[at..],
                        format!("brackets nest more than {DEPTH} deep here"),
                    ));
                }
            }
            b')' | b']' | b'}' | b'>' => {
                let Some(start) = open.pop() else {
                    return Err(source.error(
                        &text[at..],
                        format!("this `{}` closes nothing", char::from(byte)),
                    ));
                };
                if !matches!(&[bytes[start], byte], b"()" | b"[]" | b"{}" | b"<>") {
                    return Err(unclosed(source, &text[start..]));
                }
            }
            _ => {}
        }
        at += 1;
    }
    if let Some(start) = open.pop() {
        return Err(unclosed(source, &text[start..]));
    }
    if is_header {
        return Err(source.error(text, "this function has no body"));
    }
    Ok(Statement {
        source,
        text: &text[..at],
        depth,
        is_in_body,
    })
}

/// Whether the punctuation around the end of a line shows that the statement goes on.
fn goes_on(before: &str, after: &str) -> bool {
    before.trim_end().ends_with([',', '=']) || after.starts_with([',', '[', '(', '='])
}

/// `text` starts with the bracket.
fn unclosed(source: &Source<'_>, text: &str) -> Diagnostic {
    source.error(text, format!("this `{}` is not closed", &text[..1]))
}
