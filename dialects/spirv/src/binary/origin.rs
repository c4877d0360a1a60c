//! Where the words of a binary came from.

use super::Fault;
use koine_ir::{Diagnostic, Location, Text};

/// Gives the place of each word, for locations and errors.
#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    /// The words are this file's own. A place is an offset in bytes, on line 0.
    File(Text),
    /// They were made from text. This has the place of each word.
    Text(&'a [Location]),
}

impl Origin<'_> {
    pub(crate) fn error(self, fault: &Fault) -> Diagnostic {
        Diagnostic::error(self.location(fault.offset()), fault.message())
    }

    #[inline]
    pub(crate) fn location(self, offset: usize) -> Location {
        match self {
            Self::File(file) => Location::point(file, 0, (offset * 4) as u32),
            Self::Text(locations) => locations
                .get(offset)
                .or(locations.last())
                .copied()
                .unwrap_or(Location::Unknown),
        }
    }
}
