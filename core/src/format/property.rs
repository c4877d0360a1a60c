//! The text of one property, in each style that a format can give it.

use super::PropertyStyle;
use crate::Attr;
use crate::definition::{Bare, PropertyDef, SYMBOL_NAME};
use crate::print::Printer;
use crate::syntax::{self, OpParser, Parsed, Token};

/// Whether the next token can start the property.
pub(super) fn is_next<'c>(
    parser: &mut impl OpParser<'c>,
    property: &PropertyDef,
    style: PropertyStyle,
) -> bool {
    match (style, property.constraint.bare) {
        (PropertyStyle::Flag, _) => true,
        (PropertyStyle::Keyword(def), _) => parser.at_enumerant(def),
        (PropertyStyle::Quoted(_), _) => parser.peek() == Token::String,
        (PropertyStyle::Symbol, _) => parser.peek() == Token::Symbol,
        (PropertyStyle::Bare, Bare::EnumName(_) | Bare::AttrName(_)) => {
            parser.at("<") || parser.peek() == Token::AttrName
        }
        (PropertyStyle::Bare, Bare::Type(_)) => parser.peek() == Token::Number,
        (PropertyStyle::Bare, Bare::String) => {
            matches!(parser.peek(), Token::String | Token::AttrName)
        }
        (PropertyStyle::Bare, Bare::DenseArray(_)) => parser.at("["),
        (PropertyStyle::Qualified, _) | (PropertyStyle::Bare, Bare::Nothing | Bare::Everything) => {
            matches!(
                parser.peek(),
                Token::Number | Token::String | Token::Symbol | Token::AttrName
            ) || parser.at("[")
        }
    }
}

pub(super) fn read<'c>(
    parser: &mut impl OpParser<'c>,
    property: &PropertyDef,
    style: PropertyStyle,
) -> Parsed<Attr> {
    let context = parser.context();
    let start = parser.next_span();
    Ok(match (style, property.constraint.bare) {
        (PropertyStyle::Flag, _) => Attr::UNIT,
        (PropertyStyle::Keyword(def) | PropertyStyle::Quoted(def), _) => {
            Attr::enumerant(context, def, parser.enumerant(def)?)
        }
        (PropertyStyle::Symbol, _) if property.name == SYMBOL_NAME => {
            Attr::text(context, parser.symbol_definition()?)
        }
        (PropertyStyle::Symbol, _) => Attr::text(context, parser.symbol()?),
        (PropertyStyle::Bare, Bare::Type(ty)) => parser.attribute_of_type(ty)?,
        (PropertyStyle::Bare, Bare::EnumName(def)) if parser.peek() != Token::AttrName => {
            syntax::parse_enum_attr(parser, def)?
        }
        (PropertyStyle::Bare, Bare::AttrName(def)) if parser.peek() != Token::AttrName => {
            syntax::parse_dialect_attr(parser, def, start)?
        }
        (PropertyStyle::Bare, Bare::DenseArray(element)) if parser.at("[") => {
            syntax::parse_dense_array(parser, element)?
        }
        (PropertyStyle::Bare | PropertyStyle::Qualified, _) => parser.attribute()?,
    })
}

pub(super) fn print<'p, 'a>(
    printer: &'p mut Printer<'a>,
    value: Attr,
    bare: Bare,
    style: PropertyStyle,
) -> &'p mut Printer<'a> {
    let context = printer.context();
    match (style, bare) {
        (PropertyStyle::Flag, _) => printer,
        (PropertyStyle::Keyword(def), _) => printer
            .optional(value.as_enum(context, def), |printer, value| {
                printer.enumerant(def, value)
            }),
        (PropertyStyle::Quoted(def), _) => printer
            .optional(value.as_enum(context, def), |printer, value| {
                printer.quoted_enumerant(def, value)
            }),
        (PropertyStyle::Symbol, _) => printer.optional(value.as_text(context), Printer::symbol),
        (PropertyStyle::Bare, Bare::Type(_)) => printer.attr_without_type(value),
        (PropertyStyle::Bare, Bare::EnumName(_) | Bare::AttrName(_) | Bare::DenseArray(_)) => {
            printer.attr_without_name(value)
        }
        (PropertyStyle::Qualified, _)
        | (PropertyStyle::Bare, Bare::Nothing | Bare::String | Bare::Everything) => {
            printer.attr(value)
        }
    }
}
