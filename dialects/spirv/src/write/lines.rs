//! The `OpLine` of an op.

use super::options::WriteOptions;
use crate::attributes::LINE;
use koine_ir::{Diagnostic, Location, Op, Text};
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Line {
    pub(super) file: Text,
    pub(super) line: u32,
    pub(super) column: u32,
}

impl Line {
    fn at(location: Location) -> Option<Self> {
        match location {
            Location::Point { file, line, column } => Some(Self { file, line, column }),
            Location::Offset { file, byte } => Some(Self {
                file,
                line: 0,
                column: byte,
            }),
            _ => None,
        }
    }
}

#[inline]
pub(super) fn line_of(op: Op<'_>, options: WriteOptions) -> Result<Option<Line>, Diagnostic> {
    let context = op.context();
    if let Some(attr) = op.attr(LINE) {
        return match Location::from_attr(context, attr).and_then(Line::at) {
            Some(line) => Ok(Some(line)),
            None => Err(op.error("needs `op_line` to be `loc(\"file\":line:column)`")),
        };
    }
    if options.has_locations_as_lines {
        Ok(Line::at(op.location().innermost(context)))
    } else {
        Ok(None)
    }
}
