//! `spirv.Name @symbol (name = operand, ...) : type`
//!
//! The names are the op's properties, in order. One that is a value is stored as `unit`.

use super::catalog::RESULT_TYPE;
use crate::attributes::reference::{parse_reference, print_reference};
use koine_ir::definition::{OpDef, PropertyDef, SYMBOL_NAME};
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed, Span, Token};
use koine_ir::{Attr, NewOp, Op, Values};

fn operand_properties(
    def: Option<&'static OpDef>,
) -> impl Iterator<Item = &'static PropertyDef> + Clone {
    def.into_iter()
        .flat_map(OpDef::property_defs)
        .filter(|property| ![SYMBOL_NAME, RESULT_TYPE].contains(&property.name()))
}

pub(super) fn parse<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = parser.context();
    let symbol = if parser.peek() == Token::Symbol {
        Some(parser.symbol_definition()?)
    } else {
        None
    };
    op.attr(SYMBOL_NAME, symbol.map(|name| Attr::text(context, name)));
    let mut values = Vec::new();
    let mut properties = operand_properties(op.name().def(context));
    parser.expect("(")?;
    let mut has_more = !parser.at(")");
    while has_more {
        let property = properties
            .find(|property| parser.eat(property.name()))
            .ok_or_else(|| parser.expected("the name of a later operand"))?;
        parser.expect("=")?;
        let value = match property.constraint().enum_def() {
            Some(def) => Attr::enumerant(context, def, parser.enumerant(def)?),
            None if parser.eat("[") => parse_list(parser, &mut values)?,
            None => parse_item(parser, &mut values)?,
        };
        op.attr(property.name(), value);
        has_more = parser.eat(",");
    }
    parser.expect(")")?;
    parser.attr_dict(op)?;
    if !values.is_empty() {
        let (inputs, results) = parser.expect(":").and_then(|()| parser.function_type())?;
        op.operands(parser.resolve_all(&values, inputs)?)
            .results(results.iter().copied());
    } else if parser.eat(":") {
        let ty = parser.ty()?;
        if symbol.is_some() {
            op.attr(RESULT_TYPE, Attr::of_type(context, ty))
        } else {
            op.result(ty)
        };
    }
    Ok(())
}

fn parse_item(parser: &mut dyn OpParser<'_>, values: &mut Vec<Span>) -> Parsed<Attr> {
    if parser.peek() != Token::Value {
        return parse_reference(parser);
    }
    values.push(parser.operand()?);
    Ok(Attr::UNIT)
}

fn parse_list(parser: &mut dyn OpParser<'_>, values: &mut Vec<Span>) -> Parsed<Attr> {
    let mut items = Vec::new();
    while if items.is_empty() {
        !parser.at("]")
    } else {
        parser.eat(",")
    } {
        items.push(parse_item(parser, values)?);
    }
    parser
        .expect("]")
        .map(|()| Attr::array(parser.context(), items))
}

pub(super) fn print(printer: &mut Printer<'_>, op: Op<'_>) {
    let context = op.context();
    let mut values = op.operands();
    let given = operand_properties(op.def())
        .filter_map(|property| Some((property, op.attr(property.name())?)));
    printer
        .optional(op.symbol_name(), |printer, name| {
            printer.text(" ").symbol(name).text(" ")
        })
        .text("(");
    printer.list(given, |printer, (property, value)| {
        printer.text(property.name()).text(" = ");
        match (property.constraint().enum_def(), value.as_array(context)) {
            (Some(def), _) => printer.optional(value.as_enum(context, def), |printer, value| {
                printer.enumerant(def, value)
            }),
            (None, Some(items)) => printer
                .text("[")
                .list(items, |printer, &item| {
                    print_item(printer, item, &mut values)
                })
                .text("]"),
            (None, None) => print_item(printer, value, &mut values),
        }
    });
    let shown: Vec<_> = op
        .def()
        .into_iter()
        .flat_map(OpDef::property_defs)
        .map(PropertyDef::name)
        .collect();
    printer.text(")").attr_dict(op, &shown);
    match op
        .results()
        .types()
        .next()
        .or_else(|| op.attr(RESULT_TYPE)?.as_type(context))
    {
        _ if !op.operands().is_empty() => printer
            .text(" : ")
            .function_type(op.operands().types(), op.results().types()),
        ty => printer.optional(ty, |printer, ty| printer.text(" : ").ty(ty)),
    };
}

fn print_item<'p, 'a>(
    printer: &'p mut Printer<'a>,
    item: Attr,
    values: &mut Values<'_>,
) -> &'p mut Printer<'a> {
    if item == Attr::UNIT {
        printer.optional(values.next(), Printer::value)
    } else {
        print_reference(printer, item)
    }
}
