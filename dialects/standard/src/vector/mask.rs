//! `vector.mask`, and what it needs of the op inside it.

use super::shapes::{MASK, expect_type};
use crate::common::checks::{entry_block, expect_yielded};
use crate::common::constraints::VECTOR;
use crate::common::syntax::parse_arrow_types;
use crate::common::vector_type;
use koine_ir::definition::{Effects, EffectsOf, Interface};
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::{Diagnostic, Dimension, NewOp, Op, Type};

/// An op that can stand in a [`vector.mask`](Mask).
#[derive(Clone, Copy, Debug)]
pub struct Maskable {
    shape: fn(Op<'_>) -> Vec<Dimension>,
    takes_pass_thru: bool,
}

impl Maskable {
    /// Its mask has this shape.
    pub const fn over(shape: fn(Op<'_>) -> Vec<Dimension>) -> Self {
        Self {
            shape,
            takes_pass_thru: false,
        }
    }

    /// The lanes of its result that are masked off can come from another vector.
    pub const fn with_pass_thru(self) -> Self {
        Self {
            takes_pass_thru: true,
            ..self
        }
    }
}

impl Interface for Maskable {
    fn name(&self) -> &'static str {
        "Maskable"
    }
}

pub(super) const PURE_UNLESS_MASKED: EffectsOf = EffectsOf {
    effects: |op| unless_masked(op, Effects::PURE),
};

pub(super) fn is_masked(op: Op<'_>) -> bool {
    op.parent().is_some_and(|parent| parent.is(Mask::DEF))
}

/// Under a mask an op depends on which lanes run it, so it is not the same as an equal one outside.
pub(super) fn unless_masked(op: Op<'_>, effects: Effects) -> Effects {
    if is_masked(op) {
        effects | Effects::CONVERGENT
    } else {
        effects
    }
}

koine_ir::ops! {
    /// Runs the one op in its region on only the lanes where the mask is true.
    pub Mask = "vector.mask"(mask: MASK, optional pass_thru) -> (variadic results) {
        regions(body),
        implicit_terminator(Yield::DEF),
        traits(NO_REGION_ARGUMENTS), effects(NESTED),
        syntax(parse_mask, print_mask), fits_syntax(has_plain_yield),
        verify_regions(|op, _| verify_mask(op)),
    }

    /// Ends the region of a `vector.mask`, and gives its results.
    pub Yield = "vector.yield"(variadic operands) {
        traits(TERMINATOR | SPECULATABLE), effects(PURE),
        format("attr-dict ($operands^ `:` type($operands))?"),
    }
}

impl<'a> Mask<'a> {
    /// The op that it masks, unless it only yields.
    pub fn masked_op(self) -> Option<Op<'a>> {
        self.body()
            .entry()?
            .first_op()
            .filter(|op| !op.is(Yield::DEF))
    }
}

fn verify_mask(op: Mask<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let block = entry_block(*op, op.body())?;
    op.require(block.ops().nth(2).is_none(), "can mask only one op")?;
    expect_yielded(*op, op.body(), op.results().types())?;
    let Some(masked) = op.masked_op() else {
        return Ok(());
    };
    let Some(maskable) = masked.interface::<Maskable>() else {
        return Err(op.error(format_args!("cannot mask `{}`", masked.name())));
    };
    let yields_results = block
        .last_op()
        .is_some_and(|last| last.operands().eq(masked.results()));
    op.require(
        yields_results,
        "must yield the results of the op that it masks",
    )?;
    let vectors = masked
        .results()
        .types()
        .filter(|&ty| VECTOR.allows(context, ty));
    op.require(vectors.count() <= 1, "can give only one vector")?;
    expect_type(
        *op,
        "its mask",
        op.mask(),
        vector_type(context, &(maskable.shape)(masked), Type::I1),
    )?;
    let Some(pass_thru) = op.pass_thru() else {
        return Ok(());
    };
    op.require(
        maskable.takes_pass_thru && masked.results().len() == 1,
        format_args!("cannot pass a value through `{}`", masked.name()),
    )?;
    expect_type(
        *op,
        "what it passes through",
        pass_thru,
        masked.result(0).ty(),
    )
}

/// The syntax shows one op, so after another the terminator can hold nothing of its own.
fn has_plain_yield(op: Op<'_>) -> bool {
    let Some(op) = Mask::of(op) else { return false };
    let is_typed = op.pass_thru().is_none()
        || op.pass_thru().map(|value| value.ty()) == op.results().types().next();
    is_typed
        && op
            .masked_op()
            .and_then(Op::next)
            .is_none_or(|last| last.attrs().is_empty())
}

fn parse_mask<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let mask = parser.operand()?;
    let pass_thru = if parser.eat(",") {
        Some(parser.operand()?)
    } else {
        None
    };
    parser.region(op, &[])?;
    yield_results(parser, op);
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let mask_type = parser.ty()?;
    let mut results = parse_arrow_types(parser)?;
    while !results.is_empty() && parser.eat(",") {
        results.push(parser.ty()?);
    }
    op.operand(parser.resolve(mask, mask_type)?);
    op.operands(parser.resolve_all(
        pass_thru.as_slice(),
        &results[..pass_thru.iter().len().min(results.len())],
    )?);
    op.results(results);
    Ok(())
}

/// Makes a terminator that was left out yield the results of the op before it.
fn yield_results<'c>(parser: &mut dyn OpParser<'c>, op: &NewOp<'c>) {
    let context = parser.context();
    let body = parser.body();
    let last = op
        .last_region()
        .and_then(|region| body.region(context, region).entry()?.last_op());
    if let Some(last) = last
        && last.operands().is_empty()
        && let Some(masked) = last.previous()
    {
        let results: Vec<_> = masked.results().ids().collect();
        let last = last.id();
        body.set_operands(last, &results);
    }
}

fn print_mask(printer: &mut Printer<'_>, op: Op<'_>) {
    printer.text(" ").values(op.operands()).text(" ");
    if printer.keeps_locations() {
        printer.region(op.region(0));
    } else {
        printer.text("{ ");
        printer.optional(op.children().next(), Printer::op_without_results);
        printer.text(" }");
    }
    printer
        .attr_dict(op, &[])
        .text(" : ")
        .ty(op.operand(0).ty());
    if !op.results().is_empty() {
        printer.text(" -> ").types(op.results().types());
    }
}
