//! Applies patterns until none applies, looking again only at the ops that an edit touched.

use super::Rewriter;
use super::passes::is_unused;
use crate::definition::{Folded, OpDef, Traits, dialect_of};
use crate::{Diagnostic, OpId};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

type Boxed<'p> = Box<dyn Fn(&mut Rewriter<'_>, OpId) -> Option<()> + Sync + 'p>;

/// Patterns that have not settled after this many rewrites for each op are taken to undo each other.
const REWRITES_PER_OP: usize = 256;

/// A set of [patterns](super::Pattern), and the driver that applies them to a body.
///
/// The driver also erases the ops without regions or side effects that it finds unused.
#[derive(Default)]
pub struct Patterns<'p> {
    by_op: FxHashMap<&'static str, Vec<Boxed<'p>>>,
    on_any: Vec<Boxed<'p>>,
    is_canonical: bool,
    limit: Option<usize>,
}

impl<'p> Patterns<'p> {
    /// A set with no patterns.
    pub fn new() -> Self {
        Self::default()
    }

    /// The folds and patterns that each op's definition gives, and a constant moved to the right of
    /// a commutative op. They are tried before any that are added.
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
            .entry(def.name())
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

    /// Rewrites until no pattern applies. It is an error if that does not come about.
    pub fn apply(&self, rewriter: &mut Rewriter<'_>) -> Result<(), Diagnostic> {
        let outer = rewriter.touched.replace(Vec::new());
        let settled = self.settle(rewriter);
        rewriter.touched = outer;
        settled
    }

    fn settle(&self, rewriter: &mut Rewriter<'_>) -> Result<(), Diagnostic> {
        let mut worklist = Worklist::default();
        worklist.extend(rewriter.ops());
        let mut rewrites = 0;
        let patience = (worklist.queue.len() + 1) * REWRITES_PER_OP;
        while let Some(op) = worklist.pop().filter(|_| Some(rewrites) != self.limit) {
            if rewriter.is_erased(op) {
                continue;
            }
            let first_new = rewriter.body().op_capacity();
            if is_unused(rewriter.op(op)) {
                rewriter.erase(op);
            } else if self.rewrite(rewriter, op).is_some() {
                rewrites += 1;
                if rewrites > patience {
                    return Err(rewriter
                        .op(op)
                        .error("is rewritten without end, because its patterns do not settle"));
                }
                worklist.extend(rewriter.body().ops_since(first_new).chain([op]));
                worklist.extend(
                    rewriter
                        .op(op)
                        .results()
                        .flat_map(|result| result.users())
                        .map(|user| user.id()),
                );
            }
            worklist.extend(
                rewriter
                    .touched
                    .iter_mut()
                    .flat_map(|touched| touched.drain(..)),
            );
        }
        Ok(())
    }

    fn rewrite(&self, rewriter: &mut Rewriter<'_>, op: OpId) -> Option<()> {
        let def = rewriter.op(op).def();
        rewriter.before(op);
        let canonical = def.filter(|_| self.is_canonical).and_then(|def| {
            fold(rewriter, op)
                .or_else(|| move_constant_right(rewriter, op))
                .or_else(|| {
                    def.all_patterns()
                        .iter()
                        .find_map(|pattern| pattern(rewriter, op))
                })
        });
        let added = def
            .and_then(|def| self.by_op.get(def.name()))
            .into_iter()
            .flatten();
        canonical.or_else(|| {
            added
                .chain(&self.on_any)
                .find_map(|pattern| pattern(rewriter, op))
        })
    }
}

/// Redirects the uses of the op. The driver then erases it, unless it has side effects.
fn fold(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = rewriter.op(id);
    let result = op
        .results()
        .next()
        .filter(|result| result.is_used() && !op.has(Traits::CONSTANT))?;
    let old = result.id();
    let ty = result.ty();
    let new = match op.folded()? {
        Folded::Value(new) => {
            let value = rewriter.value(new);
            let is_local = value
                .defining_op()
                .is_some_and(|source| source.has(Traits::BLOCK_LOCAL));
            let would_leave = is_local && result.users().any(|user| user.block() != value.block());
            (new != old && value.ty() == ty && !would_leave).then_some(new)?
        }
        Folded::Constant(value) => rewriter
            .context()
            .registry()
            .dialect(dialect_of(op.name()))?
            .build_constant(rewriter, value, ty)?,
    };
    rewriter.replace_uses(old, new);
    Some(())
}

fn move_constant_right(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = Some(rewriter.op(id))
        .filter(|op| op.has(Traits::COMMUTATIVE) && op.operands().len() == 2)?;
    let left = op.operand(0);
    let right = op.operand(1);
    let is_backwards =
        left.constant().is_some() && right.constant().is_none() && left.ty() == right.ty();
    let swapped = [right.id(), left.id()];
    is_backwards.then(|| rewriter.set_operands(id, &swapped))
}

/// A queue that holds each op at most once.
#[derive(Default)]
struct Worklist {
    queue: VecDeque<OpId>,
    is_queued: Vec<bool>,
}

impl Worklist {
    fn extend(&mut self, ops: impl IntoIterator<Item = OpId>) {
        for op in ops {
            self.is_queued
                .resize(self.is_queued.len().max(op.index() + 1), false);
            if !std::mem::replace(&mut self.is_queued[op.index()], true) {
                self.queue.push_back(op);
            }
        }
    }

    fn pop(&mut self) -> Option<OpId> {
        self.queue
            .pop_front()
            .inspect(|op| self.is_queued[op.index()] = false)
    }
}
