//! A cursor that inserts one op after another.

use super::{Block, BlockId, Body, InsertPoint, NewOp, Op, OpId, Region, RegionId, Value, ValueId};
use crate::definition::OpDef;
use crate::{Context, Location, Type};

/// A body, the place in it where new ops go, and the location that they get.
///
/// Ops stand in the order they were inserted, wherever the place is.
#[derive(Debug)]
pub struct Builder<'a> {
    context: &'a Context,
    body: &'a mut Body,
    pub(crate) point: Option<InsertPoint>,
    location: Location,
}

impl<'a> Builder<'a> {
    /// A builder that inserts at `point`, with no location.
    pub fn new(context: &'a Context, body: &'a mut Body, point: InsertPoint) -> Self {
        Self {
            point: Some(point),
            ..Self::unplaced(context, body)
        }
    }

    pub(crate) fn unplaced(context: &'a Context, body: &'a mut Body) -> Self {
        Self {
            context,
            body,
            point: None,
            location: Location::Unknown,
        }
    }

    /// The context.
    pub fn context(&self) -> &'a Context {
        self.context
    }

    /// The body.
    pub fn body(&self) -> &Body {
        self.body
    }

    /// The body, to change directly.
    pub fn body_mut(&mut self) -> &mut Body {
        self.body
    }

    /// A view of `op`.
    pub fn op(&self, op: OpId) -> Op<'_> {
        self.body.op(self.context, op)
    }

    /// A view of `value`.
    pub fn value(&self, value: ValueId) -> Value<'_> {
        self.body.value(self.context, value)
    }

    /// A view of `block`.
    pub fn block(&self, block: BlockId) -> Block<'_> {
        self.body.block(self.context, block)
    }

    /// A view of `region`.
    pub fn region(&self, region: RegionId) -> Region<'_> {
        self.body.region(self.context, region)
    }

    /// The location that new ops get.
    pub fn location(&self) -> Location {
        self.location
    }

    /// Gives new ops `location`.
    pub fn set_location(&mut self, location: Location) -> &mut Self {
        self.location = location;
        self
    }

    /// Puts new ops at `point`.
    pub fn at(&mut self, point: InsertPoint) -> &mut Self {
        self.point = Some(point);
        self
    }

    /// Puts new ops before `op`, with its location.
    pub fn before(&mut self, op: OpId) -> &mut Self {
        self.set_location(self.op(op).location())
            .at(InsertPoint::Before(op))
    }

    /// Puts new ops after `op`, with its location.
    pub fn after(&mut self, op: OpId) -> &mut Self {
        self.set_location(self.op(op).location())
            .at(InsertPoint::After(op))
    }

    /// Where new ops go.
    ///
    /// # Panics
    /// If this is a rewriter that has not been given a place.
    pub fn point(&self) -> InsertPoint {
        self.point
            .expect("say where new ops go first, with `before`, `after` or `at`")
    }

    /// Runs `build` with new ops going to `point`, and then comes back.
    pub fn visiting<R>(&mut self, point: InsertPoint, build: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.point.replace(point);
        let location = self.location;
        let built = build(self);
        self.point = outer;
        self.location = location;
        built
    }

    /// Starts an op, for [`insert`](Self::insert) or [`insert_value`](Self::insert_value).
    pub fn start(&self, def: &OpDef) -> NewOp<'a> {
        NewOp::new(self.context, def, self.location)
    }

    /// Creates `op` here.
    pub fn insert(&mut self, op: &mut NewOp<'_>) -> OpId {
        let op = op.create(self.body);
        self.move_here(op);
        op
    }

    /// Creates `op` here, and returns its first result.
    pub fn insert_value(&mut self, op: &mut NewOp<'_>) -> ValueId {
        let op = self.insert(op);
        self.body.result(op, 0)
    }

    /// Creates an op that has only operands and one result, and returns that.
    pub fn emit(&mut self, def: &OpDef, operands: &[ValueId], result: Type) -> ValueId {
        self.insert_value(
            self.start(def)
                .operands(operands.iter().copied())
                .result(result),
        )
    }

    /// Puts `op` here, taking it from wherever it was.
    pub fn move_here(&mut self, op: OpId) {
        let point = self.point();
        if point != InsertPoint::Before(op) && point != InsertPoint::After(op) {
            self.body.insert(op, point);
        }
        if point != InsertPoint::End(self.block_of(op)) {
            self.point = Some(match point {
                InsertPoint::Before(next) if next != op => point,
                _ => InsertPoint::After(op),
            });
        }
    }

    /// A new block at the end of `region`, with arguments of these types.
    pub fn add_block(&mut self, region: RegionId, arguments: &[Type]) -> BlockId {
        let block = self.body.add_block(region);
        for &ty in arguments.iter() {
            self.body.add_argument(block, ty, self.location);
        }
        block
    }

    /// Gives the first region of `op` a block with these arguments, for `fill` to fill. The op may be isolated.
    pub fn fill<R>(
        &mut self,
        op: OpId,
        arguments: &[Type],
        fill: impl FnOnce(&mut Builder<'_>, &[ValueId]) -> R,
    ) -> R {
        let region = self.op(op).region(0).id();
        let body = match self.body.inner(op) {
            Some(_) => self.body.inner_mut(op).expect("the op is isolated"),
            None => &mut *self.body,
        };
        let block = body.add_block(region);
        let mut values = Vec::new();
        for &ty in arguments {
            values.push(body.add_argument(block, ty, self.location));
        }
        let mut builder = Builder::new(self.context, body, InsertPoint::End(block));
        fill(builder.set_location(self.location), &values)
    }

    fn block_of(&self, op: OpId) -> BlockId {
        self.body.ops[op]
            .block
            .expect("the op has just been inserted")
    }
}
