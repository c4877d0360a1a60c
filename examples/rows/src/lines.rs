//! Splits source text into lines of tokens.

use koine::ir::{Diagnostic, Location, Text};

/// What is left of one line.
pub(crate) struct Line<'t> {
    file: Text,
    number: u32,
    length: usize,
    rest: &'t str,
}

pub(crate) fn lines(file: Text, first: u32, text: &str) -> impl Iterator<Item = Line<'_>> {
    text.lines().zip(first..).map(move |(line, number)| Line {
        file,
        number,
        length: line.len(),
        rest: line.trim_start(),
    })
}

impl<'t> Line<'t> {
    pub(crate) fn location(&self) -> Location {
        let column = self.length - self.rest.len() + 1;
        Location::point(self.file, self.number, column as u32)
    }

    /// A name, a number or one other character. At the end, or at a comment, it is empty.
    pub(crate) fn peek(&self) -> &'t str {
        let ends_word = |next: char| !next.is_alphanumeric() && !"_.-".contains(next);
        match self.rest.find(ends_word) {
            _ if self.rest.starts_with('#') => "",
            Some(0) => &self.rest[..self.rest.chars().next().map_or(0, char::len_utf8)],
            end => &self.rest[..end.unwrap_or(self.rest.len())],
        }
    }

    pub(crate) fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.rest = self.rest[token.len()..].trim_start();
        }
        is_next
    }

    pub(crate) fn expect(&mut self, token: &str) -> Result<(), Diagnostic> {
        self.take(&format!("`{token}`"), |next| (next == token).then_some(()))
    }

    /// The next token, as `read` finds it. If it finds nothing, the error says `what` was expected.
    pub(crate) fn take<T>(
        &mut self,
        what: &str,
        read: impl Fn(&'t str) -> Option<T>,
    ) -> Result<T, Diagnostic> {
        let error = Diagnostic::error(self.location(), format!("expected {what}"));
        let found = read(self.peek()).ok_or(error)?;
        self.eat(self.peek());
        Ok(found)
    }
}
