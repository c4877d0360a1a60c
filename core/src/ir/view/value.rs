//! Reading a value.

use super::{Block, Op, Value};
use crate::{Location, Type, ValueOrigin};

impl<'a> Value<'a> {
    /// The type.
    #[inline]
    pub fn ty(self) -> Type {
        self.body.value_type(self.id)
    }

    /// What defines it.
    #[inline]
    pub fn origin(self) -> ValueOrigin {
        self.body.values[self.id].origin.get()
    }

    /// The op that it is a result of.
    #[inline]
    pub fn defining_op(self) -> Option<Op<'a>> {
        match self.origin() {
            ValueOrigin::Result(op) => Some(Op::new(self.body, op)),
            _ => None,
        }
    }

    /// Its position among its op's results or its block's arguments.
    pub fn position(self) -> usize {
        match self.origin() {
            ValueOrigin::Result(op) => self.id.index() - self.body.ops[op].results.start as usize,
            ValueOrigin::Argument(_, position) => position as usize,
            ValueOrigin::Undefined => 0,
        }
    }

    /// The block that defines it.
    #[inline]
    pub fn block(self) -> Option<Block<'a>> {
        match self.origin() {
            ValueOrigin::Result(op) => Op::new(self.body, op).block(),
            ValueOrigin::Argument(block, _) => Some(Block::new(self.body, block)),
            ValueOrigin::Undefined => None,
        }
    }

    /// Where it is defined.
    pub fn location(self) -> Location {
        match self.origin() {
            ValueOrigin::Result(op) => self.body.locations[op],
            ValueOrigin::Argument(block, position) => {
                self.body.blocks[block].arguments[position as usize].location
            }
            ValueOrigin::Undefined => Location::Unknown,
        }
    }

    /// Whether any op uses it.
    #[inline]
    pub fn is_used(self) -> bool {
        self.body.values[self.id].uses.first.is_some()
    }

    /// The ops that use it, once for each use.
    pub fn users(self) -> impl Iterator<Item = Op<'a>> + Clone {
        self.body
            .uses(self.id)
            .map(move |used| Op::new(self.body, used.op))
    }
}
