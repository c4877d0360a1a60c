//! The printer writes an expression where it is used. This gives a `core.let` to each value for which that would
//! be wrong: one that is used twice or in another block, that would be moved past a write, or whose effects would
//! be reordered or skipped. Named values and very deep expressions get one too, and what is unused is erased.

use crate::step::step;
use koine_core::ops::{Let, Var};
use koine_ir::definition::{Effects, Traits};
use koine_ir::transform::{Rewriter, for_each_function};
use koine_ir::{Op, OpId, ValueId};
use koine_msl::{Function, is_repeatable};

step!(
    "value-to-let",
    "Gives a `core.let` to each value that cannot be written where it is used.",
    accepts(INT8 | VECTOR_ELEMENT_POINTERS | IO_VARIABLES | TARGET_INTERFACE | LOCAL_GLOBALS | POINTERS_IN_STRUCTS),
    adds(NONE),
    |module, _| for_each_function(module, |function| {
        run(function);
        Ok(())
    })
);

/// How deep an expression may nest.
const DEEPEST: u32 = 12;

/// An expression that is waiting for its only use. It is right where its op stands.
#[derive(Clone, Copy, Default)]
struct Tree {
    depth: u32,
    /// How many writes came before it, if it reads memory.
    read_after: Option<u32>,
    /// The step at which it stands, if it has effects: then it may move only into the very next op.
    pinned_at: Option<u32>,
}

struct Binder<'r, 'a> {
    function: &'r mut Rewriter<'a>,
    /// By the index of their values.
    waiting: Vec<Option<Tree>>,
    writes: u32,
    step: u32,
}

fn is_declaration(op: Op<'_>) -> bool {
    op.is(Let::DEF) || op.is(Var::DEF)
}

fn run(function: &mut Rewriter<'_>) {
    let mut ops = function.ops();
    ops.reverse();
    ops.retain(|&op| {
        let view = function.op(op);
        let is_unused = view.results().len() == 1 && !view.result(0).is_used() && view.regions().len() == 0;
        let is_dead = is_unused && Effects::READ.contains(view.effects()) && !is_declaration(view);
        if is_dead {
            function.erase(op);
        }
        !is_dead
    });
    let waiting = vec![None; function.body().value_capacity()];
    let mut binder = Binder { function, waiting, writes: 0, step: 0 };
    ops.into_iter().rev().for_each(|op| binder.visit(op));
}

impl Binder<'_, '_> {
    fn visit(&mut self, op: OpId) {
        let view = self.function.op(op);
        let (effects, has_regions) = (view.effects(), view.regions().len() != 0);
        self.step += u32::from(!view.has(Traits::CONSTANT));
        let mut tree = self.take_operands(op);
        if effects.contains(Effects::WRITE) || has_regions {
            self.writes += 1;
        }
        if effects.contains(Effects::READ) {
            tree.read_after = Some(self.writes);
        }
        if effects.intersects(Effects::WRITE | Effects::CONVERGENT) {
            tree.pinned_at = Some(self.step);
        }
        let view = self.function.op(op);
        let Some(result) = view.results().next().filter(|_| !is_declaration(view) && !has_regions) else { return };
        let may_wait = match (result.users().next(), result.users().nth(1)) {
            (None, _) => true,
            (Some(only), None) => only.block() == view.block() && (result.name().is_none() || is_declaration(only)),
            _ => false,
        };
        let result = result.id();
        self.waiting[result.index()] = Some(tree);
        if !may_wait {
            self.bind(result);
        }
    }

    /// Binds the operands of `op` that cannot move into it, and gives what the others add up to.
    fn take_operands(&mut self, op: OpId) -> Tree {
        let view = self.function.op(op);
        let (count, may_skip) = (view.operands().len(), Function::of(view).is_some_and(Function::short_circuits));
        let mut whole = Tree::default();
        for index in 0..count {
            let operand = self.function.op(op).operand(index).id();
            let Some(&Some(part)) = self.waiting.get(operand.index()) else { continue };
            let is_stale = part.read_after.is_some_and(|writes| writes != self.writes);
            let is_stuck = part.pinned_at.is_some_and(|step| step + 1 != self.step || may_skip);
            if is_stale || is_stuck || part.depth >= DEEPEST {
                self.bind(operand);
                continue;
            }
            whole.depth = whole.depth.max(part.depth + 1);
            whole.read_after = whole.read_after.or(part.read_after);
            whole.pinned_at = whole.pinned_at.or(part.pinned_at.map(|_| self.step));
        }
        whole
    }

    /// Makes `value` safe to use anywhere after its op. What only names something needs that of its operands alone.
    fn bind(&mut self, value: ValueId) {
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            let is_waiting = self.waiting.get_mut(value.index()).and_then(Option::take).is_some();
            let view = self.function.value(value);
            let Some(op) = view.defining_op().filter(|_| is_waiting) else { continue };
            if is_repeatable(op) {
                pending.extend(op.operands().ids());
                continue;
            }
            let (op, name) = (op.id(), view.name());
            let bound = Let::build(self.function.after(op), value);
            let declaration = self.function.op(op).next().expect("the let follows the op").id();
            let body = self.function.body_mut();
            body.replace_uses(value, bound);
            body.set_operand(declaration, 0, value);
            body.set_value_name(value, None);
            body.set_value_name(bound, name);
        }
    }
}
