//! Turns the loops whose trips may run in any order into nests of `scf.for`.

use super::{For, Forall, Parallel, Yield};
use crate::common::mixed::MixedId;
use crate::common::refuse_replaced;
use koine_ir::transform::{Pass, Rewriter, for_each_body};
use koine_ir::{Diagnostic, InsertPoint, OpId, ValueId};

/// `--scf-sequentialize`
pub static SEQUENTIALIZE: Pass = Pass::new(
    "scf-sequentialize",
    "Turns each `scf.parallel` and `scf.forall` into nested `scf.for`.",
    |module, _| {
        refuse_replaced(module, &[&super::DIALECT])?;
        for_each_body(module, sequentialize)
    },
)
.group(crate::LOWERINGS);

pub(super) fn sequentialize(rewriter: &mut Rewriter<'_>) -> Result<(), Diagnostic> {
    for op in rewriter.ops() {
        if rewriter.op(op).is(Parallel::DEF) {
            from_parallel(rewriter, op);
        } else if rewriter.op(op).is(Forall::DEF) {
            from_forall(rewriter, op)?;
        }
    }
    Ok(())
}

/// A nest of loops whose innermost body is still to be filled.
struct Nest {
    counters: Vec<ValueId>,
    /// The carried values in the innermost body.
    carried: Vec<ValueId>,
    /// The innermost `scf.yield`, unless there are no loops.
    exit: Option<OpId>,
    results: Vec<ValueId>,
}

/// Builds a loop for each lower bound, upper bound and step. New ops then go in the innermost.
fn build_nest(rewriter: &mut Rewriter<'_>, bounds: &[[ValueId; 3]], initial: Vec<ValueId>) -> Nest {
    let mut nest = Nest {
        counters: Vec::new(),
        carried: initial,
        exit: None,
        results: Vec::new(),
    };
    for &bounds in bounds {
        let initial = nest.carried.clone();
        let op = For::build_with(rewriter, bounds, &initial, |_, counter, carried| {
            nest.counters.push(counter);
            nest.carried = carried.to_vec();
            carried.to_vec()
        });
        let results = rewriter.results(op);
        match nest.exit {
            Some(outer) => rewriter.set_operands(outer, &results),
            None => nest.results = results,
        }
        let exit = rewriter
            .op(op)
            .children()
            .find_map(Yield::of)
            .expect("it was just built")
            .id();
        nest.exit = Some(exit);
        rewriter.at(InsertPoint::Before(exit));
    }
    nest
}

/// Replaces a verified `scf.parallel`.
pub(crate) fn from_parallel(rewriter: &mut Rewriter<'_>, id: OpId) {
    let op = Parallel::of(rewriter.op(id)).expect("the op is verified");
    let mut bounds = Vec::new();
    for ((lower, upper), step) in op.lower().zip(op.upper()).zip(op.step()) {
        bounds.push([lower.id(), upper.id(), step.id()]);
    }
    let initial = op.initial().ids().collect();
    let body = op.body().entry().expect("the op is verified");
    let reduce = body.last_op().expect("the op is verified").id();
    let body = body.id();
    rewriter.before(id);
    let nest = build_nest(rewriter, &bounds, initial);
    rewriter.inline_block(body, &nest.counters);
    let mut combined = Vec::new();
    for (position, value) in rewriter.operands(reduce).into_iter().enumerate() {
        let combiner = rewriter
            .op(reduce)
            .region(position)
            .entry()
            .expect("the op is verified")
            .id();
        combined.extend(rewriter.inline_yielding(combiner, &[nest.carried[position], value]));
    }
    rewriter.erase(reduce);
    if let Some(exit) = nest.exit {
        rewriter.set_operands(exit, &combined);
    }
    rewriter.replace(id, nest.results);
}

/// Replaces a verified `scf.forall` that shares no tensors.
pub(crate) fn from_forall(rewriter: &mut Rewriter<'_>, id: OpId) -> Result<(), Diagnostic> {
    let op = Forall::of(rewriter.op(id)).expect("the op is verified");
    if !op.shared().is_empty() {
        return Err(op
            .error("cannot become plain loops while it shares tensors")
            .with_help("have it write to memrefs"));
    }
    let body = op.body().entry().expect("the op is verified").id();
    let lists = op
        .bounds()
        .map(|list| list.into_iter().map(MixedId::of).collect::<Vec<_>>());
    rewriter.before(id);
    let mut bounds = Vec::new();
    for dimension in 0..lists[0].len() {
        bounds.push(lists.each_ref().map(|list| list[dimension].build(rewriter)));
    }
    let nest = build_nest(rewriter, &bounds, Vec::new());
    rewriter.inline_yielding(body, &nest.counters);
    rewriter.erase(id);
    Ok(())
}
