//! A function as the machine runs it.

use super::{Action, ops};
use koine_ir::{Block, Body, Op, OpId};
use std::cell::OnceCell;
use std::rc::Rc;

/// A function, made ready to run.
#[derive(Default)]
pub(super) struct Code<'m> {
    /// By block.
    blocks: Vec<OnceCell<Rc<[Step<'m>]>>>,
    /// By value: the op after which nothing needs it, where that is plain to see.
    pub(super) last_users: Vec<Option<OpId>>,
}

pub(super) struct Step<'m> {
    pub(super) op: Op<'m>,
    pub(super) action: Action<'m>,
}

impl<'m> Code<'m> {
    pub(super) fn of(function: Op<'m>, body: &'m Body) -> Self {
        let mut last_users = vec![None; body.value_capacity()];
        let mut is_kept = vec![false; body.value_capacity()];
        for id in body.all_ops() {
            let op = body.op(function.context(), id);
            for operand in op.operands() {
                let index = operand.id().index();
                // A use in another block may come many times, and two in one op come in no fixed order.
                is_kept[index] |= operand.block() != op.block() || last_users[index] == Some(id);
                last_users[index] = if is_kept[index] { None } else { Some(id) };
            }
        }
        Self {
            blocks: vec![OnceCell::new(); body.block_capacity()],
            last_users,
        }
    }

    #[inline]
    pub(super) fn steps(&self, block: Block<'m>) -> &Rc<[Step<'m>]> {
        self.blocks[block.id().index()].get_or_init(|| {
            let mut steps = Vec::new();
            for op in block.ops() {
                if let Some(action) = ops::action(op) {
                    steps.push(Step { op, action });
                }
            }
            steps.into()
        })
    }
}
