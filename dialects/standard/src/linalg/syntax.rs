//! The pieces of syntax that the nests share.

use super::Structure;
use super::structured::point_type;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::{NewOp, Op, Type, Value, ValueId, Values};

/// The types of the operands that have been read.
pub(super) struct OperandTypes {
    pub(super) inputs: Vec<Type>,
    pub(super) inits: Vec<Type>,
    /// What the region gets of each input and init.
    pub(super) points: Vec<Type>,
}

/// Reads `keyword(%a, %b : types)`, if that is next.
fn parse_group(
    parser: &mut dyn OpParser<'_>,
    keyword: &str,
    types: &mut Vec<Type>,
) -> Parsed<Vec<ValueId>> {
    if !parser.eat(keyword) {
        return Ok(Vec::new());
    }
    parser.expect("(")?;
    let operands = parser.operands()?;
    if !operands.is_empty() {
        parser.expect(":")?;
        *types = parser.types()?;
    }
    parser.expect(")")?;
    parser.resolve_all(&operands, types)
}

/// Reads `ins(...) outs(...)`, with any attributes before them.
pub(super) fn parse_operands<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
) -> Parsed<OperandTypes> {
    if parser.eat("<") {
        parser.attr_dict(op)?;
        parser.expect(">")?;
    }
    parser.attr_dict(op)?;
    let mut inputs = Vec::new();
    let mut inits = Vec::new();
    op.operands(parse_group(parser, "ins", &mut inputs)?);
    op.operands(parse_group(parser, "outs", &mut inits)?);
    let points = inputs
        .iter()
        .chain(&inits)
        .map(|&ty| point_type(parser.context(), ty))
        .collect();
    Ok(OperandTypes {
        inputs,
        inits,
        points,
    })
}

fn print_group(printer: &mut Printer<'_>, before: &str, values: Values<'_>) {
    if !values.is_empty() {
        printer
            .text(before)
            .values(values.clone())
            .text(" : ")
            .types(values.types())
            .text(")");
    }
}

pub(super) fn input_count(op: Op<'_>) -> usize {
    op.interface::<Structure>()
        .map_or(0, |structure| (structure.input_count)(op))
}

pub(super) fn print_operands(printer: &mut Printer<'_>, op: Op<'_>) {
    print_group(printer, " ins(", op.operands().slice(0..input_count(op)));
    print_group(
        printer,
        " outs(",
        op.operands().slice(input_count(op)..usize::MAX),
    );
}

/// MLIR calls the element of an input `%in`, and that of an init what the op says.
pub(super) fn name_argument(
    op: Op<'_>,
    argument: Value<'_>,
    init: &'static str,
) -> Option<&'static str> {
    Some(if argument.position() < input_count(op) {
        "in"
    } else {
        init
    })
}
