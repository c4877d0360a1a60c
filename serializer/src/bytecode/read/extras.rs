//! Reads what Koine stores beside the format: names, aliases, and the numbers of distinct attributes.

use super::cursor::Cursor;
use super::data::Data;
use super::tables::Tables;
use crate::bytecode::format::EXTRAS_VERSION;
use crate::checked::Builder;
use koine_ir::{Alias, Diagnostic, Node};
use rustc_hash::FxHashMap;

/// An index that belongs to whatever stands at `offset` in the file: the name of a value or block,
/// or the properties of an op.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    offset: u64,
    index: u64,
}

/// The marks that a reader has not passed yet.
#[derive(Clone, Copy)]
pub(super) struct Marks<'a>(pub(super) &'a [Mark]);

impl Marks<'_> {
    /// The index for what stands at `input`, if it has one. Offsets must be asked for in order.
    #[inline]
    pub(super) fn at(&mut self, input: &Cursor<'_>) -> Option<u64> {
        let offset = input.offset() as u64;
        if self.0.first()?.offset < offset {
            self.0 = &self.0[self.0.partition_point(|mark| mark.offset < offset)..];
        }
        let (mark, rest) = self.0.split_first()?;
        if mark.offset != offset {
            return None;
        }
        self.0 = rest;
        Some(mark.index)
    }
}

#[derive(Default)]
pub(super) struct Extras<'a> {
    /// By attribute index.
    pub(super) distinct: FxHashMap<u64, u64>,
    pub(super) marks: Vec<Mark>,
    aliases: Option<Cursor<'a>>,
}

impl<'a> Extras<'a> {
    /// `ops` is the offset of the section of ops.
    pub(super) fn read(tables: &Tables<'a>, ops: usize) -> Result<Self, Diagnostic> {
        let Some(start) = tables.extras else {
            return Ok(Self::default());
        };
        let mut input = start;
        let mut offset = ops as u64;
        let version = input.number()?;
        if version != EXTRAS_VERSION {
            return Err(start.error(format_args!(
                "Koine's additions are of version {version}, and the newest known is {EXTRAS_VERSION}"
            )));
        }
        let mut distinct = FxHashMap::default();
        for _ in 0..input.count()? {
            let attr = input.number()?;
            distinct.insert(attr, input.number()?);
        }
        let marks = input.list(|input| {
            offset = offset.saturating_add(input.number()?);
            Ok(Mark {
                offset,
                index: input.number()?,
            })
        })?;
        Ok(Self {
            distinct,
            marks,
            aliases: Some(input),
        })
    }

    pub(super) fn aliases(
        &self,
        tables: &Tables<'_>,
        data: &Data<'_>,
        builder: &mut Builder<'_>,
    ) -> Result<Vec<Alias>, Diagnostic> {
        let Some(mut input) = self.aliases else {
            return Ok(Vec::new());
        };
        let aliases = input.list(|input| {
            let name = tables.string(input)?;
            let start = *input;
            let target = match input.flagged()? {
                (index, true) => Node::Type(data.type_at(index, &start)?),
                (index, false) => Node::Attr(data.attr_at(index, &start)?),
            };
            builder
                .alias(name, target)
                .map_err(|mistake| start.error(mistake))
        })?;
        input.finish("the aliases")?;
        Ok(aliases)
    }
}
