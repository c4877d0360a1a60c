//! One parameter, and `name = value`.

use crate::Param;
use crate::definition::{ParamDef, ParamKind};
use crate::print::Printer;
use crate::syntax::{Parsed, Parser};

pub(super) fn parse(parser: &mut dyn Parser<'_>, def: &ParamDef, kind: ParamKind) -> Parsed<Param> {
    Ok(match kind {
        ParamKind::Int => {
            let start = parser.next_span();
            let value = parser.integer()?;
            integer(parser, start, value)?
        }
        ParamKind::Enum(def) => Param::Enum(parser.enumerant(def)?),
        ParamKind::Text => Param::Text(parser.string()?),
        ParamKind::Type => Param::Type(parser.ty()?),
        ParamKind::Attr => Param::Attr(match def.number {
            Some(ty) => parser.attribute_of_type(ty)?,
            None => parser.attribute()?,
        }),
        ParamKind::List(kind) => {
            let mut items = Vec::new();
            parser.list("[", "]", &mut |parser| {
                items.push(parse(parser, def, *kind)?);
                Ok(())
            })?;
            Param::List(items.into())
        }
    })
}

/// The parameter for `value`, which has been read from `start` on.
pub(super) fn integer(
    parser: &mut dyn Parser<'_>,
    start: crate::syntax::Span,
    value: i128,
) -> Parsed<Param> {
    let Ok(value) = i64::try_from(value) else {
        let message = "this number does not fit in 64 bits";
        return Err(parser.error(parser.span_from(start), message.into()));
    };
    Ok(Param::Int(value))
}

pub(super) fn print<'p, 'a>(
    printer: &'p mut Printer<'a>,
    def: &ParamDef,
    kind: ParamKind,
    param: &Param,
) -> &'p mut Printer<'a> {
    match (kind, param) {
        (ParamKind::Enum(def), Param::Enum(value)) => printer.enumerant(def, *value),
        (ParamKind::List(kind), Param::List(items)) => printer
            .text("[")
            .list(items, |printer, item| print(printer, def, *kind, item))
            .text("]"),
        (_, Param::Int(value)) => printer.integer(*value),
        (_, Param::Text(text)) => printer.string(*text),
        (_, Param::Type(ty)) => printer.ty(*ty),
        (_, Param::Attr(attr)) if def.number.is_some() => printer.attr_without_type(*attr),
        (_, Param::Attr(attr)) => printer.attr(*attr),
        (_, Param::Absent | Param::Enum(_) | Param::List(_)) => printer.text("<invalid>"),
    }
}

/// Reads `name = value` for one of the parameters at `choices` that is still absent, if such a name is next.
pub(super) fn parse_named(
    parser: &mut dyn Parser<'_>,
    defs: &[ParamDef],
    choices: impl IntoIterator<Item = usize>,
    params: &mut [Param],
) -> Parsed<bool> {
    for index in choices {
        if params[index] == Param::Absent && parser.eat(defs[index].name()) {
            parser.expect("=")?;
            params[index] = parse(parser, &defs[index], defs[index].kind())?;
            return Ok(true);
        }
    }
    Ok(false)
}

pub(super) fn print_named<'p, 'a>(
    printer: &'p mut Printer<'a>,
    def: &ParamDef,
    param: &Param,
) -> &'p mut Printer<'a> {
    print(printer.text(def.name()).text(" = "), def, def.kind(), param)
}
