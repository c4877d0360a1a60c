//! Parses the text of a document, and turns places in it into locations.

use crate::checked::{Mistake, too_deep};
use crate::json::VERSION;
use crate::json::layout::LEVELS_PER_REGION;
use crate::json::schema::Document;
use crate::json::wrappers::{Placed, TextAddress, message};
use koine_ir::input::Lines;
use koine_ir::limits::REGION_DEPTH;
use koine_ir::{Diagnostic, Location, Text};
use serde::Deserialize;
use std::cell::{Cell, OnceCell};

pub(super) struct Source<'a> {
    text: &'a str,
    file: Text,
    /// Most documents never need them.
    lines: OnceCell<Option<Lines>>,
    /// The line of the last location, from 0.
    line: Cell<u32>,
}

/// All that every version has in common.
#[derive(Deserialize)]
struct Header {
    version: Placed<u64>,
}

impl<'a> Source<'a> {
    pub(super) fn new(text: &'a str, file: Text) -> Self {
        Self {
            text,
            file,
            lines: OnceCell::new(),
            line: Cell::new(0),
        }
    }

    pub(super) fn document(&self) -> Result<Document, Diagnostic> {
        self.check_depth()?;
        let Header {
            version: Placed {
                value: version,
                place,
            },
        } = self.parse()?;
        if version != VERSION {
            return Err(self.error(
                place,
                format_args!("this is version {version}, and only {VERSION} is known"),
            ));
        }
        self.parse()
    }

    fn parse<T: Deserialize<'a>>(&self) -> Result<T, Diagnostic> {
        let mut deserializer = serde_json::Deserializer::from_str(self.text);
        deserializer.disable_recursion_limit();
        let located = |error: serde_json::Error| {
            let line = error.line().max(1) as u32;
            let column = error.column().max(1) as u32;
            Diagnostic::error(Location::point(self.file, line, column), message(&error))
        };
        let value = T::deserialize(&mut deserializer).map_err(located)?;
        deserializer.end().map_err(located)?;
        Ok(value)
    }

    /// Refuses what is far too deep before the parser recurses. The exact limit is checked on the ops.
    fn check_depth(&self) -> Result<(), Diagnostic> {
        const MOST_LEVELS: usize = 2 * REGION_DEPTH * LEVELS_PER_REGION;
        let mut bytes = self.text.bytes().enumerate();
        let mut depth = 0_usize;
        let mut is_in_string = false;
        while let Some((offset, byte)) = bytes.next() {
            match (byte, is_in_string) {
                (b'"', _) => is_in_string = !is_in_string,
                (b'\\', true) => {
                    bytes.next();
                }
                (b'[' | b'{', false) if depth == MOST_LEVELS => {
                    return Err(too_deep().at(self.location_at(offset)));
                }
                (b'[' | b'{', false) => depth += 1,
                (b']' | b'}', false) => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn location(&self, place: TextAddress) -> Location {
        self.location_at(place.offset_in(self.text.as_bytes()))
    }

    pub(super) fn error(&self, place: TextAddress, mistake: impl Into<Mistake>) -> Diagnostic {
        mistake.into().at(self.location(place))
    }

    fn location_at(&self, offset: usize) -> Location {
        let Some(lines) = self.lines.get_or_init(|| Lines::new(self.text)) else {
            return Location::point(self.file, 1, 1);
        };
        let mut line = self.line.get();
        let column = lines.column(offset as u32, &mut line);
        self.line.set(line);
        Location::point(self.file, line + 1, column + 1)
    }
}
