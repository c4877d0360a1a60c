//! Where an op came from.

use super::{Attr, AttrKind};
use crate::{Context, Text};

/// The location of an op or a block argument.
///
/// The common forms are plain values, because nearly every op has a different one and interning
/// them would cost more than parsing the op. Build one with [`Location::new`] or
/// [`Location::point`], which give equal locations equal forms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Location {
    /// `loc(unknown)`
    #[default]
    Unknown,
    /// `loc("file":line:column)`
    Point {
        /// The file's name.
        file: Text,
        /// The line, from 1.
        line: u32,
        /// The column in bytes, from 1.
        column: u32,
    },
    /// A place in a binary file. MLIR has no such location, so it prints as `loc("file":0:byte)`.
    Offset {
        /// The file's name.
        file: Text,
        /// The number of bytes before the place. It is not 0.
        byte: u32,
    },
    /// Any other form, as an attribute of the kind [`AttrKind::Location`].
    Compound(Attr),
}

/// Every form of location.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's syntax shows its fields")]
pub enum LocationKind {
    /// `unknown`
    Unknown,
    /// `"file":line:column to end_line:end_column`. A point ends where it starts.
    File {
        file: Text,
        line: u32,
        column: u32,
        end_line: u32,
        end_column: u32,
    },
    /// `"name"(child)`
    Name { name: Text, child: Location },
    /// `callsite(callee at caller)`
    CallSite { callee: Location, caller: Location },
    /// `fused<metadata>[locations]`
    Fused {
        metadata: Option<Attr>,
        locations: Box<[Location]>,
    },
}

impl Location {
    /// The location of this form.
    pub fn new(context: &Context, kind: LocationKind) -> Self {
        Self::plain(&kind)
            .unwrap_or_else(|| Self::Compound(Attr::new(context, AttrKind::Location(kind))))
    }

    /// `loc("file":line:column)`
    pub fn point(file: Text, line: u32, column: u32) -> Self {
        match (line, column) {
            (0, 1..) => Self::Offset { file, byte: column },
            _ => Self::Point { file, line, column },
        }
    }

    fn plain(kind: &LocationKind) -> Option<Self> {
        match *kind {
            LocationKind::Unknown => Some(Self::Unknown),
            LocationKind::File {
                file,
                line,
                column,
                end_line,
                end_column,
            } if (line, column) == (end_line, end_column) => Some(Self::point(file, line, column)),
            _ => None,
        }
    }

    /// The form of the location.
    pub fn kind(self, context: &Context) -> LocationKind {
        let point = |file, line, column| LocationKind::File {
            file,
            line,
            column,
            end_line: line,
            end_column: column,
        };
        match self {
            Self::Unknown => LocationKind::Unknown,
            Self::Point { file, line, column } => point(file, line, column),
            Self::Offset { file, byte } => point(file, 0, byte),
            Self::Compound(attr) => match attr.kind(context) {
                AttrKind::Location(kind) => kind.clone(),
                _ => LocationKind::Unknown,
            },
        }
    }

    /// The location as an attribute.
    pub fn to_attr(self, context: &Context) -> Attr {
        match self {
            Self::Compound(attr) => attr,
            _ => Attr::new(context, AttrKind::Location(self.kind(context))),
        }
    }

    /// The location that `attr` holds, if it holds one.
    pub fn from_attr(context: &Context, attr: Attr) -> Option<Self> {
        match attr.kind(context) {
            AttrKind::Location(kind) => Some(Self::plain(kind).unwrap_or(Self::Compound(attr))),
            _ => None,
        }
    }

    /// The first point or offset inside this location: the place to show the user.
    pub fn innermost(self, context: &Context) -> Self {
        let mut location = self;
        while let Self::Compound(_) = location {
            location = match location.kind(context) {
                LocationKind::Unknown => Self::Unknown,
                LocationKind::File {
                    file, line, column, ..
                } => Self::point(file, line, column),
                LocationKind::Name { child, .. } | LocationKind::CallSite { callee: child, .. } => {
                    child
                }
                LocationKind::Fused { locations, .. } => {
                    locations.first().copied().unwrap_or_default()
                }
            };
        }
        location
    }
}
