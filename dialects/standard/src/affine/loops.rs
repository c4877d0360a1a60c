//! `affine.for`

use super::Yield;
use super::compose::compose;
use super::maps::{POSITIVE_DIVISORS, numbers};
use super::scope::{NEEDS_SCOPE, verify_inputs};
use super::syntax::{MapText, parse_applied, print_applied};
use crate::common::checks::expect_arguments;
use crate::common::constraints::INDEX;
use crate::common::syntax::{
    Assignments, arguments, as_printed, parse_arrow_types, parse_assignments, parse_i64,
    print_arrow_list, print_assignments,
};
use koine_ir::affine::{AffineExpr, AffineMap};
use koine_ir::declare::{Index, Key};
use koine_ir::definition::OPERAND_SEGMENTS;
use koine_ir::interfaces::{LoopLike, RegionFlow};
use koine_ir::print::{Hidden, Printer};
use koine_ir::syntax::{AffineOperands, Argument, OpParser, Parsed, Token};
use koine_ir::verify::Scope;
use koine_ir::verify::expect_types;
use koine_ir::{Attr, Diagnostic, NewOp, Op, Type, Values};

koine_ir::ops! {
    /// Runs its region for each `step` from the greatest result of one map up to, but without, the least of another.
    ///
    /// The region takes the counter and the values that the loop carries. Those start as `inits`, become what each
    /// round yields, and end as the results.
    pub For = "affine.for"(variadic lower_inputs: INDEX, variadic upper_inputs: INDEX, variadic inits) -> (variadic results) {
        properties(lower_map as "lowerBoundMap": AffineMap, upper_map as "upperBoundMap": AffineMap, step: Index),
        regions(body),
        implicit_terminator(Yield::DEF),
        effects(NESTED),
        syntax(parse_for, print_for),
        implements(RegionFlow::FOR.passing(2).choosing(choose_edge), LoopLike, NEEDS_SCOPE, POSITIVE_DIVISORS),
        verify(|op, scope| verify_for(op, scope)),
        rewrite(
            |rewriter, op| compose(rewriter, op, For::LOWER_MAP_KEY, 0),
            |rewriter, op| compose(rewriter, op, For::UPPER_MAP_KEY, 1),
        ),
    }
}

fn verify_for(op: For<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    op.require(op.step() > 0, "needs a step that is positive")?;
    for (map, inputs) in [
        (op.lower_map(), op.lower_inputs()),
        (op.upper_map(), op.upper_inputs()),
    ] {
        op.require(
            !map.results.is_empty(),
            "needs a result in the map of each bound",
        )?;
        verify_inputs(*op, scope, inputs, map.dimensions, map.symbols)?;
    }
    expect_types(*op, "its results", op.results().types(), op.inits().types())?;
    expect_arguments(
        *op,
        op.body(),
        [Type::INDEX].into_iter().chain(op.inits().types()),
    )
}

/// It enters its region if it has a round to run, and otherwise skips it.
fn choose_edge(op: Op<'_>, constants: &[Option<Attr>]) -> Option<usize> {
    let op = For::of(op)?;
    let (lower, rest) = constants.split_at_checked(op.lower_inputs().len())?;
    let upper = rest.get(..op.upper_inputs().len())?;
    let lower = op.lower_map().evaluate(&numbers(op.context(), lower)?)?;
    let upper = op.upper_map().evaluate(&numbers(op.context(), upper)?)?;
    Some(if lower.iter().max()? < upper.iter().min()? {
        0
    } else {
        1
    })
}

/// Reads a number, a symbol, or a map and its inputs. A map with several results has the word `extreme` before it.
fn parse_bound(parser: &mut dyn OpParser<'_>, extreme: &str) -> Parsed<MapText> {
    let context = parser.context();
    let has_extreme = parser.eat(extreme);
    let mut operands = AffineOperands::default();
    let start = parser.next_span();
    let result = match parser.peek() {
        Token::Number => AffineExpr::Constant(parse_i64(parser)?),
        Token::Value => {
            operands.symbols.push(parser.operand()?);
            AffineExpr::Symbol(0)
        }
        _ => {
            let bound = parse_applied(parser)?;
            let results = bound
                .map
                .as_affine_map(context)
                .map_or(0, |map| map.results.len());
            if results > 1 && !has_extreme {
                return Err(parser.error(
                    start,
                    format!("a bound with several results needs `{extreme}` before it"),
                ));
            }
            return Ok(bound);
        }
    };
    Ok(MapText::new(context, vec![result], operands))
}

fn parse_for<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let counter = Argument {
        name: parser.operand()?,
        ty: Type::INDEX,
        location: parser.optional_location()?,
    };
    parser.expect("=")?;
    let lower = parse_bound(parser, "max")?;
    parser.expect("to")?;
    let upper = parse_bound(parser, "min")?;
    let step = if parser.eat("step") {
        parse_i64(parser)?
    } else {
        1
    };
    let mut carried = Assignments::default();
    let mut types = Vec::new();
    if parser.eat("iter_args") {
        carried = parse_assignments(parser)?;
        types = parse_arrow_types(parser)?;
    }
    op.operands(lower.resolve(parser)?)
        .operands(upper.resolve(parser)?);
    op.operands(parser.resolve_all(&carried.operands, &types)?)
        .results(types.iter().copied());
    op.attr(For::LOWER_MAP_KEY.name(), lower.map)
        .attr(For::UPPER_MAP_KEY.name(), upper.map);
    For::STEP_KEY.set_on(op, step);
    parser.region(
        op,
        &[vec![counter], arguments(&carried.names, types)].concat(),
    )?;
    parser.attr_dict(op)
}

fn print_bound(
    printer: &mut Printer<'_>,
    op: Op<'_>,
    key: Key<AffineMap>,
    inputs: Values<'_>,
    extreme: &str,
) {
    let (Some(attr), Some(map)) = (op.attr(key.name()), key.read(op)) else {
        return;
    };
    let map = as_printed(printer, map);
    match *map.results {
        [AffineExpr::Constant(number)] if inputs.is_empty() => {
            printer.integer(number);
        }
        [AffineExpr::Symbol(_)] if inputs.len() == 1 => {
            printer.values(inputs);
        }
        [_] => print_applied(printer, attr, inputs),
        _ => print_applied(printer.text(extreme).text(" "), attr, inputs),
    }
}

fn print_for(printer: &mut Printer<'_>, op: Op<'_>) {
    let Some(op) = For::of(op) else { return };
    let Some(entry) = op.body().entry() else {
        return;
    };
    let mut arguments = entry.arguments();
    printer
        .text(" ")
        .optional(arguments.next(), |printer, counter| {
            printer.value(counter).argument_location(counter.location())
        });
    print_bound(
        printer.text(" = "),
        *op,
        For::LOWER_MAP_KEY,
        op.lower_inputs(),
        "max",
    );
    print_bound(
        printer.text(" to "),
        *op,
        For::UPPER_MAP_KEY,
        op.upper_inputs(),
        "min",
    );
    if op.step() != 1 {
        printer.text(" step ").integer(op.step());
    }
    print_assignments(printer, " iter_args", arguments, op.inits());
    print_arrow_list(printer, op.results());
    printer.text(" ").region_hiding(op.body(), Hidden::all());
    let shown = [
        For::LOWER_MAP_KEY.name(),
        For::UPPER_MAP_KEY.name(),
        For::STEP_KEY.name(),
        OPERAND_SEGMENTS,
    ];
    printer.attr_dict(*op, &shown);
}
