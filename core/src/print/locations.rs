//! Prints locations.

use super::{Printer, Style};
use crate::limits::with_stack;
use crate::{Location, LocationKind};

impl Printer<'_> {
    /// Whether the text should have every location, even one that MLIR reads and does not print.
    pub fn keeps_locations(&self) -> bool {
        self.shared.options.has_locations && self.style() == Style::Readable
    }

    /// Prints a space and `loc(...)`, if locations are being printed.
    #[inline]
    pub fn trailing_location(&mut self, location: Location) -> &mut Self {
        if self.shared.options.has_locations {
            self.text(" loc(").location(location).text(")")
        } else {
            self
        }
    }

    fn location(&mut self, location: Location) -> &mut Self {
        if self.style() == Style::Mlir && self.alias(location.to_attr(self.context()).into()) {
            return self;
        }
        with_stack(|| self.location_of_kind(&location.kind(self.context())))
    }

    /// Prints as [`trailing_location`](Self::trailing_location) does. MLIR uses no alias for an argument's.
    pub fn argument_location(&mut self, location: Location) -> &mut Self {
        if !self.shared.options.has_locations {
            return self;
        }
        let kind = location.kind(self.context());
        self.text(" loc(").location_of_kind(&kind).text(")")
    }

    pub(super) fn location_of_kind(&mut self, kind: &LocationKind) -> &mut Self {
        match *kind {
            LocationKind::Unknown => self.text("unknown"),
            LocationKind::File {
                file,
                line,
                column,
                end_line,
                end_column,
            } => {
                self.string(file)
                    .text(":")
                    .integer(line)
                    .text(":")
                    .integer(column);
                if end_line != line {
                    self.text(" to ")
                        .integer(end_line)
                        .text(":")
                        .integer(end_column);
                } else if end_column != column {
                    self.text(" to :").integer(end_column);
                }
                self
            }
            LocationKind::Name {
                name,
                child: Location::Unknown,
            } => self.string(name),
            LocationKind::Name { name, child } => {
                self.string(name).text("(").location(child).text(")")
            }
            LocationKind::CallSite { callee, caller } => self
                .text("callsite(")
                .location(callee)
                .text(" at ")
                .location(caller)
                .text(")"),
            LocationKind::Fused {
                metadata,
                ref locations,
            } => {
                self.text("fused").optional(metadata, |printer, metadata| {
                    printer.text("<").attr_or_alias(metadata).text(">")
                });
                self.text("[")
                    .list(locations.iter().copied(), Self::location)
                    .text("]")
            }
        }
    }
}
