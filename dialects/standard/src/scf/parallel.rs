//! The loop whose trips may run in any order, and its reductions.

use crate::common::constraints::INDEX;
use crate::common::{checks, constant_integer, syntax};
use koine_ir::definition::OPERAND_SEGMENTS;
use koine_ir::definition::{Directive, PrintedPart, ReadPart};
use koine_ir::interfaces::LoopLike;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::verify::{Scope, expect_types};
use koine_ir::{Diagnostic, NewOp, Op, Type, ops};
use std::iter::repeat_n;

ops! {
    /// Runs its region for every point of a grid, in any order. Each result starts as its initial value, and
    /// takes in what every point gives to `scf.reduce`.
    pub Parallel = "scf.parallel"(variadic lower: INDEX, variadic upper: INDEX, variadic step: INDEX, variadic initial) -> (variadic results) {
        regions(body),
        effects(NESTED),
        implicit_terminator(Reduce::DEF),
        syntax(parse_parallel, print_parallel),
        verify_regions(verify_parallel),
        implements(LoopLike),
    }

    /// Ends the region of an `scf.parallel`. It has a region for each operand, which combines two such values.
    pub Reduce = "scf.reduce"(variadic values) {
        regions(variadic combiners),
        traits(TERMINATOR | SINGLE_BLOCK),
        effects(NESTED),
        parents(&["scf.parallel"]),
        format("(`(` $values^ `:` type($values) `)`)? `` custom<Combiners>($combiners) attr-dict"),
        // Without regions, its attributes would be read as one.
        fits_syntax(|op| op.regions().len() != 0 || op.attrs().is_empty()),
        directives(&[Directive::over_parts("Combiners", parse_combiners, print_combiners)]),
        verify_regions(verify_reduce),
    }

    /// Gives the combination of two values.
    pub ReduceReturn = "scf.reduce.return"(value) {
        traits(TERMINATOR),
        effects(PURE),
        parents(&["scf.reduce"]),
        format("$value attr-dict `:` type($value)"),
    }
}

fn parse_parallel<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let counters = syntax::parse_operand_list(parser, "(", ")")?;
    let indices = vec![Type::INDEX; counters.len()];
    for token in ["=", "to", "step"] {
        parser.expect(token)?;
        let bounds = syntax::parse_operand_list(parser, "(", ")")?;
        op.operands(parser.resolve_all(&bounds, &indices)?);
    }
    let mut initial = Vec::new();
    if parser.eat("init") {
        initial = syntax::parse_operand_list(parser, "(", ")")?;
    }
    let results = syntax::parse_arrow_types(parser)?;
    op.operands(parser.resolve_all(&initial, &results)?)
        .results(results);
    parser.region(op, &syntax::arguments(&counters, indices))?;
    parser.attr_dict(op)
}

fn print_parallel(printer: &mut Printer<'_>, op: Op<'_>) {
    let Some(op) = Parallel::of(op) else { return };
    let counters = op.body().entry().map(|entry| entry.arguments());
    printer
        .text(" (")
        .optional(counters, Printer::values)
        .text(") = (")
        .values(op.lower());
    printer
        .text(") to (")
        .values(op.upper())
        .text(") step (")
        .values(op.step())
        .text(")");
    if !op.initial().is_empty() {
        printer.text(" init (").values(op.initial()).text(")");
    }
    syntax::print_arrow_types(printer, op.results());
    printer
        .text(" ")
        .region_without_arguments(op.body())
        .attr_dict(*op, &[OPERAND_SEGMENTS]);
}

fn verify_parallel(op: Parallel<'_>, _: &Scope<'_>) -> Result<(), Diagnostic> {
    let rank = op.step().len();
    op.require(rank != 0, "needs at least one dimension")?;
    op.require(
        op.lower().len() == rank && op.upper().len() == rank,
        "needs two bounds for each step",
    )?;
    op.require(
        op.step().filter_map(constant_integer).all(|step| step > 0),
        "needs its steps to be positive",
    )?;
    checks::expect_arguments(*op, op.body(), repeat_n(Type::INDEX, rank))?;
    expect_types(
        *op,
        "its initial values",
        op.initial().types(),
        op.results().types(),
    )?;
    checks::expect_yielded(*op, op.body(), op.results().types())
}

fn parse_combiners<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
    _: &mut [ReadPart],
) -> Parsed<()> {
    let mut has_more = parser.at("{");
    while has_more {
        parser.region(op, &[])?;
        has_more = parser.eat(",");
    }
    Ok(())
}

fn print_combiners(printer: &mut Printer<'_>, op: Op<'_>, _: &[PrintedPart<'_>]) {
    if op.regions().len() == 0 {
        return syntax::print_stray_space(printer);
    }
    printer.text(" ").list(op.regions(), Printer::region);
}

fn verify_reduce(op: Reduce<'_>, _: &Scope<'_>) -> Result<(), Diagnostic> {
    op.require(
        op.combiners().len() == op.values().len(),
        "needs a region for each operand",
    )?;
    for (combiner, ty) in op.combiners().zip(op.values().types()) {
        checks::expect_arguments(*op, combiner, repeat_n(ty, 2))?;
        let is_return = checks::terminator(*op, combiner)?.is(ReduceReturn::DEF);
        op.require(
            is_return,
            "needs its regions to end with `scf.reduce.return`",
        )?;
        checks::expect_yielded(*op, combiner, repeat_n(ty, 1))?;
    }
    Ok(())
}
