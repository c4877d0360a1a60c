//! The loop whose trips are threads, each of which writes its own part of some tensors.

use crate::common::constraints::{INDEX, TENSOR};
use crate::common::mixed::{self, Mixed, MixedText};
use crate::common::{checks, syntax};
use crate::tensor::ParallelInsertSlice;
use koine_ir::declare::DenseArray;
use koine_ir::definition::{AttrConstraint, OPERAND_SEGMENTS};
use koine_ir::interfaces::LoopLike;
use koine_ir::print::{Hidden, Printer};
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::verify::{Scope, expect_types};
use koine_ir::{Attr, AttrKind, Context, Diagnostic, NewOp, Op, Type, ops};
use std::iter::repeat_n;

const MAPPING: AttrConstraint = AttrConstraint::new(
    "an array of a dialect's names for processors",
    |context, attr| {
        let is_of_dialect = |item: &Attr| {
            matches!(
                item.kind(context),
                AttrKind::Enum { .. } | AttrKind::Dialect { .. } | AttrKind::Opaque { .. }
            )
        };
        attr.as_array(context)
            .is_some_and(|items| items.iter().all(is_of_dialect))
    },
);

ops! {
    /// Runs its region for every point of a grid at once. The region also gets each shared tensor, and the
    /// results are those tensors with the slices that its terminator puts in.
    pub Forall = "scf.forall"(variadic lower: INDEX, variadic upper: INDEX, variadic step: INDEX, variadic shared: TENSOR) -> (variadic results) {
        properties(
            static_lower as "staticLowerBound": DenseArray<i64>,
            static_upper as "staticUpperBound": DenseArray<i64>,
            static_step as "staticStep": DenseArray<i64>,
            mapping: Option<Vec<Attr>> where MAPPING,
        ),
        regions(body),
        effects(NESTED),
        implicit_terminator(InParallel::DEF),
        syntax(parse, print),
        verify_regions(verify),
        implements(LoopLike),
    }

    /// Ends the region of an `scf.forall`, and holds the ops that put this thread's slices in the shared tensors.
    pub InParallel = "scf.forall.in_parallel"() {
        regions(body),
        traits(TERMINATOR | NO_TERMINATOR | SINGLE_BLOCK | GRAPH_REGIONS | NO_REGION_ARGUMENTS),
        effects(PURE),
        parents(&["scf.forall"]),
        format("$body attr-dict"),
        verify_regions(|op, _| checks::entry_block(*op, op.body()).map(drop)),
    }
}

impl<'a> Forall<'a> {
    /// The lower bounds, the upper bounds and the steps.
    pub fn bounds(self) -> [Vec<Mixed<'a>>; 3] {
        [
            Mixed::list(&self.static_lower(), self.lower()),
            Mixed::list(&self.static_upper(), self.upper()),
            Mixed::list(&self.static_step(), self.step()),
        ]
    }
}

fn parse<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let mut names = syntax::parse_operand_list(parser, "(", ")")?;
    let rank = names.len();
    let all = |number| MixedText {
        array: vec![number; rank],
        operands: Vec::new(),
    };
    let mut lists = Vec::new();
    if parser.eat("in") {
        lists.extend([all(0), mixed::parse(parser, "(", ")")?, all(1)]);
    } else {
        for token in ["=", "to", "step"] {
            parser.expect(token)?;
            lists.push(mixed::parse(parser, "(", ")")?);
        }
    }
    let keys = [
        Forall::STATIC_LOWER_KEY,
        Forall::STATIC_UPPER_KEY,
        Forall::STATIC_STEP_KEY,
    ];
    for (key, list) in keys.into_iter().zip(lists) {
        op.operands(parser.resolve_all(&list.operands, &vec![Type::INDEX; list.operands.len()])?);
        key.set_on(op, list.array);
    }
    let mut shared = syntax::Assignments::default();
    if parser.eat("shared_outs") {
        shared = syntax::parse_assignments(parser)?;
    }
    let results = syntax::parse_arrow_types(parser)?;
    op.operands(parser.resolve_all(&shared.operands, &results)?)
        .results(results.iter().copied());
    names.extend(shared.names);
    parser.region(
        op,
        &syntax::arguments(&names, repeat_n(Type::INDEX, rank).chain(results)),
    )?;
    parser.attr_dict(op)
}

fn print(printer: &mut Printer<'_>, op: Op<'_>) {
    let Some(op) = Forall::of(op) else { return };
    let Some(entry) = op.body().entry() else {
        return;
    };
    let lower = op.static_lower();
    let step = op.static_step();
    let rank = lower.len();
    printer.text(" (").values(entry.arguments().slice(0..rank));
    if lower.iter().all(|&bound| bound == 0) && step.iter().all(|&step| step == 1) {
        mixed::print(printer.text(") in ("), &op.static_upper(), op.upper());
    } else {
        mixed::print(printer.text(") = ("), &lower, op.lower());
        mixed::print(printer.text(") to ("), &op.static_upper(), op.upper());
        mixed::print(printer.text(") step ("), &step, op.step());
    }
    printer.text(")");
    syntax::print_assignments(
        printer,
        " shared_outs",
        entry.arguments().slice(rank..usize::MAX),
        op.shared(),
    );
    syntax::print_arrow_list(printer, op.results());
    let hidden = if op.results().is_empty() {
        Hidden::all()
    } else {
        Hidden::ARGUMENTS
    };
    let keys = [
        Forall::STATIC_LOWER_KEY,
        Forall::STATIC_UPPER_KEY,
        Forall::STATIC_STEP_KEY,
    ];
    let [lower, upper, step] = keys.map(|key| key.name());
    printer
        .text(" ")
        .region_hiding(op.body(), hidden)
        .attr_dict(*op, &[lower, upper, step, OPERAND_SEGMENTS]);
}

fn verify(op: Forall<'_>, _: &Scope<'_>) -> Result<(), Diagnostic> {
    let rank = op.static_lower().len();
    mixed::check(*op, "lower bounds", &op.static_lower(), &op.lower(), rank)?;
    mixed::check(*op, "upper bounds", &op.static_upper(), &op.upper(), rank)?;
    mixed::check(*op, "steps", &op.static_step(), &op.step(), rank)?;
    expect_types(
        *op,
        "its shared tensors",
        op.shared().types(),
        op.results().types(),
    )?;
    checks::expect_arguments(
        *op,
        op.body(),
        repeat_n(Type::INDEX, rank).chain(op.results().types()),
    )?;
    let mut processors = op.mapping().unwrap_or_default();
    processors.retain(|&item| !is_mask(op.context(), item));
    op.require(
        processors.is_empty() || processors.len() == rank,
        "needs its `mapping` to have an entry for each dimension",
    )?;
    let shared = checks::entry_block(*op, op.body())?
        .arguments()
        .slice(rank..usize::MAX);
    for inside in checks::terminator(*op, op.body())?.children() {
        let Some(insertion) = ParallelInsertSlice::of(inside) else {
            inside.require(
                inside.def().is_none(),
                "cannot be inside `scf.forall.in_parallel`",
            )?;
            continue;
        };
        let is_shared = shared.clone().any(|tensor| tensor == insertion.dest());
        inside.require(
            is_shared,
            "can only insert into a shared tensor of its loop",
        )?;
    }
    Ok(())
}

/// A mask says which processors take part, and stands for no dimension.
fn is_mask(context: &Context, attr: Attr) -> bool {
    matches!(attr.kind(context), AttrKind::Dialect { def, .. } if def.name() == "gpu.mask")
}
