//! The text of a struct: `<identity, (name: type [offset, Decoration=value], ...), Decoration>`.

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
        entries.push(parse_decoration(parser)?);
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
            entries.push(match parser.peek() {
                Token::Number if entries.is_empty() => {
                    NamedAttr::new(context, OFFSET, word_attr(context, parser.unsigned()?))
                }
                _ => parse_decoration(parser)?,
            });
            Ok(())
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
    // A number is written without its type here, and a built-in may be written as its number.
    let word = value
        .as_int(context)
        .and_then(|number| u32::try_from(number).ok());
    let value = match word.map(|word| (word, BuiltIn::DEF.name_of(word))) {
        Some((_, Some(name))) if decoration == Decoration::BuiltIn => Attr::string(context, name),
        Some((word, _))
            if attributes::takes_one_number(decoration) || decoration == Decoration::BuiltIn =>
        {
            word_attr(context, word)
        }
        _ => value,
    };
    Ok(NamedAttr::new(context, decoration_key(decoration), value))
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
    let member_names = |member: Member| {
        member
            .decorations
            .get(context, NAME)
            .and_then(|attr| names::explicit(context, attr))
    };
    let has_offsets = structure.members().all(|member| offset(member).is_some());
    let is_listed = printer.is_defining_alias()
        && structure
            .members()
            .any(|member| member_names(member).is_some());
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
        for name in member_names(member).unwrap_or_default() {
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
    let built_in = value
        .as_str(context)
        .filter(|_| decoration == Decoration::BuiltIn);
    let number = built_in.and_then(|name| BuiltIn::DEF.value_of(name));
    let number = number
        .or_else(|| attr_word(context, value).filter(|_| attributes::takes_one_number(decoration)));
    printer.enumerant(Decoration::DEF, decoration.0);
    match number {
        Some(number) => printer.text("=").integer(number),
        None if value == Attr::UNIT => printer,
        None => printer.text("=").attr(value),
    }
}
