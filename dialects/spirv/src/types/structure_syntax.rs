//! The text of a struct: `<identity, (name: type [offset, Decoration=value], ...), Decoration>`.
//!
//! Decorations that this would not bring back as they are stand in their dictionary: `f32 [{offset = 0 : i64}]`.

use super::structure::{Member, STRUCT, Struct};
use crate::attributes::{self, NAME, decoration_key, decoration_named};
use crate::grammar::{BuiltIn, Decoration};
use crate::names;
use crate::word::{attr_word, word_attr};
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser, Token, is_bare_identifier};
use koine_ir::{Attr, Context, FloatKind, NamedAttr, Text, Type};

const OFFSET: &str = "offset";

pub(super) fn parse(parser: &mut dyn Parser<'_>) -> Parsed<Type> {
    let context = parser.context();
    parser.expect("<")?;
    let start = parser.next_span();
    let identity = if parser.at("(") {
        None
    } else {
        Some(parse_name(parser)?)
    };
    if let Some(identity) = identity {
        if parser.eat(">") {
            return Ok(Type::identified(context, &STRUCT, identity));
        }
        parser.expect(",")?;
    }
    let mut members = Vec::new();
    parser.list("(", ")", &mut |parser| {
        members.push(parse_member(parser)?);
        Ok(())
    })?;
    let mut entries = Vec::new();
    while parser.eat(",") {
        parse_decorations(parser, &mut entries)?;
    }
    parser.expect(">")?;
    let decorations = attributes::gather(context, entries);
    STRUCT
        .check(context, &Struct::params(&members, decorations))
        .map_err(|mistake| parser.error(parser.span_from(start), mistake))?;
    Struct::build(context, identity, &members, decorations).ok_or_else(|| {
        let name = identity.map_or("", |identity| identity.as_str(context));
        parser.error(start, format!("another struct is already called `{name}`"))
    })
}

fn parse_name(parser: &mut dyn Parser<'_>) -> Parsed<Text> {
    if parser.peek() == Token::String {
        parser.string()
    } else {
        Ok(Text::new(parser.context(), parser.keyword()?))
    }
}

fn parse_member(parser: &mut dyn Parser<'_>) -> Parsed<Member> {
    let context = parser.context();
    let mut names = Vec::new();
    let mut entries = Vec::new();
    while matches!(parser.peek(), Token::Keyword | Token::String) && !parser.at_type() {
        names.push(parse_name(parser)?);
        parser.expect(":")?;
    }
    let ty = parser.ty()?;
    if parser.at("[") {
        parser.list("[", "]", &mut |parser| {
            if parser.peek() == Token::Number && entries.is_empty() {
                let offset = word_attr(context, parser.unsigned()?);
                entries.push(NamedAttr::new(context, OFFSET, offset));
                return Ok(());
            }
            parse_decorations(parser, &mut entries)
        })?;
    }
    if !names.is_empty() {
        entries.push(NamedAttr::new(
            context,
            NAME,
            names::to_attr(context, &names),
        ));
    }
    Ok(Member {
        ty,
        decorations: attributes::gather(context, entries),
    })
}

/// Adds one decoration to `entries`, or all those of a dictionary.
fn parse_decorations(parser: &mut dyn Parser<'_>, entries: &mut Vec<NamedAttr>) -> Parsed<()> {
    if parser.at("{") {
        let dictionary = parser.attribute()?;
        entries.extend_from_slice(dictionary.as_dictionary(parser.context()).unwrap_or(&[]));
    } else {
        entries.push(parse_decoration(parser)?);
    }
    Ok(())
}

fn parse_decoration(parser: &mut dyn Parser<'_>) -> Parsed<NamedAttr> {
    let context = parser.context();
    if parser.eat(NAME) {
        parser.expect("=")?;
        return Ok(NamedAttr::new(context, NAME, parser.attribute()?));
    }
    let decoration = Decoration(parser.enumerant(Decoration::DEF)?);
    let value = if parser.eat("=") {
        parser.attribute()?
    } else {
        Attr::UNIT
    };
    let value = value_as_read(context, decoration, value);
    Ok(NamedAttr::new(context, decoration_key(decoration), value))
}

/// A number is written without its type here, and a built-in may be written as its number.
fn value_as_read(context: &Context, decoration: Decoration, value: Attr) -> Attr {
    let word = value
        .as_int(context)
        .and_then(|number| u32::try_from(number).ok());
    match word.map(|word| (word, BuiltIn::DEF.name_of(word))) {
        Some((_, Some(name))) if decoration == Decoration::BuiltIn => Attr::string(context, name),
        Some((word, _))
            if attributes::takes_one_number(decoration) || decoration == Decoration::BuiltIn =>
        {
            word_attr(context, word)
        }
        _ => value,
    }
}

/// Whether the entries of `dictionary` come back as they are from being written one by one.
fn can_be_listed(context: &Context, dictionary: Attr) -> bool {
    let entries = dictionary.as_dictionary(context).unwrap_or(&[]);
    entries.iter().all(|&entry| comes_back(context, entry))
}

fn comes_back(context: &Context, entry: NamedAttr) -> bool {
    let Some(decoration) = decoration_named(entry.name.as_str(context)) else {
        return true;
    };
    let key = decoration_key(decoration);
    let values = attributes::repetitions(context, entry.value);
    if values == [entry.value] {
        return entry.name.as_str(context) == key
            && value_as_read(context, decoration, entry.value) == entry.value;
    }
    let mut read = Vec::new();
    for value in values {
        read.push(NamedAttr::new(
            context,
            key,
            value_as_read(context, decoration, value),
        ));
    }
    attributes::gather(context, read) == Attr::dictionary(context, [entry])
}

/// The names that stand before a member, if they come back as they are from there.
fn names_of(context: &Context, member: Member) -> Option<Vec<Text>> {
    let attr = member.decorations.get(context, NAME)?;
    let names = names::explicit(context, attr)?;
    if names.is_empty() || names::to_attr(context, &names) != attr {
        return None;
    }
    Some(names)
}

/// Whether the decorations and names of `member` need no dictionary.
fn is_plain(context: &Context, member: Member) -> bool {
    let has_names = member.decorations.get(context, NAME).is_some();
    can_be_listed(context, member.decorations)
        && (!has_names || names_of(context, member).is_some())
}

pub(super) fn print(printer: &mut Printer<'_>, ty: Type) {
    let context = printer.context();
    printer
        .text("<")
        .optional(ty.identity(context), Printer::keyword_or_string);
    if !printer.is_open(ty)
        && let Some(structure) = Struct::of(context, ty)
    {
        if structure.identity.is_some() {
            printer.inside(ty, |printer| print_body(printer.text(", "), structure));
        } else {
            print_body(printer, structure);
        }
    }
    printer.text(">");
}

fn print_body<'p, 'a>(printer: &'p mut Printer<'a>, structure: Struct<'_>) -> &'p mut Printer<'a> {
    let context = printer.context();
    let offset = |member: Member| attr_word(context, member.decorations.get(context, OFFSET)?);
    let has_offsets = structure.members().all(|member| offset(member).is_some());
    let is_listed = printer.is_defining_alias()
        && structure
            .members()
            .any(|member| names_of(context, member).is_some());
    printer.text("(");
    for (index, member) in structure.members().enumerate() {
        if index != 0 {
            printer.text(",");
        }
        if is_listed {
            printer.text("\n  ");
        } else if index != 0 {
            printer.text(" ");
        }
        if !is_plain(context, member) {
            printer
                .ty(member.ty)
                .text(" [")
                .attr(member.decorations)
                .text("]");
            continue;
        }
        for name in names_of(context, member).unwrap_or_default() {
            if reads_as_name(name.as_str(context)) {
                printer.keyword_or_string(name);
            } else {
                printer.string(name);
            }
            printer.text(": ");
        }
        printer.ty(member.ty);
        let offset = offset(member).filter(|_| has_offsets);
        let mut decorations = in_order(context, member.decorations);
        decorations.retain(|&(decoration, _)| !has_offsets || decoration != Decoration::Offset);
        if offset.is_some() || !decorations.is_empty() {
            printer.text(" [").optional(offset, Printer::integer);
            if offset.is_some() && !decorations.is_empty() {
                printer.text(", ");
            }
            printer.list(decorations, print_decoration).text("]");
        }
    }
    printer.text(if is_listed { "\n)" } else { ")" });
    if !can_be_listed(context, structure.decorations) {
        return printer.text(", ").attr(structure.decorations);
    }
    for decoration in in_order(context, structure.decorations) {
        print_decoration(printer.text(", "), decoration);
    }
    printer.optional(
        structure.decorations.get(context, NAME),
        |printer, names| printer.text(", ").text(NAME).text("=").attr(names),
    )
}

/// Whether a member's name can go without quotes: it must not look like the start of a type.
fn reads_as_name(name: &str) -> bool {
    let width = name
        .strip_prefix(['s', 'u'])
        .unwrap_or(name)
        .strip_prefix('i');
    let is_integer = width.is_some_and(|width| width.starts_with(|c: char| c.is_ascii_digit()));
    let is_keyword = matches!(
        name,
        "index" | "none" | "vector" | "tensor" | "memref" | "complex" | "tuple"
    );
    is_bare_identifier(name) && !is_integer && !is_keyword && FloatKind::named(name).is_none()
}

/// The decorations in a dictionary, by number, with each repetition on its own.
fn in_order(context: &Context, dictionary: Attr) -> Vec<(Decoration, Attr)> {
    let mut each = Vec::new();
    for entry in dictionary.as_dictionary(context).unwrap_or(&[]) {
        if let Some(decoration) = decoration_named(entry.name.as_str(context)) {
            for value in attributes::repetitions(context, entry.value) {
                each.push((decoration, value));
            }
        }
    }
    each.sort_by_key(|(decoration, _)| decoration.0);
    each
}

fn print_decoration<'p, 'a>(
    printer: &'p mut Printer<'a>,
    (decoration, value): (Decoration, Attr),
) -> &'p mut Printer<'a> {
    let context = printer.context();
    printer.enumerant(Decoration::DEF, decoration.0);
    match bare_number(context, decoration, value) {
        Some(number) => printer.text("=").integer(number),
        None if value == Attr::UNIT => printer,
        None => printer.text("=").attr(value),
    }
}

/// The number without a type that is read as `value`, if there is one. A second name of a built-in has none.
fn bare_number(context: &Context, decoration: Decoration, value: Attr) -> Option<u32> {
    if decoration == Decoration::BuiltIn {
        let number = BuiltIn::DEF.value_of(value.as_str(context)?)?;
        let name = BuiltIn::DEF.name_of(number)?;
        if Attr::string(context, name) != value {
            return None;
        }
        return Some(number);
    }
    attr_word(context, value).filter(|_| attributes::takes_one_number(decoration))
}
