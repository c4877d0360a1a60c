//! The printer writes an expression where it is used. This gives a `core.let` to each value for which that would
//! be wrong: one that is used twice or in another block, that would be moved past a write, or whose effects would
//! be reordered or skipped. Named values and very deep expressions get one too, and what is unused is erased.

use super::sealed::{next_stores, space_of, transfers};
use crate::builtins::{Interpolate, TextureOp};
use crate::ops::{AddressOf, Expression, Let, is_declaration, is_repeatable};
use crate::transforms::support::sole_module;
use crate::types::AddressSpace;
use koine_ir::definition::Effects;
use koine_ir::transform::{Pass, PassOptions, Rewriter, for_each_function};
use koine_ir::{Diagnostic, Module, Op, OpId, ValueId};

/// `--value-to-let`
pub static VALUE_TO_LET: Pass = Pass::new(
    "value-to-let",
    "Gives a `core.let` to each value that cannot be written where it is used.",
    run,
)
.hidden();

/// How deep an expression may nest.
const DEEPEST: u32 = 12;

/// An expression that is waiting for its only use. It is right where its op stands.
#[derive(Clone, Copy, Default)]
struct Tree {
    depth: u32,
    /// The position of the first store to a [sealed](super::sealed) variable that it reads.
    stale_after: Option<usize>,
    /// How many writes to other memory came before it, if it reads there.
    read_after: Option<u32>,
    /// The step at which it stands, if it writes: then it may move only as far as the next step.
    pinned_at: Option<u32>,
    is_convergent: bool,
}

struct Binder<'r, 'a> {
    function: &'r mut Rewriter<'a>,
    /// By the index of their values.
    waiting: Vec<Option<Tree>>,
    writes: u32,
    /// How many ops have touched memory that a call could change.
    step: u32,
}

/// Whether the rules of its users ask for this very op, so that no let can come between.
fn is_named_by_its_users(op: Op<'_>) -> bool {
    if let Some(address) = AddressOf::of(op) {
        return address
            .pointer()
            .users()
            .any(|user| Interpolate::of(user).is_some());
    }
    TextureOp::of(op) == Some(TextureOp::TexelPointer)
}

fn reads_constant_memory(op: Op<'_>) -> bool {
    transfers(op)
        && matches!(
            space_of(op.operand(0)),
            Some(AddressSpace::Uniform | AddressSpace::PushConstant)
        )
}

fn earlier(left: Option<usize>, right: Option<usize>) -> Option<usize> {
    left.into_iter().chain(right).min()
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    sole_module(module)?;
    for_each_function(module, |function| {
        // Only expressions go: a declaration or a construct stays in the text, even if nothing needs it.
        function.erase_dead_ops_except(|op| {
            is_declaration(op) || !Effects::READ.contains(op.effects())
        });
        let ops = function.ops();
        let stores = next_stores(function, &ops);
        let waiting = vec![None; function.body().value_capacity()];
        let mut binder = Binder {
            function,
            waiting,
            writes: 0,
            step: 0,
        };
        for (position, op) in ops.into_iter().enumerate() {
            binder.visit(op, position, stores[position]);
        }
        Ok(())
    })
}

impl Binder<'_, '_> {
    fn visit(&mut self, op: OpId, position: usize, next_store: Option<usize>) {
        let mut tree = self.take_operands(op, position);
        let view = self.function.op(op);
        let effects = view.effects();
        let has_regions = view.regions().len() != 0;
        let writes = has_regions || effects.contains(Effects::WRITE);
        if next_store.is_some() {
            tree.stale_after = earlier(tree.stale_after, next_store);
        } else if (writes || effects.intersects(Effects::READ | Effects::CONVERGENT))
            && !reads_constant_memory(view)
        {
            self.writes += u32::from(writes);
            self.step += 1;
            tree.read_after = Some(self.writes);
            if writes || tree.pinned_at.is_some() {
                tree.pinned_at = Some(self.step);
            }
            tree.is_convergent |= effects.contains(Effects::CONVERGENT);
        }
        let Some(result) = view.results().next() else {
            return;
        };
        if is_declaration(view) || has_regions {
            return;
        }
        let may_wait = match (result.users().next(), result.users().nth(1)) {
            (None, _) => true,
            (Some(only), None) => {
                only.block() == view.block() && (!result.has_name() || is_declaration(only))
            }
            _ => false,
        };
        let result = result.id();
        self.waiting[result.index()] = Some(tree);
        if !may_wait {
            self.bind(result);
        }
    }

    /// Binds the operands of `op` that cannot move into it, and gives what the others add up to.
    fn take_operands(&mut self, op: OpId, position: usize) -> Tree {
        let view = self.function.op(op);
        let count = view.operands().len();
        let may_skip = Expression::of(view) == Some(Expression::ShortCircuit);
        let mut whole = Tree::default();
        for index in 0..count {
            let operand = self.function.op(op).operand(index).id();
            let Some(&Some(part)) = self.waiting.get(operand.index()) else {
                continue;
            };
            let is_stale = part.read_after.is_some_and(|writes| writes != self.writes)
                || part.stale_after.is_some_and(|store| store < position);
            let is_stuck = part
                .pinned_at
                .is_some_and(|step| step != self.step || may_skip)
                || part.is_convergent && may_skip;
            if is_stale || is_stuck || part.depth >= DEEPEST {
                self.bind(operand);
                continue;
            }
            whole.depth = whole.depth.max(part.depth + 1);
            whole.read_after = whole.read_after.or(part.read_after);
            whole.stale_after = earlier(whole.stale_after, part.stale_after);
            whole.is_convergent |= part.is_convergent;
            whole.pinned_at = whole.pinned_at.or(part.pinned_at);
        }
        whole
    }

    /// Makes `value` safe to use anywhere after its op. What only names something needs that of its operands alone.
    fn bind(&mut self, value: ValueId) {
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            let Some(waiting @ Some(_)) = self.waiting.get_mut(value.index()) else {
                continue;
            };
            *waiting = None;
            let view = self.function.value(value);
            let Some(op) = view.defining_op() else {
                continue;
            };
            if is_repeatable(op) || is_named_by_its_users(op) {
                pending.extend(op.operands().ids());
                continue;
            }
            let op = op.id();
            let name = view.name();
            let bound = Let::build(self.function.after(op), value);
            let declaration = self
                .function
                .op(op)
                .next()
                .expect("the let follows the op")
                .id();
            let body = self.function.body_mut();
            body.replace_uses(value, bound);
            body.set_operand(declaration, 0, value);
            body.set_value_name(value, None);
            body.set_value_name(bound, name);
        }
    }
}
