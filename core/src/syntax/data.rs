//! What follows the name of a dialect's type or attribute.

use super::{Parsed, Parser, Span};
use crate::definition::{DataDef, EnumDef};
use crate::print::Printer;
use crate::{Attr, AttrKind, Elements, Param, Type};

/// Reads and checks what follows the name of a type of `def`, which stands at `name`.
pub fn parse_dialect_type(parser: &mut dyn Parser<'_>, def: &DataDef, name: Span) -> Parsed<Type> {
    if let Some(syntax) = def.identified_syntax {
        return (syntax.parse)(parser);
    }
    let params = checked_params(parser, def, name)?;
    Ok(Type::dialect(parser.context(), def, params))
}

/// Reads and checks what follows the name of an attribute of `def`, which stands at `name`.
pub fn parse_dialect_attr(parser: &mut dyn Parser<'_>, def: &DataDef, name: Span) -> Parsed<Attr> {
    let params = checked_params(parser, def, name)?;
    Ok(Attr::dialect(parser.context(), def, params))
}

/// Reads `<Case>`.
pub fn parse_enum_attr(parser: &mut dyn Parser<'_>, def: &'static EnumDef) -> Parsed<Attr> {
    parser.expect("<")?;
    let value = parser.enumerant(def)?;
    parser.expect(">")?;
    Ok(Attr::enumerant(parser.context(), def, value))
}

/// Reads `[1, 2]` as an `array<element: 1, 2>`.
pub fn parse_dense_array(parser: &mut dyn Parser<'_>, element: Type) -> Parsed<Attr> {
    let context = parser.context();
    let start = parser.next_span();
    let mut numbers = Vec::new();
    parser.list("[", "]", &mut |parser| {
        let start = parser.next_span();
        let number = parser.attribute_of_type(element)?;
        match number.as_bits(context) {
            Some(bits) if number.ty(context) == Some(element) => numbers.push(bits.clone()),
            _ => {
                return Err(
                    parser.error(start, format!("expected an `{}`", element.display(context)))
                );
            }
        }
        Ok(())
    })?;
    match Elements::new(context, element, numbers) {
        Some(elements) => Ok(Attr::new(context, AttrKind::DenseArray(elements))),
        None => Err(parser.error(start, "an array can only hold numbers".into())),
    }
}

fn checked_params(parser: &mut dyn Parser<'_>, def: &DataDef, name: Span) -> Parsed<Vec<Param>> {
    let params = match def.syntax {
        Some(syntax) => (syntax.parse)(parser)?,
        None => def.parse_params(parser)?,
    };
    def.check(parser.context(), &params)
        .map_err(|mistake| parser.error(parser.span_from(name), mistake))?;
    Ok(params)
}

pub(crate) fn print_params(printer: &mut Printer<'_>, def: &DataDef, params: &[Param]) {
    match def.syntax {
        Some(syntax) => (syntax.print)(printer, params),
        None => def.print_params(printer, params),
    }
}
