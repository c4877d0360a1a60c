//! Reads a pipeline as MLIR writes it: `builtin.module(func.func(cse,canonicalize{top-down=false}))`.

use super::PassManager;
use crate::closest_name;
use crate::transform::options::Enclosure;
use crate::transform::{Pass, PassOptions};
use std::fmt;

/// How many ops deep a pipeline may be nested.
const DEEPEST: usize = 64;

/// A mistake in the text of a pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PipelineError {
    /// Where it is, in characters from 1.
    pub column: usize,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for PipelineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "at column {} of the pipeline: {}",
            self.column, self.message
        )
    }
}

impl std::error::Error for PipelineError {}

impl PassManager {
    /// Reads a pipeline of the passes in `known`, such as `builtin.module(func.func(cse),symbol-dce)`.
    ///
    /// It starts with the name of the top-level op, or `any`. An op's name inside that
    /// [nests](Self::nest) passes, and a pass takes its options in braces.
    pub fn parse(text: &str, known: &[&'static Pass]) -> Result<Self, PipelineError> {
        let mut cursor = Cursor {
            text,
            rest: text.trim_start(),
            known,
        };
        let top = cursor.name()?;
        if !cursor.eat('(') {
            return Err(cursor.error(
                "expected `(`: a pipeline starts with the top-level op, as in `builtin.module(cse)`",
            ));
        }
        let mut passes = cursor.list(1)?;
        if !cursor.rest.is_empty() {
            return Err(cursor.error("expected the end"));
        }
        passes.top = Some(top.to_owned());
        Ok(passes)
    }
}

#[derive(Clone, Copy)]
struct Cursor<'a> {
    text: &'a str,
    /// What is left of the text. It starts with no space.
    rest: &'a str,
    known: &'a [&'static Pass],
}

impl<'a> Cursor<'a> {
    /// Reads what follows a `(`, up to and with its `)`.
    fn list(&mut self, depth: usize) -> Result<PassManager, PipelineError> {
        if depth > DEEPEST {
            return Err(self.error(format!("it is nested more than {DEEPEST} deep")));
        }
        let mut passes = PassManager::new();
        if self.eat(')') {
            return Ok(passes);
        }
        loop {
            let start = *self;
            let name = self.name()?;
            if self.eat('(') {
                passes.nest(name, self.list(depth + 1)?);
            } else {
                let pass = start.pass_named(name)?;
                passes.add_with(pass, self.options(pass)?);
            }
            if self.eat(')') {
                return Ok(passes);
            }
            if !self.eat(',') {
                return Err(self.error("expected `,` or `)`"));
            }
        }
    }

    fn pass_named(&self, name: &str) -> Result<&'static Pass, PipelineError> {
        if let Some(pass) = self.known.iter().find(|pass| pass.name() == name) {
            return Ok(pass);
        }
        let mut message = format!("no pass is called `{name}`");
        if let Some(near) = closest_name(name, self.known.iter().map(|pass| pass.name())) {
            message += &format!("; did you mean `{near}`?");
        }
        Err(self.error(message))
    }

    /// Reads the options in braces, if there are any.
    fn options(&mut self, pass: &Pass) -> Result<PassOptions, PipelineError> {
        if !self.rest.starts_with('{') {
            return Ok(PassOptions::default());
        }
        let mut enclosure = Enclosure::default();
        for (index, character) in self.rest.char_indices() {
            enclosure.pass(character);
            if !enclosure.is_inside() {
                let options = PassOptions::parse(pass, &self.rest[1..index])
                    .map_err(|error| self.error(error.to_string()))?;
                self.advance(index + 1);
                return Ok(options);
            }
        }
        Err(self.error("this `{` is never closed"))
    }

    fn name(&mut self) -> Result<&'a str, PipelineError> {
        let is_after_name =
            |character: char| character.is_whitespace() || "(){},".contains(character);
        let length = self.rest.find(is_after_name).unwrap_or(self.rest.len());
        if length == 0 {
            return Err(self.error("expected the name of a pass or an op"));
        }
        let name = &self.rest[..length];
        self.advance(length);
        Ok(name)
    }

    fn eat(&mut self, punctuation: char) -> bool {
        let is_next = self.rest.starts_with(punctuation);
        if is_next {
            self.advance(1);
        }
        is_next
    }

    fn advance(&mut self, length: usize) {
        self.rest = self.rest[length..].trim_start();
    }

    fn error(&self, message: impl Into<String>) -> PipelineError {
        let before = &self.text[..self.text.len() - self.rest.len()];
        PipelineError {
            column: before.chars().count() + 1,
            message: message.into(),
        }
    }
}
