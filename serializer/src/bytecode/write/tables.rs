//! Numbers every string, dialect, op name, type and attribute of a file.

use super::buffer::Buffer;
use super::entries::{Entries, Stored};
use super::properties::{Blob, is_native};
use super::shared::TextBudget;
use super::survey::Survey;
use super::tally::Tally;
use super::units::Mark;
use crate::Numbered;
use crate::bytecode::format::{BUILTIN, EXTRAS, EXTRAS_VERSION, Section};
use koine_ir::{Attr, Context, Module, Node, OpName, Text, Type};

/// The index of the builtin dialect.
pub(super) const BUILTIN_DIALECT: usize = 0;

/// The index of a distinct attribute, and its number in text.
pub(super) struct Distinct {
    pub(super) attr: usize,
    pub(super) id: u64,
}

/// An op's name, as the index of its dialect and of the string after that.
struct SplitName {
    dialect: usize,
    rest: usize,
    is_native: bool,
}

pub(super) struct Tables<'a> {
    pub(super) context: &'a Context,
    pub(super) strings: Numbered<Text>,
    /// By the index of each name among the strings.
    dialects: Numbered<usize>,
    pub(super) op_names: Numbered<OpName>,
    pub(super) attrs: Numbered<Attr>,
    pub(super) types: Numbered<Type>,
    pub(super) blobs: Numbered<Blob>,
    /// The keys of the builtin dialect's resources, whether or not the module has their bytes.
    pub(super) resource_keys: Numbered<Text>,
    pub(super) distinct: Vec<Distinct>,
    /// The encoded aliases, after their number.
    aliases: Buffer,
    pub(super) budget: TextBudget,
    pub(super) attr_entries: Entries,
    pub(super) type_entries: Entries,
    /// By batch: the attribute index of its first point.
    pub(super) first_points: Vec<usize>,
}

impl<'a> Tables<'a> {
    /// Numbers what the surveys found, and encodes those types and attributes and all inside them.
    pub(super) fn new(module: &'a Module, surveys: &[Survey]) -> Self {
        let mut tables = Self::numbered(module, surveys, TextBudget::GENEROUS);
        while !tables.budget.has_refused && tables.encode_next() {}
        if tables.budget.has_refused {
            tables = Self::numbered(module, surveys, TextBudget::NONE);
            while tables.encode_next() {}
        }
        let mut next = tables.attrs.len();
        for survey in surveys {
            tables.first_points.push(next);
            next += survey.points.len();
        }
        tables
    }

    fn numbered(module: &'a Module, surveys: &[Survey], budget: TextBudget) -> Self {
        let mut tables = Self {
            context: module.context(),
            strings: Numbered::default(),
            dialects: Numbered::default(),
            op_names: Tally::ranked(surveys.iter().map(|survey| &survey.op_names)),
            attrs: Tally::ranked(surveys.iter().map(|survey| &survey.attrs)),
            types: Tally::ranked(surveys.iter().map(|survey| &survey.types)),
            blobs: Tally::ranked(surveys.iter().map(|survey| &survey.blobs)),
            resource_keys: super::resources::builtin_keys(module),
            distinct: Vec::new(),
            aliases: Buffer::default(),
            budget,
            attr_entries: Entries::default(),
            type_entries: Entries::default(),
            first_points: Vec::new(),
        };
        tables.dialect(BUILTIN);
        tables
            .strings
            .extend(Tally::ranked(surveys.iter().map(|survey| &survey.names)));
        tables.encode_aliases(module);
        tables
    }

    pub(super) fn text(&mut self, text: Text) -> usize {
        self.strings.insert_full(text).0
    }

    pub(super) fn string(&mut self, string: impl AsRef<[u8]>) -> usize {
        self.text(Text::new(self.context, string))
    }

    pub(super) fn dialect(&mut self, name: &str) -> usize {
        let name = self.string(name);
        self.dialects.insert_full(name).0
    }

    pub(super) fn attr(&mut self, attr: Attr) -> usize {
        self.attrs.insert_full(attr).0
    }

    pub(super) fn ty(&mut self, ty: Type) -> usize {
        self.types.insert_full(ty).0
    }

    fn encode_aliases(&mut self, module: &Module) {
        let mut out = Buffer::default();
        out.index(module.aliases().len());
        for alias in module.aliases() {
            out.index(self.text(alias.name));
            match alias.target {
                Node::Attr(attr) => out.flagged(self.attr(attr), false),
                Node::Type(ty) => out.flagged(self.ty(ty), true),
            };
        }
        self.aliases = out;
    }

    /// Encodes one entry, if any is left. That numbers those inside it, which then wait their turn.
    fn encode_next(&mut self) -> bool {
        let mut out = Buffer::default();
        if let Some(&attr) = self.attrs.get_index(self.attr_entries.count()) {
            let stored = self.encode_attr(attr, &mut out);
            self.attr_entries.push(stored, out.as_bytes());
        } else if let Some(&ty) = self.types.get_index(self.type_entries.count()) {
            let stored = self.encode_type(ty, &mut out);
            self.type_entries.push(stored, out.as_bytes());
        }
        out.len() != 0
    }

    pub(super) fn encode_text(&mut self, dialect: &str, text: &str, out: &mut Buffer) -> Stored {
        out.bytes(text.as_bytes()).byte(0);
        Stored::Text(self.dialect(dialect))
    }

    /// The dialects and op names. It adds strings, so it must come before the string section.
    pub(super) fn dialect_section(&mut self, marks: &[Mark]) -> Buffer {
        let mut names = Vec::new();
        for position in 0..self.op_names.len() {
            let full = self.op_names[position].as_str(self.context);
            let (dialect, rest) = match full.split_once('.') {
                Some((dialect, rest)) if !rest.is_empty() => (dialect, rest),
                _ => (full, ""),
            };
            names.push(SplitName {
                dialect: self.dialect(dialect),
                rest: self.string(rest),
                is_native: is_native(self.context, self.op_names[position]),
            });
        }
        let extras = self
            .extras(marks)
            .map(|extras| (self.dialect(EXTRAS), extras));
        let mut out = Buffer::default();
        out.index(self.dialects.len());
        for (position, &name) in self.dialects.iter().enumerate() {
            match &extras {
                Some((dialect, extras)) if *dialect == position => out
                    .flagged(name, true)
                    .section(Section::DialectVersion, extras),
                _ => out.flagged(name, false),
            };
        }
        out.index(names.len());
        for group in names.chunk_by(|left, right| left.dialect == right.dialect) {
            // An op that is not flagged as registered has its properties in its dictionary, under their names.
            out.index(group[0].dialect).index(group.len());
            for name in group {
                out.flagged(name.rest, name.is_native);
            }
        }
        out
    }

    fn extras(&self, marks: &[Mark]) -> Option<Buffer> {
        if marks.is_empty() && self.distinct.is_empty() && self.aliases.len() == 1 {
            return None;
        }
        let mut out = Buffer::default();
        out.number(EXTRAS_VERSION).index(self.distinct.len());
        for &Distinct { attr, id } in &self.distinct {
            out.index(attr).number(id);
        }
        out.index(marks.len());
        let mut previous = 0;
        for mark in marks {
            out.index(mark.offset - previous).index(mark.index);
            previous = mark.offset;
        }
        out.bytes(self.aliases.as_bytes());
        Some(out)
    }

    pub(super) fn string_section(&self) -> Buffer {
        let strings = self.strings.iter().map(|text| text.as_bytes(self.context));
        let mut out = Buffer::default();
        out.index(self.strings.len());
        for string in strings.clone().rev() {
            out.index(string.len() + 1);
        }
        for string in strings {
            out.bytes(string).byte(0);
        }
        out
    }

    pub(super) fn property_section(&mut self) -> Buffer {
        let mut out = Buffer::default();
        out.index(self.blobs.len());
        for position in 0..self.blobs.len() {
            let blob = self.blobs[position];
            out.blob(blob.encode(self.context, |attr| self.attr(attr)).as_bytes());
        }
        out
    }
}
