//! The encoded types or attributes of a file, with the size and dialect of each.

use super::buffer::Buffer;
use super::write_section;
use crate::bytecode::format::Section;
use std::io;

/// How an entry is stored, and under which dialect's index.
#[derive(Clone, Copy)]
pub(super) enum Stored {
    Text(usize),
    Encoded(usize),
}

/// Entries in a row that have one dialect.
struct Group {
    dialect: usize,
    count: usize,
    sizes: Buffer,
    contents: Buffer,
}

#[derive(Default)]
pub(super) struct Entries {
    groups: Vec<Group>,
    count: usize,
}

impl Entries {
    pub(super) fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub(super) fn push(&mut self, stored: Stored, contents: &[u8]) {
        let (Stored::Text(dialect) | Stored::Encoded(dialect)) = stored;
        if self
            .groups
            .last()
            .is_none_or(|group| group.dialect != dialect)
        {
            self.groups.push(Group {
                dialect,
                count: 0,
                sizes: Buffer::default(),
                contents: Buffer::default(),
            });
        }
        let last = self.groups.len() - 1;
        let group = &mut self.groups[last];
        group
            .sizes
            .flagged(contents.len(), matches!(stored, Stored::Encoded(_)));
        group.contents.bytes(contents);
        group.count += 1;
        self.count += 1;
    }

    pub(super) fn append(&mut self, more: Self) {
        self.count += more.count;
        self.groups.extend(more.groups);
    }
}

pub(super) fn write_sections(
    attrs: &Entries,
    types: &Entries,
    out: &mut dyn io::Write,
) -> io::Result<()> {
    let groups = attrs.groups.iter().chain(&types.groups);
    let mut sizes = Buffer::default();
    sizes.index(attrs.count).index(types.count);
    for group in groups.clone() {
        sizes
            .index(group.dialect)
            .index(group.count)
            .bytes(group.sizes.as_bytes());
    }
    write_section(Section::EntrySizes, &[&sizes], out)?;
    write_section(
        Section::Entries,
        &groups.map(|group| &group.contents).collect::<Vec<_>>(),
        out,
    )
}
