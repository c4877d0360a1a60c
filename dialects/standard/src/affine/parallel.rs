//! `affine.parallel`

use super::Yield;
use super::maps::POSITIVE_DIVISORS;
use super::numbering::{are_distinct, renumber, used_inputs, uses_inputs_in_order};
use super::scope::{NEEDS_SCOPE, verify_inputs};
use super::syntax::{parse_exprs, print_exprs};
use crate::arith::AtomicKind;
use crate::common::checks::expect_arguments;
use crate::common::constraints::{INDEX, is_float};
use crate::common::dense;
use crate::common::syntax::{arguments, parse_arrow_types, parse_operand_list, print_arrow_list};
use koine_ir::affine::{AffineExpr, AffineMap};
use koine_ir::declare::{Case, Key, Property};
use koine_ir::definition::AttrConstraint;
use koine_ir::interfaces::LoopLike;
use koine_ir::print::{Hidden, Printer};
use koine_ir::syntax::{AffineOperands, OpParser, Parsed, Span};
use koine_ir::transform::Rewriter;
use koine_ir::verify::Scope;
use koine_ir::{Attr, Context, Diagnostic, NewOp, Op, OpId, Signedness, Type, ValueId, Values};
use std::iter::repeat_n;

koine_ir::ops! {
    /// Runs its region at each point of a grid, in no particular order.
    ///
    /// Each counter goes from the greatest of its group of lower bounds up to, but without, the least of its upper
    /// bounds. Each result combines what all the rounds yield, by one of `reductions`.
    pub Parallel = "affine.parallel"(variadic inputs: INDEX) -> (variadic results) {
        properties(
            reductions: Vec<AtomicKind>,
            lower_map as "lowerBoundsMap": AffineMap,
            lower_groups as "lowerBoundsGroups": Groups,
            upper_map as "upperBoundsMap": AffineMap,
            upper_groups as "upperBoundsGroups": Groups,
            steps: Vec<i64>,
        ),
        regions(body),
        implicit_terminator(Yield::DEF),
        effects(NESTED),
        syntax(parse_parallel, print_parallel), fits_syntax_exactly(has_bounds_as_read),
        implements(LoopLike, NEEDS_SCOPE, POSITIVE_DIVISORS),
        verify(|op, scope| verify_parallel(op, scope)),
        rewrite(renumber_bounds),
    }
}

/// How many results of a map belong to each counter, as a `dense<...>` of `i32`. Its value is a `Vec<i64>`.
#[derive(Debug)]
pub enum Groups {}

impl Property for Groups {
    type Value = Vec<i64>;
    const CONSTRAINT: AttrConstraint<'static> =
        AttrConstraint::new("a `dense` list of `i32`", |context, attr| {
            Self::read(context, Some(attr)).is_some()
        });

    fn read(context: &Context, attr: Option<Attr>) -> Option<Vec<i64>> {
        dense::integers(context, attr?, Type::I32)
    }

    fn write(context: &Context, sizes: Vec<i64>) -> Option<Attr> {
        dense::from_integers(context, Type::I32, &sizes)
    }
}

/// The values that one counter of an [`affine.parallel`](Parallel) takes.
#[derive(Clone, Debug)]
pub struct ParallelRange {
    /// It starts at the greatest result of this, for the op's [lower inputs](Parallel::lower_inputs).
    pub lower: AffineMap,
    /// It stays below each result of this, for the op's [upper inputs](Parallel::upper_inputs).
    pub upper: AffineMap,
    /// How far it goes each time.
    pub step: i64,
}

impl<'a> Parallel<'a> {
    /// The inputs of the lower bounds.
    pub fn lower_inputs(self) -> Values<'a> {
        self.inputs().slice(0..self.lower_map().input_count())
    }

    /// The inputs of the upper bounds.
    pub fn upper_inputs(self) -> Values<'a> {
        self.inputs()
            .slice(self.lower_map().input_count()..usize::MAX)
    }

    /// The range of each counter.
    pub fn ranges(self) -> Vec<ParallelRange> {
        let lower = split(&self.lower_map(), &self.lower_groups());
        let upper = split(&self.upper_map(), &self.upper_groups());
        let mut ranges = Vec::new();
        for ((lower, upper), step) in lower.into_iter().zip(upper).zip(self.steps()) {
            ranges.push(ParallelRange { lower, upper, step });
        }
        ranges
    }
}

/// One map for each group of the results.
fn split(map: &AffineMap, groups: &[i64]) -> Vec<AffineMap> {
    let mut results = map.results.iter().cloned();
    let mut maps = Vec::new();
    for &size in groups {
        maps.push(AffineMap {
            results: results.by_ref().take(size as usize).collect(),
            ..*map
        });
    }
    maps
}

fn can_reduce(context: &Context, kind: AtomicKind, ty: Type) -> bool {
    use AtomicKind as Kind;
    let signedness = ty.as_integer(context).map(|(_, signedness)| signedness);
    match kind {
        Kind::Assign => true,
        Kind::AddF
        | Kind::MulF
        | Kind::MaximumF
        | Kind::MinimumF
        | Kind::MaxNumF
        | Kind::MinNumF => is_float(context, ty),
        Kind::AddI | Kind::MulI | Kind::AndI | Kind::OrI | Kind::XOrI => signedness.is_some(),
        Kind::MaxS | Kind::MinS => signedness == Some(Signedness::Signed),
        Kind::MaxU | Kind::MinU => signedness == Some(Signedness::Unsigned),
    }
}

fn verify_parallel(op: Parallel<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    let rank = op.steps().len();
    op.require(
        op.steps().iter().all(|&step| step > 0),
        "needs steps that are positive",
    )?;
    expect_arguments(*op, op.body(), repeat_n(Type::INDEX, rank))?;
    for (map, groups, inputs) in [
        (op.lower_map(), op.lower_groups(), op.lower_inputs()),
        (op.upper_map(), op.upper_groups(), op.upper_inputs()),
    ] {
        let is_whole = groups.iter().all(|&size| size > 0)
            && groups.iter().sum::<i64>() == map.results.len() as i64;
        op.require(
            is_whole && groups.len() == rank,
            "needs a lower and an upper bound for each counter",
        )?;
        verify_inputs(*op, scope, inputs, map.dimensions, map.symbols)?;
    }
    op.require(
        op.reductions().len() == op.results().len(),
        "needs a reduction for each result",
    )?;
    for (kind, ty) in op.reductions().into_iter().zip(op.results().types()) {
        if !can_reduce(op.context(), kind, ty) {
            return Err(op.error(format_args!(
                "cannot reduce `{}` by `{}`",
                ty.display(op.context()),
                kind.name()
            )));
        }
    }
    Ok(())
}

fn has_bounds_as_read(op: Op<'_>) -> bool {
    let Some(op) = Parallel::of(op) else {
        return false;
    };
    are_bounds_as_read(&op.lower_map(), &op.lower_groups(), &op.lower_inputs())
        && are_bounds_as_read(&op.upper_map(), &op.upper_groups(), &op.upper_inputs())
}

/// A value may be a dimension in the bound of one counter and a symbol in that of another, but not both in one.
fn are_bounds_as_read(map: &AffineMap, groups: &[i64], inputs: &Values<'_>) -> bool {
    for bound in split(map, groups) {
        let used = used_inputs(&bound)
            .into_iter()
            .filter_map(|position| inputs.get(position));
        if !are_distinct(used.map(|value| value.id())) {
            return false;
        }
    }
    let dimensions = map.dimensions as usize;
    uses_inputs_in_order(map)
        && are_distinct(inputs.slice(0..dimensions).ids())
        && are_distinct(inputs.slice(dimensions..usize::MAX).ids())
}

fn renumber_bounds(rewriter: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    if renumber(rewriter, op, Parallel::LOWER_MAP_KEY, 0).is_some() {
        return Some(());
    }
    let lower_map = Parallel::LOWER_MAP_KEY.read(rewriter.op(op))?;
    renumber(
        rewriter,
        op,
        Parallel::UPPER_MAP_KEY,
        lower_map.input_count(),
    )
}

/// Reads `(%a, extreme(%b, 4))` into `op`, and gives the inputs of its map.
fn parse_bounds<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
    extreme: &str,
    map: Key<AffineMap>,
    groups: Key<Groups>,
) -> Parsed<Vec<ValueId>> {
    let mut inputs = BoundInputs::default();
    let mut results = Vec::new();
    let mut sizes = Vec::new();
    parser.expect("(")?;
    let mut has_more = !parser.at(")");
    while has_more {
        let mut operands = AffineOperands::default();
        let group = if parser.eat(extreme) {
            parse_exprs(parser, "(", ")", &mut operands)?
        } else {
            vec![parser.affine_expr(&mut operands)?]
        };
        let dimensions = add_inputs(parser, &operands.dimensions, &mut inputs.dimensions)?;
        let symbols = add_inputs(parser, &operands.symbols, &mut inputs.symbols)?;
        sizes.push(group.len() as i64);
        for expr in group {
            results.push(expr.substituted(&mut |variable| match *variable {
                AffineExpr::Symbol(position) => AffineExpr::Symbol(symbols[position as usize]),
                _ => AffineExpr::Dimension(dimensions[variable.as_dimension().unwrap_or(0)]),
            }));
        }
        has_more = parser.eat(",");
    }
    parser.expect(")")?;
    let symbols = inputs.symbols.len() as u32;
    map.set_on(
        op,
        AffineMap {
            symbols,
            ..AffineMap::new(inputs.dimensions.len(), results)
        },
    );
    groups.set_on(op, sizes);
    Ok([inputs.dimensions, inputs.symbols].concat())
}

/// The inputs of the bounds of all the counters. A value may be a dimension for one and a symbol for another.
#[derive(Default)]
struct BoundInputs {
    dimensions: Vec<ValueId>,
    symbols: Vec<ValueId>,
}

/// Adds each of `operands` that is new to `inputs`, and gives the position of each.
fn add_inputs(
    parser: &mut dyn OpParser<'_>,
    operands: &[Span],
    inputs: &mut Vec<ValueId>,
) -> Parsed<Vec<u32>> {
    let mut positions = Vec::new();
    for &operand in operands {
        let value = parser.resolve(operand, Type::INDEX)?;
        let position = inputs
            .iter()
            .position(|&seen| seen == value)
            .unwrap_or(inputs.len());
        if position == inputs.len() {
            inputs.push(value);
        }
        positions.push(position as u32);
    }
    Ok(positions)
}

fn parse_steps(parser: &mut dyn OpParser<'_>) -> Parsed<Vec<i64>> {
    let start = parser.next_span();
    let exprs = parse_exprs(parser, "(", ")", &mut AffineOperands::default())?;
    let steps: Option<_> = exprs.iter().map(|step| step.evaluate(&[], &[])).collect();
    steps.ok_or_else(|| parser.error(parser.span_from(start), "each step must be a number".into()))
}

fn parse_parallel<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let counters = parse_operand_list(parser, "(", ")")?;
    parser.expect("=")?;
    let lower = parse_bounds(
        parser,
        op,
        "max",
        Parallel::LOWER_MAP_KEY,
        Parallel::LOWER_GROUPS_KEY,
    )?;
    parser.expect("to")?;
    let upper = parse_bounds(
        parser,
        op,
        "min",
        Parallel::UPPER_MAP_KEY,
        Parallel::UPPER_GROUPS_KEY,
    )?;
    let steps = if parser.eat("step") {
        parse_steps(parser)?
    } else {
        vec![1; counters.len()]
    };
    Parallel::STEPS_KEY.set_on(op, steps);
    let mut reductions = Vec::new();
    if parser.eat("reduce") {
        parser.list("(", ")", &mut |parser| {
            reductions.extend(AtomicKind::from_value(parser.enumerant(AtomicKind::DEF)?));
            Ok(())
        })?;
    }
    Parallel::REDUCTIONS_KEY.set_on(op, reductions);
    op.operands([lower, upper].concat())
        .results(parse_arrow_types(parser)?);
    parser.region(
        op,
        &arguments(&counters, repeat_n(Type::INDEX, counters.len())),
    )?;
    parser.attr_dict(op)
}

fn print_bound<'p, 'a>(
    printer: &'p mut Printer<'a>,
    map: &AffineMap,
    inputs: Values<'_>,
    extreme: &str,
) -> &'p mut Printer<'a> {
    if map.results.len() == 1 {
        print_exprs(printer, map, inputs);
        return printer;
    }
    print_exprs(printer.text(extreme).text("("), map, inputs);
    printer.text(")")
}

fn print_parallel(printer: &mut Printer<'_>, op: Op<'_>) {
    let Some(op) = Parallel::of(op) else { return };
    let ranges = op.ranges();
    printer
        .text(" (")
        .optional(op.body().entry(), |printer, entry| {
            printer.values(entry.arguments())
        });
    printer.text(") = (").list(&ranges, |printer, range| {
        print_bound(printer, &range.lower, op.lower_inputs(), "max")
    });
    printer.text(") to (").list(&ranges, |printer, range| {
        print_bound(printer, &range.upper, op.upper_inputs(), "min")
    });
    printer.text(")");
    if ranges.iter().any(|range| range.step != 1) {
        printer
            .text(" step (")
            .list(op.steps(), Printer::integer)
            .text(")");
    }
    if !op.results().is_empty() {
        printer.text(" reduce (");
        printer.list(op.reductions(), |printer, kind| {
            printer.quoted_enumerant(AtomicKind::DEF, kind.value())
        });
        print_arrow_list(printer.text(")"), op.results());
    }
    printer.text(" ").region_hiding(op.body(), Hidden::all());
    let shown: Vec<_> = Parallel::DEF
        .property_defs()
        .iter()
        .map(|property| property.name())
        .collect();
    printer.attr_dict(*op, &shown);
}
