//! Splits a module at its isolated ops into units that are encoded apart, and joins the results.
//!
//! The inside of an isolated op is a section that starts with its length. Each unit leaves holes
//! for those inside it, so that no byte is copied once for each level of nesting.

use super::buffer::{Buffer, number_length};
use crate::bytecode::format::Section;
use koine_ir::limits::with_stack;
use koine_ir::{Body, Op};

/// The ops of one [`Body`].
#[derive(Clone, Copy)]
pub(super) enum Unit<'a> {
    Top(Op<'a>),
    Inside(Op<'a>),
}

impl<'a> Unit<'a> {
    pub(super) fn body(self) -> &'a Body {
        match self {
            Self::Top(op) => op.body(),
            Self::Inside(op) => op.region(0).body(),
        }
    }
}

/// Whether the regions of `op`, which has some, are a unit of their own.
#[inline]
pub(super) fn starts_unit(op: Op<'_>) -> bool {
    op.body().inner(op.id()).is_some()
}

/// Something that the format has no place for, and the offset of what it belongs to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) offset: usize,
    /// A string, for the name of a value or block. An attribute, for the properties of an op.
    pub(super) index: usize,
}

/// An encoded unit.
#[derive(Default)]
pub(super) struct Piece {
    pub(super) bytes: Buffer,
    /// Where the section of each unit directly inside belongs.
    pub(super) holes: Vec<usize>,
    pub(super) marks: Vec<Mark>,
}

/// Every unit, breadth first, so that those directly inside one stand together.
pub(super) struct Units<'a> {
    units: Vec<Unit<'a>>,
    first_inside: Vec<usize>,
}

impl<'a> Units<'a> {
    pub(super) fn of(top: Op<'a>) -> Self {
        let mut units = vec![Unit::Top(top)];
        let mut first_inside = Vec::new();
        while let Some(&unit) = units.get(first_inside.len()) {
            first_inside.push(units.len());
            match unit {
                _ if unit.body().inner_count() == 0 => {}
                Unit::Top(op) => find_units(op, &mut units),
                Unit::Inside(op) => {
                    for child in op.children() {
                        find_units(child, &mut units);
                    }
                }
            }
        }
        Self {
            units,
            first_inside,
        }
    }

    pub(super) fn all(&self) -> &[Unit<'a>] {
        &self.units
    }

    /// The section of ops, and the marks with their offsets in it, from a piece for each unit.
    pub(super) fn join(&self, pieces: &[Piece]) -> Piece {
        let mut lengths = vec![0; pieces.len()];
        for (unit, piece) in pieces.iter().enumerate().rev() {
            let mut total = piece.bytes.len();
            for &length in &lengths[self.first_inside[unit]..][..piece.holes.len()] {
                // With the header of its section.
                total += 1 + number_length(length as u64) + length;
            }
            lengths[unit] = total;
        }
        let mut joined = Piece::default();
        self.append(0, pieces, &lengths, &mut joined);
        joined
    }

    fn append(&self, unit: usize, pieces: &[Piece], lengths: &[usize], joined: &mut Piece) {
        let Piece {
            bytes,
            holes,
            marks,
        } = &pieces[unit];
        let mut start = 0;
        let mut marks = marks.iter().peekable();
        for hole in 0..=holes.len() {
            let end = holes.get(hole).copied().unwrap_or(bytes.len());
            while let Some(&mark) = marks.next_if(|mark| mark.offset < end) {
                joined.marks.push(Mark {
                    offset: mark.offset - start + joined.bytes.len(),
                    ..mark
                });
            }
            joined.bytes.bytes(&bytes.as_bytes()[start..end]);
            start = end;
            if hole < holes.len() {
                let inner = self.first_inside[unit] + hole;
                joined.bytes.section_header(Section::Ops, lengths[inner]);
                with_stack(|| self.append(inner, pieces, lengths, joined));
            }
        }
    }
}

fn find_units<'a>(op: Op<'a>, units: &mut Vec<Unit<'a>>) {
    match op.regions().len() {
        0 => {}
        _ if starts_unit(op) => units.push(Unit::Inside(op)),
        _ => with_stack(|| {
            for child in op.children() {
                find_units(child, units);
            }
        }),
    }
}
