//! `affine.if`

use super::Yield;
use super::maps::{POSITIVE_DIVISORS, numbers};
use super::scope::{NEEDS_SCOPE, verify_inputs};
use super::syntax::{parse_applied, print_applied};
use crate::common::checks::entry_block;
use crate::common::syntax::{parse_arrow_types, parse_branches, print_arrow_types, print_branches};
use koine_ir::affine::IntegerSet;
use koine_ir::interfaces::RegionFlow;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::verify::Scope;
use koine_ir::{Attr, Diagnostic, NewOp, Op};

const FLOW: RegionFlow = RegionFlow::CHOICE
    .choosing(choose_region)
    .filling(|builder| {
        Yield::build(builder, &[]);
    });

koine_ir::ops! {
    /// Runs its first region if its inputs are in a set, and otherwise its second. Without results it needs no `else`.
    pub If = "affine.if"(variadic inputs) -> (variadic results) {
        properties(condition: IntegerSet),
        regions(then, otherwise),
        implicit_terminator(Yield::DEF),
        traits(NO_REGION_ARGUMENTS), effects(NESTED),
        syntax(parse_if, print_if),
        implements(FLOW, NEEDS_SCOPE, POSITIVE_DIVISORS),
        verify(|op, scope| verify_if(op, scope)),
    }
}

fn verify_if(op: If<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    let set = op.condition();
    verify_inputs(*op, scope, op.inputs(), set.dimensions, set.symbols)?;
    entry_block(*op, op.then())?;
    op.require(
        op.results().is_empty() || op.otherwise().entry().is_some(),
        "has results, so it needs an `else`",
    )
}

fn choose_region(op: Op<'_>, constants: &[Option<Attr>]) -> Option<usize> {
    let holds = If::CONDITION_KEY
        .read(op)?
        .contains(&numbers(op.context(), constants)?)?;
    Some(if holds { 0 } else { 1 })
}

fn parse_if<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let condition = parse_applied(parser)?;
    op.attr(If::CONDITION_KEY.name(), condition.map);
    op.operands(condition.resolve(parser)?)
        .results(parse_arrow_types(parser)?);
    parse_branches(parser, op)?;
    parser.attr_dict(op)
}

fn print_if(printer: &mut Printer<'_>, op: Op<'_>) {
    let name = If::CONDITION_KEY.name();
    if let Some(condition) = op.attr(name) {
        print_applied(printer.text(" "), condition, op.operands());
    }
    print_arrow_types(printer, op.results());
    print_branches(printer, op);
    printer.attr_dict(op, &[name]);
}
