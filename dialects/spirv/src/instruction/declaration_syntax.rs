//! `spirv.Name @symbol (name = operand, ...) : type`
//!
//! The names are the op's properties, in order. One that is a value is stored as `unit`.

use crate::attributes::reference::{parse_reference, print_reference};
use crate::form::RESULT_TYPE;
use koine_ir::definition::{OpDef, PropertyDef, SYMBOL_NAME};
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed, Span, Token};
use koine_ir::{Attr, NewOp, Op, Values};

/// The properties that are operands of the instruction.
fn operand_properties(def: Option<&OpDef>) -> impl Iterator<Item = &PropertyDef<'_>> {
    let all = def.map(OpDef::property_defs).unwrap_or_default();
    all.iter()
        .filter(|property| property.name() != SYMBOL_NAME && property.name() != RESULT_TYPE.name())
}

pub(super) fn parse<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = parser.context();
    let has_symbol = parser.peek() == Token::Symbol;
    if has_symbol {
        op.attr(
            SYMBOL_NAME,
            Attr::text(context, parser.symbol_definition()?),
        );
    }
    let mut values = Vec::new();
    let mut properties = operand_properties(op.name().def(context));
    parser.expect("(")?;
    let mut has_more = !parser.at(")");
    while has_more {
        let Some(property) = properties.find(|property| parser.eat(property.name())) else {
            return Err(parser.expected("the name of a later operand"));
        };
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
        parser.expect(":")?;
        let (inputs, results) = parser.function_type()?;
        op.operands(parser.resolve_all(&values, inputs)?);
        op.results(results.iter().copied());
    } else if parser.eat(":") {
        let ty = parser.ty()?;
        if has_symbol {
            RESULT_TYPE.set_on(op, Some(ty));
        } else {
            op.result(ty);
        }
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
    let mut has_more = !parser.at("]");
    while has_more {
        items.push(parse_item(parser, values)?);
        has_more = parser.eat(",");
    }
    parser.expect("]")?;
    Ok(Attr::array(parser.context(), items))
}

pub(super) fn print(printer: &mut Printer<'_>, op: Op<'_>) {
    if let Some(name) = op.symbol_name() {
        printer.text(" ").symbol(name).text(" ");
    }
    printer.text("(");
    let mut values = op.operands();
    let mut separator = "";
    let mut shown = vec![SYMBOL_NAME, RESULT_TYPE.name()];
    shown.retain(|name| op.def().is_some_and(|def| def.is_property(name)));
    for property in operand_properties(op.def()) {
        let Some(value) = op.attr(property.name()) else {
            continue;
        };
        printer.text(separator).text(property.name()).text(" = ");
        print_property(printer, property, value, &mut values);
        separator = ", ";
        shown.push(property.name());
    }
    printer.text(")").attr_dict(op, &shown);
    if !op.operands().is_empty() {
        printer
            .text(" : ")
            .function_type(op.operands().types(), op.results().types());
    } else if let Some(ty) = op.results().types().next().or(RESULT_TYPE.get(op)) {
        printer.text(" : ").ty(ty);
    }
}

fn print_property(
    printer: &mut Printer<'_>,
    property: &PropertyDef<'_>,
    value: Attr,
    values: &mut Values<'_>,
) {
    let context = printer.context();
    if let Some(def) = property.constraint().enum_def() {
        if let Some(case) = value.as_enum(context, def) {
            printer.enumerant(def, case);
        }
    } else if let Some(items) = value.as_array(context) {
        printer
            .text("[")
            .list(items, |printer, &item| print_item(printer, item, values))
            .text("]");
    } else {
        print_item(printer, value, values);
    }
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
