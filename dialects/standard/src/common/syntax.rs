//! Pieces of syntax that ops with regions share.

use koine_ir::affine::AffineMap;
use koine_ir::print::{Hidden, Printer, Style};
use koine_ir::syntax::{Argument, OpParser, Parsed, Span};
use koine_ir::{NewOp, Op, Type, Values};

pub(crate) fn parse_i64(parser: &mut dyn OpParser<'_>) -> Parsed<i64> {
    let start = parser.next_span();
    match i64::try_from(parser.integer()?) {
        Ok(number) => Ok(number),
        Err(_) => Err(parser.error(
            parser.span_from(start),
            "this number does not fit in 64 bits".into(),
        )),
    }
}

/// Reads `-> type` or `-> (types)`, if that is next.
pub(crate) fn parse_arrow_types(parser: &mut dyn OpParser<'_>) -> Parsed<Vec<Type>> {
    let mut types = Vec::new();
    if !parser.eat("->") {
        return Ok(types);
    }
    if parser.at("(") {
        parser.list("(", ")", &mut |parser| {
            types.push(parser.ty()?);
            Ok(())
        })?;
    } else {
        types.push(parser.ty()?);
    }
    Ok(types)
}

/// Prints ` -> (types)` if there are any values.
pub(crate) fn print_arrow_list(printer: &mut Printer<'_>, values: Values<'_>) {
    if !values.is_empty() {
        printer.text(" -> (").types(values.types()).text(")");
    }
}

/// The same, without the brackets where one type needs none.
pub(crate) fn print_arrow_types(printer: &mut Printer<'_>, values: Values<'_>) {
    match values.get(0) {
        Some(only) if values.len() == 1 && only.ty().as_function(only.context()).is_none() => {
            printer.text(" -> ").ty(only.ty());
        }
        _ => print_arrow_list(printer, values),
    }
}

/// Arguments of a region, each with the operand that it starts as.
#[derive(Default)]
pub(crate) struct Assignments {
    pub(crate) names: Vec<Span>,
    pub(crate) operands: Vec<Span>,
}

/// Reads `(%argument = %operand, ...)`.
pub(crate) fn parse_assignments(parser: &mut dyn OpParser<'_>) -> Parsed<Assignments> {
    let mut assignments = Assignments::default();
    parser.expect("(")?;
    let mut has_more = !parser.at(")");
    while has_more {
        assignments.names.push(parser.operand()?);
        parser.expect("=")?;
        assignments.operands.push(parser.operand()?);
        has_more = parser.eat(",");
    }
    parser.expect(")")?;
    Ok(assignments)
}

/// Prints `before` and `(%argument = %operand, ...)`, if there are any.
pub(crate) fn print_assignments(
    printer: &mut Printer<'_>,
    before: &str,
    arguments: Values<'_>,
    operands: Values<'_>,
) {
    if operands.is_empty() {
        return;
    }
    printer.text(before).text("(");
    printer.list(arguments.zip(operands), |printer, (argument, operand)| {
        printer.value(argument).text(" = ").value(operand)
    });
    printer.text(")");
}

/// Reads `open`, any number of operands or names of arguments, and `close`.
pub(crate) fn parse_operand_list(
    parser: &mut dyn OpParser<'_>,
    open: &str,
    close: &str,
) -> Parsed<Vec<Span>> {
    parser.expect(open)?;
    let operands = parser.operands()?;
    parser.expect(close)?;
    Ok(operands)
}

/// The arguments of a region that have these names and types.
pub(crate) fn arguments(names: &[Span], types: impl IntoIterator<Item = Type>) -> Vec<Argument> {
    let mut arguments = Vec::new();
    for (&name, ty) in names.iter().zip(types) {
        arguments.push(Argument {
            name,
            ty,
            location: None,
        });
    }
    arguments
}

/// The map that the text would show, which decides whether it can be left out. MLIR's style simplifies it.
pub(crate) fn as_printed(printer: &Printer<'_>, map: AffineMap) -> AffineMap {
    if printer.style() == Style::Mlir {
        map.simplified()
    } else {
        map
    }
}

/// Prints a space that MLIR has for no reason, in its style only.
pub(crate) fn print_stray_space(printer: &mut Printer<'_>) {
    if printer.style() == Style::Mlir {
        printer.text(" ");
    }
}

/// `{ ... } else { ... }`. Without the `else`, the second region has no block.
pub(crate) fn parse_branches<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    parser.region(op, &[])?;
    if parser.eat("else") {
        parser.region(op, &[])?;
    } else {
        parser.empty_region(op);
    }
    Ok(())
}

pub(crate) fn print_branches(printer: &mut Printer<'_>, op: Op<'_>) {
    printer
        .text(" ")
        .region_hiding(op.region(0), Hidden::TERMINATOR);
    if op.region(1).entry().is_some() {
        printer
            .text(" else ")
            .region_hiding(op.region(1), Hidden::TERMINATOR);
    }
}
