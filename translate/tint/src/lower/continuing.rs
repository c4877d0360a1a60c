//! In Tint a loop's continuing block sees the values of its body. In core it gets them as arguments.

use koine_core::Build;
use koine_core::ops::{NextIteration, Store, Unreachable, Var};
use koine_core::types::{CoreType, pointee};
use koine_ir::limits::with_stack;
use koine_ir::{BlockId, Builder, InsertPoint, NewOp, OpId, ValueId};
use rustc_hash::FxHashMap;

struct Captures<'a, 'b> {
    builder: &'a mut Builder<'b>,
    owner: OpId,
    body: BlockId,
    continuing: BlockId,
    /// What stands for each value of the body in the continuing block.
    stand_ins: FxHashMap<ValueId, ValueId>,
    /// The values that each `continue` must also pass.
    passed: Vec<ValueId>,
}

/// Makes `continuing` independent of `body`. Both belong to the loop `owner`.
pub(super) fn close(
    builder: &mut Builder<'_>,
    owner: OpId,
    body: BlockId,
    continuing: BlockId,
    continues: &[OpId],
) {
    end_with_back_edge(builder, body, continuing);
    let mut users = Vec::new();
    for op in builder.block(continuing).ops() {
        op.walk(&mut |op| users.push(op.id()));
    }
    builder.visiting(InsertPoint::Start(continuing), |builder| {
        let mut captures = Captures {
            builder,
            owner,
            body,
            continuing,
            stand_ins: FxHashMap::default(),
            passed: Vec::new(),
        };
        for user in users {
            let operands = captures.operands_of(user);
            captures.builder.body_mut().set_operands(user, &operands);
        }
        for &op in continues {
            let mut operands: Vec<_> = captures.builder.op(op).operands().ids().collect();
            operands.extend(&captures.passed);
            captures.builder.body_mut().set_operands(op, &operands);
        }
    });
}

/// Tint lets a continuing block that is never reached end in `unreachable`.
fn end_with_back_edge(builder: &mut Builder<'_>, body: BlockId, continuing: BlockId) {
    let last = match builder.block(continuing).last_op() {
        Some(last) if last.is(Unreachable::DEF) => last.id(),
        _ => return,
    };
    let types: Vec<_> = builder.block(body).arguments().types().collect();
    builder.body_mut().erase(last);
    builder.visiting(InsertPoint::End(continuing), |builder| {
        let zeros: Vec<_> = types.into_iter().map(|ty| builder.zero(ty)).collect();
        NextIteration::build(builder, &zeros);
    });
}

impl Captures<'_, '_> {
    fn operands_of(&mut self, op: OpId) -> Vec<ValueId> {
        let mut operands: Vec<_> = self.builder.op(op).operands().ids().collect();
        for operand in &mut operands {
            *operand = self.stand_in(*operand);
        }
        operands
    }

    fn stand_in(&mut self, value: ValueId) -> ValueId {
        let view = self.builder.value(value);
        if view.block().is_none_or(|block| block.id() != self.body) {
            return value;
        }
        if let Some(&known) = self.stand_ins.get(&value) {
            return known;
        }
        let ty = view.ty();
        let name = view.name();
        let location = view.location();
        let is_opaque = CoreType::of(view.context(), ty).is_some_and(CoreType::is_opaque);
        // A pointer or handle cannot be an argument, nor can the constant that picks a member.
        let must_repeat = is_opaque || view.constant().is_some();
        let stand_in = match view.defining_op() {
            Some(op) if op.is(Var::DEF) => return self.hoist(op.id()),
            Some(op) if must_repeat && op.regions().len() == 0 => {
                let op = op.id();
                with_stack(|| self.repeat(op))
            }
            _ => {
                self.passed.push(value);
                self.builder
                    .body_mut()
                    .add_argument(self.continuing, ty, location)
            }
        };
        self.builder.body_mut().set_value_name(stand_in, name);
        self.stand_ins.insert(value, stand_in);
        stand_in
    }

    fn repeat(&mut self, op: OpId) -> ValueId {
        let operands = self.operands_of(op);
        let context = self.builder.context();
        let view = self.builder.op(op);
        let mut copy = NewOp::named(context, view.op_name(), view.location());
        copy.operands(operands)
            .results(view.results().types())
            .attrs(view.attrs().iter().copied());
        self.builder.insert_value(&mut copy)
    }

    /// Moves a variable in front of the loop. Where it stood, it is given its first value.
    fn hoist(&mut self, var: OpId) -> ValueId {
        let view = self.builder.op(var);
        let pointer = view.result(0).id();
        let initial = view.operands().ids().next();
        let ty = pointee(view.context(), view.result(0).ty());
        let location = view.location();
        self.builder.visiting(InsertPoint::Before(var), |builder| {
            builder.set_location(location);
            let first = match (initial, ty) {
                (Some(initial), _) => initial,
                (None, Some(ty)) => builder.zero(ty),
                // The verifier reports a variable that is no pointer.
                (None, None) => return,
            };
            Store::build(builder, pointer, first);
        });
        self.builder.body_mut().set_operands(var, &[]);
        self.builder
            .body_mut()
            .insert(var, InsertPoint::Before(self.owner));
        pointer
    }
}
