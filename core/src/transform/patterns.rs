//! Applies patterns until none applies, looking again only at the ops that an edit touched.

use super::Rewriter;
use super::simplify::{is_unused, take_chosen_region};
use crate::definition::{Folded, OpDef, Traits};
use crate::{Attr, Diagnostic, Op, OpId, Value, ValueId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::VecDeque;

type OpTest<'p> = Box<dyn Fn(Op<'_>) -> bool + Sync + 'p>;
type BoxedPattern<'p> = Box<dyn Fn(&mut Rewriter<'_>, OpId) -> Option<()> + Sync + 'p>;

/// Patterns that have not settled after this many rewrites for each op are taken to undo each other.
pub(super) const REWRITES_PER_OP: usize = 256;

/// Why the driver stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// No pattern applied at all.
    Idle,
    Settled,
    AtLimit,
}

/// A set of [patterns](super::Pattern), and the driver that applies them to a body.
///
/// The driver also erases the ops without regions or side effects that it finds unused.
#[derive(Default)]
pub struct Patterns<'p> {
    by_op: FxHashMap<String, Vec<BoxedPattern<'p>>>,
    on_any: Vec<BoxedPattern<'p>>,
    is_canonical: bool,
    /// The ops whose definitions' rewrites are left out.
    exempt: Option<OpTest<'p>>,
    is_bottom_up: bool,
    limit: Option<usize>,
}

impl<'p> Patterns<'p> {
    /// A set with no patterns.
    pub fn new() -> Self {
        Self::default()
    }

    /// The folds and patterns that each op's definition gives, a constant moved to the right of a
    /// commutative op, and the region that constants choose. They are tried before any that are added.
    pub fn canonical() -> Self {
        Self {
            is_canonical: true,
            ..Self::default()
        }
    }

    /// Adds a pattern for the ops of `def`. Patterns are tried in the order they were added.
    pub fn on(
        mut self,
        def: &OpDef,
        pattern: impl Fn(&mut Rewriter<'_>, OpId) -> Option<()> + Sync + 'p,
    ) -> Self {
        self.by_op
            .entry(def.name().to_owned())
            .or_default()
            .push(Box::new(pattern));
        self
    }

    /// Adds a pattern for every op, which is tried after those for that op's definition.
    pub fn on_any(
        mut self,
        pattern: impl Fn(&mut Rewriter<'_>, OpId) -> Option<()> + Sync + 'p,
    ) -> Self {
        self.on_any.push(Box::new(pattern));
        self
    }

    /// Stops after `count` rewrites in a body, which helps to find the one that is wrong.
    pub fn limit(self, count: usize) -> Self {
        Self {
            limit: Some(count),
            ..self
        }
    }

    /// Starts at the last op of a body rather than at the first.
    pub fn bottom_up(self) -> Self {
        Self {
            is_bottom_up: true,
            ..self
        }
    }

    /// Leaves out the rewrites that the definitions give to the ops that pass `test`.
    pub(super) fn without_rewrites_of(self, test: impl Fn(Op<'_>) -> bool + Sync + 'p) -> Self {
        Self {
            exempt: Some(Box::new(test)),
            ..self
        }
    }

    /// Rewrites until no pattern applies. It is an error if that does not come about.
    pub fn apply(&self, rewriter: &mut Rewriter<'_>) -> Result<(), Diagnostic> {
        self.run(rewriter, rewriter.ops())?;
        Ok(())
    }

    /// Starts from `ops`, which are in order.
    pub(super) fn run(
        &self,
        rewriter: &mut Rewriter<'_>,
        ops: Vec<OpId>,
    ) -> Result<Ending, Diagnostic> {
        let outer = rewriter.touched.replace(Vec::new());
        let ending = self.settle(rewriter, ops);
        rewriter.touched = outer;
        ending
    }

    fn settle(
        &self,
        rewriter: &mut Rewriter<'_>,
        mut ops: Vec<OpId>,
    ) -> Result<Ending, Diagnostic> {
        if self.is_bottom_up {
            ops.reverse();
        }
        let patience = (ops.len().max(rewriter.body().op_capacity()) + 1) * REWRITES_PER_OP;
        let mut worklist = Worklist::default();
        worklist.extend(ops);
        let mut rewrites = 0;
        while let Some(op) = worklist.pop() {
            if rewriter.is_erased(op) {
                continue;
            }
            if self.limit == Some(rewrites) {
                return Ok(Ending::AtLimit);
            }
            let first_new = rewriter.body().op_capacity();
            if is_unused(rewriter.op(op)) {
                rewriter.erase(op);
            } else if self.rewrite(rewriter, op) {
                rewrites += 1;
                rewriter.op(op).require(
                    rewrites <= patience,
                    "is rewritten without end, because its patterns do not settle",
                )?;
                worklist.extend(rewriter.body().ops_since(first_new));
                worklist.push(op);
                for result in rewriter.op(op).results() {
                    worklist.extend(result.users().map(Op::id));
                }
            }
            if let Some(touched) = &mut rewriter.touched {
                worklist.extend(touched.drain(..));
            }
        }
        Ok(if rewrites == 0 {
            Ending::Idle
        } else {
            Ending::Settled
        })
    }

    /// Applies the first pattern that fits `op`, and says whether there was one.
    fn rewrite(&self, rewriter: &mut Rewriter<'_>, op: OpId) -> bool {
        rewriter.before(op);
        if self.is_canonical && self.canonicalize(rewriter, op) {
            return true;
        }
        if self.by_op.is_empty() && self.on_any.is_empty() {
            return false;
        }
        let name = rewriter.op(op).name();
        let own = self.by_op.get(name).map_or(&[][..], Vec::as_slice);
        for pattern in own.iter().chain(&self.on_any) {
            if pattern(rewriter, op).is_some() {
                return true;
            }
        }
        false
    }

    fn canonicalize(&self, rewriter: &mut Rewriter<'_>, op: OpId) -> bool {
        let Some(def) = rewriter.op(op).op_name().def(rewriter.context()) else {
            return false;
        };
        let constants: SmallVec<[_; 4]> = rewriter.op(op).operands().map(Value::constant).collect();
        if fold(rewriter, op, &constants) || move_constant_right(rewriter, op, &constants) {
            return true;
        }
        if let Some(is_exempt) = &self.exempt
            && is_exempt(rewriter.op(op))
        {
            return false;
        }
        if !def.region_defs().is_empty() && take_chosen_region(rewriter, op, &constants).is_some() {
            return true;
        }
        for pattern in def.all_patterns() {
            if pattern(rewriter, op).is_some() {
                return true;
            }
        }
        false
    }
}

/// Redirects the uses of the op, and says whether it has. The driver then erases it, unless it has side effects.
fn fold(rewriter: &mut Rewriter<'_>, id: OpId, constants: &[Option<Attr>]) -> bool {
    let op = rewriter.op(id);
    if op.has(Traits::CONSTANT) || !op.results().any(Value::is_used) {
        return false;
    }
    let mut has_folded = false;
    for (index, folded) in op.fold_given(constants).into_iter().flatten().enumerate() {
        let old = rewriter.body().result(id, index);
        if let Some(new) = stand_in(rewriter, id, old, folded) {
            rewriter.replace_uses(old, new);
            has_folded = true;
        }
    }
    has_folded
}

/// The value that takes the place of `old`, a result of `op`.
fn stand_in(
    rewriter: &mut Rewriter<'_>,
    op: OpId,
    old: ValueId,
    folded: Folded,
) -> Option<ValueId> {
    let result = rewriter.value(old);
    let ty = result.ty();
    if !result.is_used() {
        return None;
    }
    match folded {
        Folded::Value(new) => {
            let value = rewriter.value(new);
            let is_local = value
                .defining_op()
                .is_some_and(|source| source.has(Traits::BLOCK_LOCAL));
            let would_leave = is_local && result.users().any(|user| user.block() != value.block());
            if new == old || value.ty() != ty || would_leave {
                return None;
            }
            Some(new)
        }
        Folded::Constant(value) => {
            let context = rewriter.context();
            let dialect = rewriter.op(op).op_name().dialect(context);
            let dialect = context.registry().dialect(dialect)?;
            dialect.build_constant(rewriter, value, ty)
        }
    }
}

/// Says whether it has moved one.
fn move_constant_right(rewriter: &mut Rewriter<'_>, id: OpId, constants: &[Option<Attr>]) -> bool {
    let op = rewriter.op(id);
    if !matches!(constants, [Some(_), None]) || !op.has(Traits::COMMUTATIVE) {
        return false;
    }
    let left = op.operand(0);
    let right = op.operand(1);
    let can_swap = left.ty() == right.ty();
    if can_swap {
        rewriter.set_operands(id, &[right.id(), left.id()]);
    }
    can_swap
}

/// A queue that holds each op at most once.
#[derive(Default)]
struct Worklist {
    queue: VecDeque<OpId>,
    is_queued: Vec<bool>,
}

impl Worklist {
    fn push(&mut self, op: OpId) {
        if op.index() >= self.is_queued.len() {
            self.is_queued.resize(op.index() + 1, false);
        }
        if !self.is_queued[op.index()] {
            self.is_queued[op.index()] = true;
            self.queue.push_back(op);
        }
    }

    fn extend(&mut self, ops: impl IntoIterator<Item = OpId>) {
        for op in ops {
            self.push(op);
        }
    }

    fn pop(&mut self) -> Option<OpId> {
        let op = self.queue.pop_front()?;
        self.is_queued[op.index()] = false;
        Some(op)
    }
}
