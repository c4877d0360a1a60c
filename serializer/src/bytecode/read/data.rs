//! Reads the table of types and attributes, whose entries refer to each other by index.

use super::cursor::{Cursor, Read};
use super::sections::Sections;
use super::tables::{Tables, without_null};
use crate::bytecode::format::{AttrCode, BUILTIN, Code, EXTRAS};
use crate::checked::{Builder, Checked};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Context, Location, Node, Text, Type};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Text,
    Builtin,
    Shared,
}

/// Where each entry is, the attributes before the types.
struct Entries<'a> {
    section: Cursor<'a>,
    /// One more than there are entries: each ends where the next starts.
    starts: Vec<u32>,
    encodings: Vec<Encoding>,
}

impl<'a> Entries<'a> {
    fn read(
        mut sizes: Cursor<'a>,
        count: usize,
        section: Cursor<'a>,
        tables: &Tables<'_>,
    ) -> Read<Self> {
        let mut starts = Vec::with_capacity(count + 1);
        let mut encodings = Vec::with_capacity(count);
        let mut input = section;
        while !sizes.rest().is_empty() {
            let dialect = tables.dialect(&mut sizes)?.as_str(tables.context);
            let own = [(BUILTIN, Encoding::Builtin), (EXTRAS, Encoding::Shared)];
            let own = own
                .into_iter()
                .find_map(|(name, encoding)| (name == dialect).then_some(encoding));
            for _ in 0..sizes.count()? {
                let (size, is_encoded) = sizes.flagged()?;
                let entry = input.part(size)?;
                starts.push(entry.offset() as u32);
                encodings.push(if is_encoded { own } else { Some(Encoding::Text) }.ok_or_else(|| {
                    let message =
                        format!("this is in an encoding that only the `{dialect}` dialect's own code can read");
                    entry.error(message).with_help("have the file printed with `--mlir-print-op-generic`")
                })?);
            }
        }
        if encodings.len() != count {
            return Err(sizes.error(format_args!(
                "expected {count} types and attributes, not {}",
                encodings.len()
            )));
        }
        starts.push(input.offset() as u32);
        input.finish("the types and attributes").map(|()| Self {
            section,
            starts,
            encodings,
        })
    }

    #[inline]
    fn get(&self, index: usize) -> (Encoding, Cursor<'a>) {
        (
            self.encodings[index],
            self.section
                .between(self.starts[index] as usize, self.starts[index + 1] as usize),
        )
    }

    /// Whether the entry starts with the one-byte code of a point in a file.
    #[inline]
    fn is_point(&self, index: usize) -> bool {
        let (encoding, entry) = self.get(index);
        encoding == Encoding::Builtin
            && entry.rest().first() == Some(&(AttrCode::FilePoint.number() << 1 | 1))
    }
}

/// The types and attributes of a file.
pub(super) struct Data<'a> {
    context: &'a Context,
    entries: Entries<'a>,
    /// Points in files are left as `None`. Nearly every op has its own, which is read with the op.
    attrs: Vec<Option<Attr>>,
    types: Vec<Type>,
}

impl<'a> Data<'a> {
    pub(super) fn read(
        sections: &Sections<'a>,
        tables: &Tables<'a>,
        resource_keys: &[Text],
        distinct: &FxHashMap<u64, u64>,
        builder: &mut Builder<'_>,
    ) -> Read<Self> {
        let mut sizes = sections.entry_sizes;
        let attr_count = sizes.count()?;
        let type_count = sizes.count()?;
        let entries = Entries::read(sizes, attr_count + type_count, sections.entries, tables)?;
        let attrs = vec![None; attr_count];
        let types = vec![None; type_count];
        let mut decoder = Decoder {
            builder,
            tables,
            resource_keys,
            distinct,
            entries: &entries,
            attrs,
            types,
        };
        let types: Vec<_> = (0..type_count)
            .map(|index| decoder.type_entry(index))
            .collect::<Read<_>>()?;
        for index in (0..attr_count).filter(|&index| !entries.is_point(index)) {
            decoder.attr_entry(index)?;
        }
        let attrs = decoder.attrs;
        for index in
            (0..attr_count + type_count).filter(|&index| entries.encodings[index] == Encoding::Text)
        {
            let node = attrs.get(index).map_or_else(
                || Some(types[index - attr_count].into()),
                |attr| attr.map(Node::Attr),
            );
            let checked = node.map_or(Ok(()), |node| builder.check_bodies(node));
            checked.map_err(|mistake| entries.get(index).1.error(mistake))?;
        }
        Ok(Self {
            context: tables.context,
            attrs,
            entries,
            types,
        })
    }

    /// The type at `index`, which was read at `place`.
    #[inline]
    pub(super) fn type_at(&self, index: u64, place: &Cursor<'_>) -> Read<Type> {
        place
            .within(index, self.types.len(), "type")
            .map(|index| self.types[index])
    }

    pub(super) fn attr_at(&self, index: u64, place: &Cursor<'_>) -> Read<Attr> {
        let index = place.within(index, self.attrs.len(), "attribute")?;
        self.attrs[index].map_or_else(
            || self.point(index).map(|point| point.to_attr(self.context)),
            Ok,
        )
    }

    #[inline]
    pub(super) fn attr(&self, input: &mut Cursor<'_>) -> Read<Attr> {
        let start = *input;
        self.attr_at(input.number()?, &start)
    }

    #[inline]
    pub(super) fn location(&self, input: &mut Cursor<'_>) -> Read<Location> {
        let start = *input;
        let index = input.index(self.attrs.len(), "attribute")?;
        match self.attrs[index] {
            Some(attr) => Location::from_attr(self.context, attr)
                .ok_or_else(|| start.error("expected a location")),
            None => self.point(index),
        }
    }

    #[inline]
    fn point(&self, index: usize) -> Read<Location> {
        let (_, mut input) = self.entries.get(index);
        input.byte()?;
        let start = input;
        let file = input
            .pick(&self.attrs, "attribute")?
            .and_then(|file| file.as_text(self.context));
        let file = file.ok_or_else(|| start.error("expected a string"))?;
        let point = Location::point(file, input.small_number()?, input.small_number()?);
        input.finish("an attribute").map(|()| point)
    }
}

/// Reads each entry when another first refers to it.
pub(super) struct Decoder<'d, 'b> {
    pub(super) builder: &'d mut Builder<'b>,
    pub(super) tables: &'d Tables<'d>,
    pub(super) resource_keys: &'d [Text],
    pub(super) distinct: &'d FxHashMap<u64, u64>,
    entries: &'d Entries<'d>,
    attrs: Vec<Option<Attr>>,
    /// An identified type is here before its parameters are read, because they may refer to it.
    pub(super) types: Vec<Option<Type>>,
}

impl<'d> Decoder<'d, '_> {
    pub(super) fn ty(&mut self, input: &mut Cursor<'_>) -> Read<Type> {
        self.type_entry(input.index(self.types.len(), "type")?)
    }

    pub(super) fn attr(&mut self, input: &mut Cursor<'_>) -> Read<Attr> {
        self.attr_entry(input.index(self.attrs.len(), "attribute")?)
    }

    /// What `view` sees in the next attribute, which must be `wanted`.
    pub(super) fn attr_as<T>(
        &mut self,
        input: &mut Cursor<'_>,
        wanted: &str,
        view: impl FnOnce(Attr, &Context) -> Option<T>,
    ) -> Read<T> {
        let start = *input;
        view(self.attr(input)?, self.builder.context)
            .ok_or_else(|| start.error(format_args!("expected {wanted}")))
    }

    fn type_entry(&mut self, index: usize) -> Read<Type> {
        if let Some(ty) = self.types[index] {
            return Ok(ty);
        }
        let ty = self.entry(
            self.attrs.len() + index,
            |decoder, encoding, input| match encoding {
                Encoding::Text => spelled(input, |text| decoder.builder.parse_type(text)),
                Encoding::Builtin => decoder.builtin_type(input),
                Encoding::Shared => decoder.shared_type(input, index),
            },
        )?;
        Ok(*self.types[index].insert(ty))
    }

    fn attr_entry(&mut self, index: usize) -> Read<Attr> {
        if let Some(attr) = self.attrs[index] {
            return Ok(attr);
        }
        let attr = self.entry(index, |decoder, encoding, input| match encoding {
            Encoding::Text => spelled(input, |text| decoder.builder.parse_attr(text)),
            Encoding::Builtin => decoder.builtin_attr(input, index),
            Encoding::Shared => decoder.shared_attr(input),
        })?;
        Ok(*self.attrs[index].insert(attr))
    }

    fn entry<T>(
        &mut self,
        index: usize,
        read: impl FnOnce(&mut Self, Encoding, &mut Cursor<'d>) -> Read<T>,
    ) -> Read<T> {
        let (encoding, mut input) = self.entries.get(index);
        self.builder
            .enter()
            .map_err(|mistake| input.error(mistake))?;
        let value = with_stack(|| read(self, encoding, &mut input))?;
        self.builder.leave();
        input.finish("a type or attribute").map(|()| value)
    }
}

fn spelled<T>(input: &mut Cursor<'_>, parse: impl FnOnce(&str) -> Checked<T>) -> Read<T> {
    let entry = input.part(input.rest().len() as u64)?;
    let text = std::str::from_utf8(without_null(entry)?)
        .map_err(|_| entry.error("this text is not UTF-8"))?;
    parse(text).map_err(|mistake| entry.error(mistake))
}
