//! What follows the name of a dialect's type or attribute.

use super::{Parsed, Parser, Span};
use crate::definition::{DataDef, EnumDef, ParamKind};
use crate::print::Printer;
use crate::{Attr, Param, Type};

/// Reads and checks what follows the name of a type of `def`, which stands at `name`.
pub fn parse_dialect_type(parser: &mut dyn Parser<'_>, def: &'static DataDef, name: Span) -> Parsed<Type> {
    match def.identified_syntax {
        Some((parse, _)) => parse(parser),
        None => Ok(Type::dialect(parser.context(), def, checked_params(parser, def, name)?)),
    }
}

/// Reads and checks what follows the name of an attribute of `def`, which stands at `name`.
pub fn parse_dialect_attr(parser: &mut dyn Parser<'_>, def: &'static DataDef, name: Span) -> Parsed<Attr> {
    Ok(Attr::dialect(parser.context(), def, checked_params(parser, def, name)?))
}

/// Reads `<Case>`.
pub fn parse_enum_attr(parser: &mut dyn Parser<'_>, def: &'static EnumDef) -> Parsed<Attr> {
    parser.expect("<")?;
    let value = parser.enumerant(def)?;
    parser.expect(">")?;
    Ok(Attr::enumerant(parser.context(), def, value))
}

fn checked_params(parser: &mut dyn Parser<'_>, def: &DataDef, name: Span) -> Parsed<Vec<Param>> {
    let params = match def.syntax {
        Some((parse, _)) => parse(parser)?,
        None => parse_params(parser, def)?,
    };
    def.check(parser.context(), &params).map_err(|mistake| parser.error(parser.span_from(name), mistake))?;
    Ok(params)
}

fn parse_params(parser: &mut dyn Parser<'_>, def: &DataDef) -> Parsed<Vec<Param>> {
    let defs = def.param_defs();
    let mut params = vec![Param::Absent; defs.len()];
    if defs.is_empty() || defs.iter().all(|param| param.is_optional()) && !parser.at("<") {
        return Ok(params);
    }
    let mut required = (0..defs.len()).filter(|&index| !defs[index].is_optional());
    let start = parser.next_span();
    parser.list("<", ">", &mut |parser| {
        let index = match required.next() {
            Some(index) => index,
            None => {
                let named =
                    (0..defs.len()).find(|&index| params[index] == Param::Absent && parser.eat(defs[index].name()));
                let index = named.ok_or_else(|| parser.expected("no more parameters"))?;
                parser.expect("=").map(|()| index)?
            }
        };
        parse_param(parser, defs[index].kind()).map(|param| params[index] = param)
    })?;
    match required.next() {
        Some(missing) => {
            Err(parser.error(parser.span_from(start), format!("`{}` needs its `{}`", def.name(), defs[missing].name())))
        }
        None => Ok(params),
    }
}

fn parse_param(parser: &mut dyn Parser<'_>, kind: ParamKind) -> Parsed<Param> {
    Ok(match kind {
        ParamKind::Int => {
            let start = parser.next_span();
            let value = i64::try_from(parser.integer()?);
            Param::Int(
                value
                    .map_err(|_| parser.error(parser.span_from(start), "this number does not fit in 64 bits".into()))?,
            )
        }
        ParamKind::Enum(def) => Param::Enum(parser.enumerant(def)?),
        ParamKind::Text => Param::Text(parser.string()?),
        ParamKind::Type => Param::Type(parser.ty()?),
        ParamKind::Attr => Param::Attr(parser.attribute()?),
        ParamKind::List(kind) => {
            let mut items = Vec::new();
            parser.list("[", "]", &mut |parser| parse_param(parser, *kind).map(|item| items.push(item)))?;
            Param::List(items.into())
        }
    })
}

pub(crate) fn print_params(printer: &mut Printer<'_>, def: &DataDef, params: &[Param]) {
    if let Some((_, print)) = def.syntax {
        return print(printer, params);
    }
    let given = def.param_defs().iter().zip(params).filter(|(_, param)| **param != Param::Absent);
    if given.clone().next().is_none() {
        return;
    }
    let in_order =
        given.clone().filter(|(def, _)| !def.is_optional()).chain(given.filter(|(def, _)| def.is_optional()));
    printer.text("<").list(in_order, |printer, (def, param)| {
        if def.is_optional() {
            printer.text(def.name()).text(" = ");
        }
        print_param(printer, def.kind(), param)
    });
    printer.text(">");
}

fn print_param<'p, 'a>(printer: &'p mut Printer<'a>, kind: ParamKind, param: &Param) -> &'p mut Printer<'a> {
    match (kind, param) {
        (ParamKind::Enum(def), Param::Enum(value)) => printer.enumerant(def, *value),
        (ParamKind::List(kind), Param::List(items)) => {
            printer.text("[").list(items, |printer, item| print_param(printer, *kind, item)).text("]")
        }
        (_, Param::Int(value)) => printer.integer(*value),
        (_, Param::Text(text)) => printer.string(*text),
        (_, Param::Type(ty)) => printer.ty(*ty),
        (_, Param::Attr(attr)) => printer.attr(*attr),
        (_, Param::Absent | Param::Enum(_) | Param::List(_)) => printer.text("<invalid>"),
    }
}
