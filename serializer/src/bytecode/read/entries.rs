//! Finds the entries in the table of types and attributes.

use super::cursor::Cursor;
use super::tables::Tables;
use crate::bytecode::format::{AttrCode, BUILTIN, Code, EXTRAS};
use koine_ir::Diagnostic;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    Text,
    Builtin,
    Shared,
}

/// Where each entry is, the attributes before the types.
pub(super) struct Entries<'a> {
    section: Cursor<'a>,
    /// One more than there are entries: each ends where the next starts.
    starts: Vec<u32>,
    pub(super) encodings: Vec<Encoding>,
}

impl<'a> Entries<'a> {
    pub(super) fn read(
        mut sizes: Cursor<'a>,
        count: usize,
        section: Cursor<'a>,
        tables: &Tables<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut starts = Vec::with_capacity(count + 1);
        let mut encodings = Vec::with_capacity(count);
        let mut input = section;
        while !sizes.rest().is_empty() {
            let dialect = tables.dialect(&mut sizes)?.as_str(tables.context);
            let own = match dialect {
                BUILTIN => Some(Encoding::Builtin),
                EXTRAS => Some(Encoding::Shared),
                _ => None,
            };
            for _ in 0..sizes.count()? {
                let (size, is_encoded) = sizes.flagged()?;
                let entry = input.part(size)?;
                starts.push(entry.offset() as u32);
                let encoding = if is_encoded {
                    own
                } else {
                    Some(Encoding::Text)
                };
                let Some(encoding) = encoding else {
                    let message = format!(
                        "this is in an encoding that only the `{dialect}` dialect's own code can read"
                    );
                    let help = "have the file printed with `--mlir-print-op-generic`";
                    return Err(entry.error(message).with_help(help));
                };
                encodings.push(encoding);
            }
        }
        if encodings.len() != count {
            return Err(sizes.error(format_args!(
                "expected {count} types and attributes, not {}",
                encodings.len()
            )));
        }
        starts.push(input.offset() as u32);
        input.finish("the types and attributes")?;
        Ok(Self {
            section,
            starts,
            encodings,
        })
    }

    #[inline]
    pub(super) fn contents(&self, index: usize) -> Cursor<'a> {
        let start = self.starts[index] as usize;
        let end = self.starts[index + 1] as usize;
        self.section.between(start, end)
    }

    /// Whether the entry starts with the one-byte code of a point in a file.
    #[inline]
    pub(super) fn is_point(&self, index: usize) -> bool {
        self.encodings[index] == Encoding::Builtin
            && self.contents(index).rest().first() == Some(&(AttrCode::FilePoint.number() << 1 | 1))
    }
}
