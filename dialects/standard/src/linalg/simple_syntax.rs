//! The syntax of `linalg.map`, `linalg.reduce`, `linalg.transpose` and `linalg.broadcast`.

use super::computation::build_region;
use super::syntax::{OperandTypes, parse_operands, print_operands};
use super::{Reduce, Yield};
use crate::arith::FastMath;
use crate::common::constraints::TENSOR;
use koine_ir::declare::{DenseArray, Key, Property};
use koine_ir::print::{Printer, Style};
use koine_ir::syntax::{Argument, OpParser, Parsed, Span, parse_dense_array};
use koine_ir::{Attr, NewOp, Op, OpName, Type};

type List = Key<DenseArray<i64>>;

/// Reads the operands, `list = [...]` if the op has that, and the attributes.
fn parse_head<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
    list: Option<List>,
) -> Parsed<OperandTypes> {
    let context = parser.context();
    let start = parser.next_span();
    let types = parse_operands(parser, op)?;
    let is_reduce = op.name().def(context) == Some(Reduce::DEF);
    let (inits, wording) = if is_reduce {
        (types.inputs.len(), "an init for each input")
    } else {
        (1, "one init")
    };
    if types.inits.len() != inits {
        return Err(parser.error(parser.span_from(start), format!("expected {wording}")));
    }
    op.results(
        types
            .inits
            .iter()
            .copied()
            .filter(|&ty| TENSOR.allows(context, ty)),
    );
    if let Some(list) = list {
        parser.expect(list.name())?;
        parser.expect("=")?;
        op.attr(list.name(), parse_dense_array(parser, Type::I64)?);
    }
    parser.attr_dict(op)?;
    Ok(types)
}

pub(super) fn print_head(printer: &mut Printer<'_>, op: Op<'_>, list: Option<List>) {
    print_operands(printer, op);
    if let Some(list) = list {
        printer
            .text(" ")
            .text(list.name())
            .text(" = [")
            .list(list.get(op), Printer::integer);
        printer.text(if printer.style() == Style::Mlir {
            "] "
        } else {
            "]"
        });
    }
    printer.attr_dict(op, list.map(List::name).as_slice());
}

pub(super) fn parse_copy<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
    list: List,
) -> Parsed<()> {
    let start = parser.next_span();
    let points = parse_head(parser, op, Some(list))?.points;
    let region = build_region(
        parser.context(),
        parser.body(),
        op.location(),
        &points,
        |_, arguments| Ok(arguments[0]),
    );
    op.region(region.map_err(|mistake| parser.error(start, mistake))?);
    Ok(())
}

/// What the one op of a region takes, if that is written by its name alone. A reduction gives it the init first.
fn short_operands<T: Copy>(arguments: &[T], is_reduction: bool) -> Vec<T> {
    let Some((&init, inputs)) = arguments.split_last() else {
        return Vec::new();
    };
    if is_reduction {
        [&[init], inputs].concat()
    } else {
        inputs.to_vec()
    }
}

/// Reads `{ name attributes }`, if that is next.
fn parse_short_op<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &NewOp<'c>,
) -> Parsed<Option<(Span, NewOp<'c>)>> {
    if !parser.eat("{") {
        return Ok(None);
    }
    let context = parser.context();
    let start = parser.next_span();
    let name = parser.keyword()?;
    let op_name = OpName::new(context, name);
    if op_name.def(context).is_none() && !context.registry().keeps_unknown(name) {
        return Err(parser.error(start, format!("there is no op `{name}`")));
    }
    let mut short = NewOp::named(context, op_name, op.location());
    parser.attr_dict(&mut short)?;
    parser.expect("}")?;
    Ok(Some((start, short)))
}

pub(super) fn parse_with_region<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
    list: Option<List>,
) -> Parsed<()> {
    let short = parse_short_op(parser, op)?;
    let points = parse_head(parser, op, list)?.points;
    if let Some((start, mut short)) = short {
        let region = build_region(
            parser.context(),
            parser.body(),
            op.location(),
            &points,
            |builder, arguments| {
                let ty = points.last().ok_or("expected an init")?;
                Ok(builder.insert_value(
                    short
                        .operands(short_operands(arguments, list.is_some()))
                        .result(*ty),
                ))
            },
        );
        op.region(region.map_err(|mistake| parser.error(start, mistake))?);
        return Ok(());
    }
    let mut arguments = Vec::new();
    parser.expect("(")?;
    let mut has_more = !parser.at(")");
    while has_more {
        let name = parser.operand()?;
        parser.expect(":")?;
        arguments.push(Argument {
            name,
            ty: parser.ty()?,
            location: parser.optional_location()?,
        });
        has_more = parser.eat(",");
    }
    parser.expect(")")?;
    parser.region(op, &arguments)
}

/// The one op in the region of `op`, if its name and attributes say all about that region.
fn short_op(op: Op<'_>, is_reduction: bool) -> Option<Op<'_>> {
    let block = op.region(0).entry()?;
    let only = block.first_op()?;
    let end = only.next()?;
    let arguments: Vec<_> = block.arguments().collect();
    let is_short = end.is(Yield::DEF)
        && end.attrs().is_empty()
        && only.results().len() == 1
        && end.operands().eq(only.results())
        && only.regions().len() == 0
        && only.opaque_properties().is_none()
        && !only.operands().is_empty()
        && only.operands().eq(short_operands(&arguments, is_reduction));
    if is_short { Some(only) } else { None }
}

fn print_short_op(printer: &mut Printer<'_>, short: Op<'_>) {
    let context = short.context();
    printer.text(" { ").text(short.name());
    if printer.style() == Style::Mlir {
        // Of all the defaults, MLIR leaves out only this one here.
        let exact = FastMath::write(context, FastMath::NONE);
        let shown = Attr::dictionary(
            context,
            short
                .attrs()
                .iter()
                .copied()
                .filter(|entry| Some(entry.value) != exact),
        );
        if shown != Attr::EMPTY_DICTIONARY {
            printer.text(" ").attr(shown);
        }
    } else {
        printer.attr_dict(short, &[]);
    }
    printer.text(" }");
}

pub(super) fn print_with_region(printer: &mut Printer<'_>, op: Op<'_>, list: Option<List>) {
    if let Some(short) = short_op(op, list.is_some()) {
        print_short_op(printer, short);
        return print_head(printer, op, list);
    }
    print_head(printer, op, list);
    let Some(entry) = op.region(0).entry() else {
        return;
    };
    printer.indented(|printer| {
        printer
            .newline()
            .text("(")
            .list(entry.arguments(), |printer, argument| {
                printer
                    .value(argument)
                    .text(": ")
                    .ty(argument.ty())
                    .argument_location(argument.location())
            });
        printer.text(") ").region_without_arguments(op.region(0))
    });
}
