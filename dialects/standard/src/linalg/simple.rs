//! The nests whose maps follow from a list of dimensions.

use super::computation::{Computation, build_region};
use super::structured::{EFFECTS, sizes_of, verify_body, verify_structure};
use super::syntax::{OperandTypes, name_argument, parse_operands, print_operands};
use super::{IteratorKind, Loops, Structure, TypeFn, Yield};
use crate::arith::FastMath;
use crate::common::constraints::{ANY_MEMREF, ANY_TENSOR, TENSOR};
use crate::common::{Size, as_permutation};
use koine_ir::affine::AffineMap;
use koine_ir::declare::{DenseArray, Key, Property};
use koine_ir::definition::{Folded, TypeConstraint};
use koine_ir::print::{Printer, Style};
use koine_ir::syntax::{Argument, OpParser, Parsed, Span, parse_dense_array};
use koine_ir::{Attr, Diagnostic, NewOp, Op, OpName, Type, Value, Values};

const ARRAY: TypeConstraint = TypeConstraint::new("a tensor or a memref", |context, ty| {
    ANY_TENSOR.allows(context, ty) || ANY_MEMREF.allows(context, ty)
});

type List = Key<DenseArray<i64>>;

const MAP: Structure = Structure::new(|op| {
    let rank = sizes_of(op.operands().next_back()?).len();
    Some(Loops::into_last(vec![
        AffineMap::identity(rank);
        op.operands().len()
    ]))
});
const REDUCE: Structure = Structure {
    input_count: |op| op.operands().len() / 2,
    loops: reduce_loops,
};
const TRANSPOSE: Structure = Structure::new(transpose_loops);
const BROADCAST: Structure = Structure::new(|op| {
    let rank = sizes_of(op.operand(1)).len();
    let kept = without(rank, &Broadcast::DIMENSIONS_KEY.read(op)?);
    Some(Loops::into_last(vec![kept, AffineMap::identity(rank)]))
});

koine_ir::ops! {
    /// Runs its region on the elements at each position of operands that have one shape.
    pub Map = "linalg.map"(variadic inputs: ARRAY, init: ARRAY) -> (variadic results: ANY_TENSOR) {
        regions(body), implicit_terminator(Yield::DEF), implements(MAP, EFFECTS),
        syntax(|parser, op| parse_with_region(parser, op, None), |printer, op| print_with_region(printer, op, None)),
        result_names(&["mapped"]), argument_name(|op, argument| name_argument(op, argument, "init")),
        verify_types(|op| verify_structure(*op).and_then(|()| expect_sizes(*op, op.inputs(), &sizes_of(op.init())))),
        verify(|op, _| verify_body(*op)),
    }

    /// Combines the elements along some dimensions. Its operands are its inputs, and then an init for each.
    pub Reduce = "linalg.reduce"(variadic operands: ARRAY) -> (variadic results: ANY_TENSOR) {
        properties(dimensions: DenseArray<i64>),
        regions(body), implicit_terminator(Yield::DEF), implements(REDUCE, EFFECTS),
        syntax(|parser, op| parse_with_region(parser, op, Some(Reduce::DIMENSIONS_KEY)), |printer, op| print_with_region(printer, op, Some(Reduce::DIMENSIONS_KEY))),
        result_names(&["reduced"]), argument_name(|op, argument| name_argument(op, argument, "init")),
        verify_types(verify_reduce), verify(|op, _| verify_body(*op)),
    }

    /// Reorders dimensions: dimension `n` of the init is dimension `permutation[n]` of the input.
    pub Transpose = "linalg.transpose"(input: ARRAY, init: ARRAY) -> (variadic results: ANY_TENSOR) {
        properties(permutation: DenseArray<i64>),
        regions(body), implicit_terminator(Yield::DEF), implements(TRANSPOSE, EFFECTS),
        syntax(|parser, op| parse_copy(parser, op, Transpose::PERMUTATION_KEY), |printer, op| print_head(printer, op, Some(Transpose::PERMUTATION_KEY))),
        fits_syntax(only_copies), result_names(&["transposed"]),
        verify_types(verify_transpose), verify(|op, _| verify_body(*op)),
        fold(|op| if op.permutation().is_sorted() { copied(*op) } else { None }),
    }

    /// Repeats its input along the dimensions of the init that it lists.
    pub Broadcast = "linalg.broadcast"(input: ARRAY, init: ARRAY) -> (variadic results: ANY_TENSOR) {
        properties(dimensions: DenseArray<i64>),
        regions(body), implicit_terminator(Yield::DEF), implements(BROADCAST, EFFECTS),
        syntax(|parser, op| parse_copy(parser, op, Broadcast::DIMENSIONS_KEY), |printer, op| print_head(printer, op, Some(Broadcast::DIMENSIONS_KEY))),
        fits_syntax(only_copies), result_names(&["broadcasted"]),
        verify_types(|op| verify_dropped(*op, op.init(), op.operands().slice(0..1), &op.dimensions())), verify(|op, _| verify_body(*op)),
        fold(|op| copied(*op)),
    }
}

/// The map that leaves out some of so many dimensions.
fn without(rank: usize, dropped: &[i64]) -> AffineMap {
    AffineMap::projection(
        rank,
        (0..rank).filter(|&position| !dropped.contains(&(position as i64))),
    )
}

fn reduce_loops(op: Op<'_>) -> Option<Loops> {
    let rank = sizes_of(op.operands().next()?).len();
    let count = op.operands().len() / 2;
    let mut maps = vec![AffineMap::identity(rank); count];
    maps.resize(2 * count, without(rank, &Reduce::DIMENSIONS_KEY.read(op)?));
    Some(Loops::into_last(maps))
}

fn transpose_loops(op: Op<'_>) -> Option<Loops> {
    let rank = sizes_of(op.operand(1)).len();
    let mut inverse = vec![0; rank];
    for (to, from) in as_permutation(&Transpose::PERMUTATION_KEY.read(op)?, rank)?
        .into_iter()
        .enumerate()
    {
        inverse[from] = to;
    }
    Some(Loops {
        kinds: vec![IteratorKind::Parallel; rank],
        maps: vec![
            AffineMap::projection(rank, inverse),
            AffineMap::identity(rank),
        ],
    })
}

/// Here `?` goes only with `?`.
fn expect_sizes(op: Op<'_>, values: Values<'_>, wanted: &[Size]) -> Result<(), Diagnostic> {
    for value in values {
        if sizes_of(value) != wanted {
            let wanted: Vec<_> = wanted
                .iter()
                .map(|size| size.map_or("?".into(), |size| size.to_string()))
                .collect();
            let found = value.ty().display(op.context());
            return Err(op.error(format_args!(
                "needs the shape [{}] in place of that of `{found}`",
                wanted.join(", ")
            )));
        }
    }
    Ok(())
}

/// Checks that each of `smaller` has the shape of `whole` without the dimensions `dropped`.
fn verify_dropped(
    op: Op<'_>,
    whole: Value<'_>,
    smaller: Values<'_>,
    dropped: &[i64],
) -> Result<(), Diagnostic> {
    let sizes = sizes_of(whole);
    let kept = without(sizes.len(), dropped)
        .as_projection()
        .unwrap_or_default();
    op.require(
        kept.len() + dropped.len() == sizes.len(),
        format_args!("needs different dimensions that are below {}", sizes.len()),
    )?;
    expect_sizes(
        op,
        smaller,
        &kept
            .into_iter()
            .map(|position| sizes[position])
            .collect::<Vec<_>>(),
    )?;
    verify_structure(op)
}

fn verify_reduce(op: Reduce<'_>) -> Result<(), Diagnostic> {
    let count = op.operands().len() / 2;
    op.require(
        count > 0 && op.operands().len() == 2 * count,
        "needs an input, and an init for each",
    )?;
    op.require(op.dimensions().is_sorted(), "needs its dimensions in order")?;
    expect_sizes(*op, op.operands().slice(0..count), &sizes_of(op.operand(0)))?;
    verify_dropped(
        *op,
        op.operand(0),
        op.operands().slice(count..2 * count),
        &op.dimensions(),
    )
}

fn verify_transpose(op: Transpose<'_>) -> Result<(), Diagnostic> {
    let sizes = sizes_of(op.input());
    let Some(order) = as_permutation(&op.permutation(), sizes.len()) else {
        return Err(op.error("needs each dimension of its input once in its permutation"));
    };
    expect_sizes(
        *op,
        op.operands().slice(1..2),
        &order
            .into_iter()
            .map(|from| sizes[from])
            .collect::<Vec<_>>(),
    )?;
    verify_structure(*op)
}

fn only_copies(op: Op<'_>) -> bool {
    let points = op
        .region(0)
        .entry()
        .map(|entry| entry.arguments().types().collect::<Vec<_>>());
    points.is_some_and(|points| points.first() == points.last())
        && Computation::Convert.is_region_of(op, TypeFn::CastSigned)
}

/// The input, if that has the type of the result and is only copied.
fn copied(op: Op<'_>) -> Option<Folded> {
    let input = op.operand(0);
    if input.ty() == op.result(0).ty() && only_copies(op) {
        Some(input.into())
    } else {
        None
    }
}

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

fn print_head(printer: &mut Printer<'_>, op: Op<'_>, list: Option<List>) {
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

fn parse_copy<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>, list: List) -> Parsed<()> {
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

fn parse_with_region<'c>(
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

fn print_with_region(printer: &mut Printer<'_>, op: Op<'_>, list: Option<List>) {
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
