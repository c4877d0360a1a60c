//! The ops that run one of their regions once.

use super::{Yield, simplify};
use crate::common::constraints::{I1, INDEX};
use crate::common::{checks, syntax};
use koine_ir::declare::{DenseArray, Flag, Property};
use koine_ir::definition::{Directive, PrintedPart, ReadPart};
use koine_ir::interfaces::RegionFlow;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::verify::{Scope, expect_types};
use koine_ir::{Attr, Diagnostic, NewOp, Op, Type, ops};
use rustc_hash::FxHashSet;

ops! {
    /// Runs its first region if the condition is true, and otherwise its second, which may be empty if there are no results.
    pub If = "scf.if"(condition: I1) -> (variadic results) {
        regions(then_region, else_region),
        traits(NO_REGION_ARGUMENTS | SPECULATABLE),
        effects(NESTED),
        implicit_terminator(Yield::DEF),
        syntax(parse_if, print_if),
        verify_regions(verify_if),
        implements(RegionFlow::IF.filling(|builder| { Yield::build(builder, &[]); })),
        rewrite(simplify::select_outer_values, simplify::use_known_condition),
    }

    /// Runs the region of the case that equals its operand, or else the default.
    pub IndexSwitch = "scf.index_switch"(index: INDEX) -> (variadic results) {
        properties(cases: DenseArray<i64>),
        regions(default_region, variadic case_regions),
        traits(NO_REGION_ARGUMENTS),
        effects(NESTED),
        implicit_terminator(Yield::DEF),
        format("$index attr-dict (`->` type($results)^)? `` custom<Cases>($cases, $case_regions) `\\n` `` `default` $default_region"),
        directives(&[Directive::over_parts("Cases", parse_cases, print_cases)]),
        verify_regions(verify_switch),
        implements(RegionFlow::CHOICE.choosing(chosen_region)),
    }

    /// Runs its region, which may have several blocks. With `no_inline` it stays a region.
    pub ExecuteRegion = "scf.execute_region"() -> (variadic results) {
        properties(no_inline: Flag),
        regions(body),
        traits(NO_REGION_ARGUMENTS),
        effects(NESTED),
        syntax(parse_execute_region, print_execute_region),
        verify_regions(verify_execute_region),
        implements(RegionFlow::ONCE.choosing(|op, _| if ExecuteRegion::NO_INLINE_KEY.get(op) { None } else { Some(0) })),
    }
}

fn parse_if<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let condition = parser.operand()?;
    op.operand(parser.resolve(condition, Type::I1)?);
    op.results(syntax::parse_arrow_types(parser)?);
    syntax::parse_branches(parser, op)?;
    parser.attr_dict(op)
}

fn print_if(printer: &mut Printer<'_>, op: Op<'_>) {
    printer.text(" ").value(op.operand(0));
    syntax::print_arrow_list(printer, op.results());
    syntax::print_branches(printer, op);
    printer.attr_dict(op, &[]);
}

fn verify_if(op: If<'_>, _: &Scope<'_>) -> Result<(), Diagnostic> {
    checks::expect_yielded(*op, op.then_region(), op.results().types())?;
    if op.else_region().entry().is_none() {
        return op.require(
            op.results().is_empty(),
            "has results, so it needs an `else`",
        );
    }
    checks::expect_yielded(*op, op.else_region(), op.results().types())
}

fn parse_cases<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
    parts: &mut [ReadPart],
) -> Parsed<()> {
    let mut cases = Vec::new();
    while parser.eat("case") {
        cases.push(syntax::parse_i64(parser)?);
        parser.region(op, &[])?;
    }
    parts[0].attr = DenseArray::<i64>::write(parser.context(), cases);
    Ok(())
}

fn print_cases(printer: &mut Printer<'_>, op: Op<'_>, _: &[PrintedPart<'_>]) {
    syntax::print_stray_space(printer);
    for (case, region) in IndexSwitch::CASES_KEY
        .get(op)
        .into_iter()
        .zip(op.regions().skip(1))
    {
        printer
            .newline()
            .text("case ")
            .integer(case)
            .text(" ")
            .region(region);
    }
}

fn verify_switch(op: IndexSwitch<'_>, _: &Scope<'_>) -> Result<(), Diagnostic> {
    let cases = op.cases();
    op.require(
        cases.len() == op.case_regions().len(),
        "needs one value for each of its cases",
    )?;
    let mut seen = FxHashSet::default();
    for case in cases {
        op.require(seen.insert(case), format_args!("has the case {case} twice"))?;
    }
    for region in op.regions() {
        checks::expect_yielded(*op, region, op.results().types())?;
    }
    Ok(())
}

fn chosen_region(op: Op<'_>, constants: &[Option<Attr>]) -> Option<usize> {
    let cases = IndexSwitch::CASES_KEY.get(op);
    if cases.is_empty() {
        return Some(0);
    }
    let index = constants[0]?.as_int(op.context())?;
    Some(
        cases
            .iter()
            .position(|&case| i128::from(case) == index)
            .map_or(0, |position| position + 1),
    )
}

fn parse_execute_region<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    op.results(syntax::parse_arrow_types(parser)?);
    ExecuteRegion::NO_INLINE_KEY.set_on(op, parser.eat("no_inline"));
    parser.region(op, &[])?;
    parser.attr_dict(op)
}

fn print_execute_region(printer: &mut Printer<'_>, op: Op<'_>) {
    syntax::print_arrow_types(printer, op.results());
    if ExecuteRegion::NO_INLINE_KEY.get(op) {
        printer.text(" no_inline");
    }
    printer
        .text(" ")
        .region(op.region(0))
        .attr_dict(op, &[ExecuteRegion::NO_INLINE_KEY.name()]);
}

fn verify_execute_region(op: ExecuteRegion<'_>, _: &Scope<'_>) -> Result<(), Diagnostic> {
    checks::entry_block(*op, op.body())?;
    for block in op.body().blocks() {
        if let Some(exit) = block.last_op().and_then(Yield::of) {
            expect_types(
                *op,
                "the values that its region yields",
                exit.values().types(),
                op.results().types(),
            )?;
        }
    }
    Ok(())
}
