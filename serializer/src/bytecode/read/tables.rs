//! Reads the tables of strings, dialects, op names and properties.

use super::cursor::Cursor;
use super::sections::Sections;
use crate::bytecode::format::{EXTRAS, Section, since};
use crate::checked::{self, Mistake};
use koine_ir::definition::Traits;
use koine_ir::{Attr, Context, Diagnostic, Location, NewOp, OpName, Text};
use std::sync::OnceLock;

pub(super) struct Tables<'a> {
    pub(super) context: &'a Context,
    pub(super) version: u64,
    pub(super) strings: Vec<Text>,
    pub(super) dialects: Vec<Text>,
    /// The version data of the [`EXTRAS`] dialect.
    pub(super) extras: Option<Cursor<'a>>,
    op_names: Vec<OpEntry>,
    pub(super) properties: Vec<Cursor<'a>>,
}

struct OpEntry {
    dialect: Text,
    name: Text,
    was_registered: bool,
    /// Set at the first use, where an unknown op is reported.
    kind: OnceLock<OpKind>,
}

/// An op name of the file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct OpKind {
    pub(super) name: OpName,
    /// Whether the writer had a definition, and so stored the op's properties without their names.
    pub(super) was_registered: bool,
    /// Whether its regions live in a body of their own. What the file says about that does not count.
    pub(super) is_isolated: bool,
    /// The dictionary of an op that stores no attributes.
    pub(super) defaults: Attr,
}

impl<'a> Tables<'a> {
    pub(super) fn read(context: &'a Context, sections: &Sections<'a>) -> Result<Self, Diagnostic> {
        let mut tables = Self {
            context,
            version: sections.version,
            strings: strings(context, sections.strings)?,
            dialects: Vec::new(),
            extras: None,
            op_names: Vec::new(),
            properties: match sections.properties {
                Some(section) => properties(section)?,
                None => Vec::new(),
            },
        };
        let mut input = sections.dialects;
        tables.dialects = input.list(|input| tables.read_dialect(input))?;
        if tables.version >= since::OP_NAME_COUNT {
            input.count()?;
        }
        while !input.rest().is_empty() {
            let dialect = tables.dialect(&mut input)?;
            let group = input.list(|input| {
                let (name, was_registered) = tables.flagged_string(input, since::PROPERTIES)?;
                Ok(OpEntry {
                    dialect,
                    name,
                    was_registered,
                    kind: OnceLock::new(),
                })
            })?;
            tables.op_names.extend(group);
        }
        Ok(tables)
    }

    fn read_dialect(&mut self, input: &mut Cursor<'a>) -> Result<Text, Diagnostic> {
        let (name, has_version) = self.flagged_string(input, since::DIALECT_VERSIONS)?;
        let version = if has_version {
            Some(input.nested_section(Section::DialectVersion)?)
        } else {
            None
        };
        if name.as_str(self.context) == EXTRAS {
            self.extras = version;
        }
        Ok(name)
    }

    /// A string, and the flag that it has from the version `since` on.
    fn flagged_string(
        &self,
        input: &mut Cursor<'_>,
        since: u64,
    ) -> Result<(Text, bool), Diagnostic> {
        let start = *input;
        let (index, flag) = input.flagged_if(self.version >= since)?;
        Ok((
            self.strings[start.within(index, self.strings.len(), "string")?],
            flag == Some(true),
        ))
    }

    pub(super) fn string(&self, input: &mut Cursor<'_>) -> Result<Text, Diagnostic> {
        input.pick(&self.strings, "string")
    }

    pub(super) fn dialect(&self, input: &mut Cursor<'_>) -> Result<Text, Diagnostic> {
        input.pick(&self.dialects, "dialect")
    }

    /// `text`, which must be UTF-8.
    pub(super) fn name(&self, text: Text) -> Result<&'a str, Mistake> {
        std::str::from_utf8(text.as_bytes(self.context))
            .map_err(|_| "this name is not UTF-8".into())
    }

    #[inline]
    pub(super) fn op_kind(&self, input: &mut Cursor<'_>) -> Result<OpKind, Diagnostic> {
        let start = *input;
        let entry = &self.op_names[input.index(self.op_names.len(), "op name")?];
        match entry.kind.get() {
            Some(&kind) => Ok(kind),
            None => self
                .first_use(entry)
                .map_err(|mistake| start.error(mistake)),
        }
    }

    #[cold]
    fn first_use(&self, entry: &OpEntry) -> Result<OpKind, Mistake> {
        let dialect = self.name(entry.dialect)?;
        let name = match self.name(entry.name)? {
            "" => checked::op_name(self.context, dialect)?,
            name => checked::op_name(self.context, &format!("{dialect}.{name}"))?,
        };
        let is_isolated = name
            .def(self.context)
            .is_some_and(|def| def.has(Traits::ISOLATED));
        let defaults = NewOp::named(self.context, name, Location::Unknown).attributes();
        Ok(*entry.kind.get_or_init(|| OpKind {
            name,
            was_registered: entry.was_registered,
            is_isolated,
            defaults,
        }))
    }
}

/// The lengths come last first, and count the null that ends each string.
fn strings(context: &Context, mut input: Cursor<'_>) -> Result<Vec<Text>, Diagnostic> {
    let lengths = input.list(Cursor::number)?;
    let mut strings = Vec::with_capacity(lengths.len());
    for length in lengths.into_iter().rev() {
        let bytes = without_null(input.part(length)?)?;
        strings.push(Text::new(context, bytes));
    }
    input.finish("the strings")?;
    Ok(strings)
}

pub(super) fn without_null(string: Cursor<'_>) -> Result<&[u8], Diagnostic> {
    string
        .rest()
        .strip_suffix(&[0])
        .ok_or_else(|| string.error("this string does not end in a null"))
}

fn properties(mut input: Cursor<'_>) -> Result<Vec<Cursor<'_>>, Diagnostic> {
    let blobs = if input.rest().is_empty() {
        Vec::new()
    } else {
        input.list(Cursor::blob)?
    };
    input.finish("the properties")?;
    Ok(blobs)
}
