//! Structs.
//!
//! Every offset, the size and the alignment are stored. Those that are natural are not printed.

use super::layout::{data_size, least_align, round_up};
use super::{Layout, count};
use crate::attributes::Io;
use koine_ir::definition::{DataDef, ParamDef, ParamKind};
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser, Token};
use koine_ir::{Attr, Context, Param, Text, Type};

pub(super) static STRUCT: DataDef = DataDef::new("core.struct", "a struct")
    .documented(
        "A struct, as in `!core.struct<Light (color: vector<3xf32>, range: f32 at 32), size = 64, align = 16, block>`. \
         An offset, size or alignment that is left out is the natural one. A member may end in a `#core.io`.",
    )
    .params(&[
        ParamDef::new("name", ParamKind::Text),
        ParamDef::new("member_names", ParamKind::List(&ParamKind::Text)),
        ParamDef::new("member_types", ParamKind::List(&ParamKind::Type)),
        ParamDef::new("member_offsets", ParamKind::List(&ParamKind::Int)),
        ParamDef::new("member_io", ParamKind::List(&ParamKind::Attr)),
        ParamDef::new("size", ParamKind::Int),
        ParamDef::new("align", ParamKind::Int),
        ParamDef::new("block", ParamKind::Int),
    ])
    .syntax(parse, print)
    .alias(|context, ty| Struct::of(context, ty).map_or("", |found| found.name().as_str(context)).into())
    .verify(verify);

/// One member of a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// The name. It need not be unique.
    pub name: Text,
    /// The type.
    pub ty: Type,
    /// The bytes before it.
    pub offset: u32,
    /// What it is as an input or output of an entry point.
    pub io: Option<Io>,
}

/// A struct type. Two are the same type if all that is here is equal, the name included.
#[derive(Clone, Copy, Debug)]
pub struct Struct<'c> {
    context: &'c Context,
    name: Text,
    columns: [&'c [Param]; 4],
    layout: Layout,
    is_block: bool,
}

impl<'c> Struct<'c> {
    /// The struct that `ty` is, if it is one.
    pub fn of(context: &'c Context, ty: Type) -> Option<Self> {
        Self::from_params(context, ty.params_of(context, &STRUCT)?)
    }

    pub(super) fn from_params(context: &'c Context, params: &'c [Param]) -> Option<Self> {
        let [name, names, types, offsets, io, size, align, block] = params else {
            return None;
        };
        let is_block = match count(block)? {
            0 => false,
            1 => true,
            _ => return None,
        };
        Some(Self {
            context,
            name: name.as_text()?,
            columns: [names, types, offsets, io].map(Param::items),
            layout: Layout {
                size: count(size)?,
                align: count(align)?,
            },
            is_block,
        })
    }

    /// The name.
    pub fn name(self) -> Text {
        self.name
    }

    /// The size and alignment.
    pub fn layout(self) -> Layout {
        self.layout
    }

    /// Whether it is marked as the whole of a buffer, which SPIR-V needs.
    pub fn is_block(self) -> bool {
        self.is_block
    }

    /// The number of members, at least one.
    pub fn member_count(self) -> u32 {
        self.columns[0].len() as u32
    }

    /// Member `index`, in constant time.
    pub fn member(self, index: u32) -> Option<Member> {
        let [name, ty, offset, io] = self.columns.map(|column| column.get(index as usize));
        let io = match io?.as_attr()? {
            Attr::UNIT => None,
            io => Some(Io::of(self.context, io)?),
        };
        Some(Member {
            name: name?.as_text()?,
            ty: ty?.as_type()?,
            offset: count(offset?)?,
            io,
        })
    }

    /// For each member, whether it starts in the padding at the end of an earlier one, as in DirectX's layout.
    pub fn overlaps(self) -> Vec<bool> {
        let mut end = 0;
        let mut overlaps = Vec::new();
        for member in self.members() {
            overlaps.push(member.offset < end);
            let size = Layout::of(self.context, member.ty).size;
            end = end.max(member.offset.saturating_add(size));
        }
        overlaps
    }

    /// The last member, the only one that may run to the end of a buffer.
    pub fn last_member(self) -> Option<Member> {
        self.members().next_back()
    }

    /// The members, in the order of their offsets.
    pub fn members(self) -> impl DoubleEndedIterator<Item = Member> + Clone + use<'c> {
        (0..self.member_count()).filter_map(move |index| self.member(index))
    }
}

/// A struct type under construction. What is not given is natural.
#[derive(Clone, Debug)]
pub struct NewStruct<'c> {
    context: &'c Context,
    name: Text,
    members: Vec<Member>,
    /// Where the members end, and the greatest alignment of any.
    extent: Layout,
    size: Option<u32>,
    align: Option<u32>,
    is_block: bool,
}

impl<'c> NewStruct<'c> {
    /// Starts a struct.
    pub fn new(context: &'c Context, name: Text) -> Self {
        let extent = Layout { size: 0, align: 1 };
        Self {
            context,
            name,
            members: Vec::new(),
            extent,
            size: None,
            align: None,
            is_block: false,
        }
    }

    /// Adds a member at the next natural offset.
    pub fn member(&mut self, name: Text, ty: Type, io: Option<Io>) -> &mut Self {
        self.member_at(name, ty, self.next_offset(ty), io)
    }

    /// Adds a member at `offset`, which is not before the end of the last one's [data](data_size).
    pub fn member_at(&mut self, name: Text, ty: Type, offset: u32, io: Option<Io>) -> &mut Self {
        let layout = Layout::of(self.context, ty);
        self.extent.size = self.extent.size.max(offset.saturating_add(layout.size));
        self.extent.align = self.extent.align.max(layout.align);
        self.members.push(Member {
            name,
            ty,
            offset,
            io,
        });
        self
    }

    /// Sets the size.
    pub fn size(&mut self, size: u32) -> &mut Self {
        self.size = Some(size);
        self
    }

    /// Sets the alignment.
    pub fn align(&mut self, align: u32) -> &mut Self {
        self.align = Some(align);
        self
    }

    /// Says whether it is [a block](Struct::is_block).
    pub fn block(&mut self, is_block: bool) -> &mut Self {
        self.is_block = is_block;
        self
    }

    /// The type. The verifier checks its layout.
    pub fn ty(&self) -> Type {
        Type::dialect(self.context, &STRUCT, self.params())
    }

    fn next_offset(&self, ty: Type) -> u32 {
        round_up(self.extent.size, Layout::of(self.context, ty).align)
    }

    fn params(&self) -> Vec<Param> {
        let column = |cell: &dyn Fn(&Member) -> Param| self.members.iter().map(cell).collect();
        let align = self.align.unwrap_or(self.extent.align);
        let size = self.size.unwrap_or(round_up(self.extent.size, align));
        vec![
            Param::Text(self.name),
            column(&|member| Param::Text(member.name)),
            column(&|member| Param::Type(member.ty)),
            column(&|member| Param::Int(member.offset.into())),
            column(&|member| {
                Param::Attr(member.io.map_or(Attr::UNIT, |io| io.build(self.context)))
            }),
            Param::Int(size.into()),
            Param::Int(align.into()),
            Param::Int(self.is_block.into()),
        ]
    }
}

fn verify(context: &Context, params: &[Param]) -> Result<(), String> {
    const RULE: &str =
        "each member of a struct has a name, a type, an offset, and at most a `#core.io`";
    let found = Struct::from_params(context, params).ok_or(RULE)?;
    let readable = found.members().count();
    if found.columns.iter().any(|column| column.len() != readable) {
        return Err(RULE.into());
    }
    let mut end = 0;
    let mut data_end = 0;
    for Member {
        name, ty, offset, ..
    } in found.members()
    {
        let name = name.as_str(context);
        let align = least_align(context, ty);
        if u64::from(offset) < data_end || !offset.is_multiple_of(align) {
            return Err(format!(
                "the offset of `{name}` must be at least {data_end} and a multiple of {align}, not {offset}"
            ));
        }
        data_end = u64::from(offset) + data_size(context, ty);
        end = end.max(u64::from(offset) + u64::from(Layout::of(context, ty).size));
    }
    let Layout { size, align } = found.layout;
    if found.member_count() == 0 {
        return Err("a struct needs at least one member".into());
    }
    if !align.is_power_of_two() {
        return Err(format!("the alignment {align} is not a power of two"));
    }
    if size == u32::MAX {
        return Err("a struct must take less than 4 GiB".into());
    }
    if u64::from(size) < end {
        return Err(format!("the size must be at least {end}, not {size}"));
    }
    Ok(())
}

fn parse_name(parser: &mut dyn Parser<'_>) -> Parsed<Text> {
    if parser.peek() == Token::String {
        parser.string()
    } else {
        Ok(Text::new(parser.context(), parser.keyword()?))
    }
}

fn parse(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    parser.expect("<")?;
    let mut new = NewStruct::new(parser.context(), parse_name(parser)?);
    parser.list("(", ")", &mut |parser| {
        let name = parse_name(parser)?;
        parser.expect(":")?;
        let ty = parser.ty()?;
        let offset = if parser.eat("at") {
            parser.unsigned()?
        } else {
            new.next_offset(ty)
        };
        let io = if parser.peek() == Token::AttrName {
            Some(parse_io(parser)?)
        } else {
            None
        };
        new.member_at(name, ty, offset, io);
        Ok(())
    })?;
    while parser.eat(",") {
        if parser.eat("block") {
            new.block(true);
            continue;
        }
        let slot = if parser.eat("size") {
            &mut new.size
        } else {
            parser.expect("align")?;
            &mut new.align
        };
        parser.expect("=")?;
        *slot = Some(parser.unsigned()?);
    }
    parser.expect(">")?;
    Ok(new.params())
}

fn parse_io(parser: &mut dyn Parser<'_>) -> Parsed<Io> {
    let start = parser.next_span();
    let io = Io::of(parser.context(), parser.attribute()?);
    io.ok_or_else(|| parser.error(parser.span_from(start), "expected a `#core.io`".into()))
}

fn print(printer: &mut Printer<'_>, params: &[Param]) {
    let context = printer.context();
    let Some(found) = Struct::from_params(context, params) else {
        return;
    };
    let mut natural = NewStruct::new(context, found.name);
    printer.text("<").keyword_or_string(found.name).text(" (");
    for (position, member) in found.members().enumerate() {
        if position > 0 {
            printer.text(", ");
        }
        printer
            .keyword_or_string(member.name)
            .text(": ")
            .ty(member.ty);
        if member.offset != natural.next_offset(member.ty) {
            printer.text(" at ").integer(member.offset);
        }
        if let Some(io) = member.io {
            printer.text(" ").attr(io.build(context));
        }
        natural.member_at(member.name, member.ty, member.offset, member.io);
    }
    printer.text(")");
    let Layout { size, align } = found.layout;
    if size != round_up(natural.extent.size, align) {
        printer.text(", size = ").integer(size);
    }
    if align != natural.extent.align {
        printer.text(", align = ").integer(align);
    }
    printer.text(if found.is_block { ", block>" } else { ">" });
}
