//! Short ways to insert ops, which work out the result types.

use crate::builtins::{Binary, Builtin, Compare, Math};
use crate::ops::{
    Access, Bitcast, Constant, Construct, Continue, Convert, ExitIf, ExitLoop, Extract, If, Load,
    Loop, Swizzle, Var,
};
use crate::types::{AddressSpace, Pointer, Scalar, Shape, pointee};
use crate::{ConstantValue, Number};
use koine_ir::definition::Traits;
use koine_ir::{Builder, InsertPoint, OpId, Type, ValueId};

/// Inserts core ops through a [`Builder`] or a rewriter. The other ops have a `build` of their own.
///
/// Where the operands do not fit an op its result gets the type `none`, and the verifier reports it.
pub trait Build {
    /// The type of `value`.
    fn type_of(&self, value: ValueId) -> Type;

    /// The shape of `value`, if it is a scalar or a vector.
    fn shape_of(&self, value: ValueId) -> Option<Shape>;

    /// The shape of a value that the verifier has shown to be a scalar or a vector.
    ///
    /// # Panics
    /// If it is neither.
    fn shape(&self, value: ValueId) -> Shape;

    /// What a value points to that the verifier has shown to be a pointer.
    ///
    /// # Panics
    /// If it is none.
    fn pointee(&self, pointer: ValueId) -> Type;

    /// A scalar constant: `builder.constant(31_u32)`.
    fn constant(&mut self, number: impl Into<Number>) -> ValueId;

    /// A constant of the shape `shape` with `value` in each lane, converted as [`Number::from_int`] does.
    fn splat_int(&mut self, shape: Shape, value: i128) -> ValueId;

    /// A constant of the shape `shape` with `value` in each lane, converted as [`Number::from_float`] does.
    fn splat_float(&mut self, shape: Shape, value: f64) -> ValueId;

    /// The zero of `ty`.
    fn zero(&mut self, ty: Type) -> ValueId;

    /// A vector with the scalar `value` in each lane, or `value` itself if it has that many lanes.
    fn broadcast(&mut self, value: ValueId, lanes: u32) -> ValueId;

    /// An operator or builtin function that has one result: `builder.builtin(Binary::Add, &[a, b])`.
    fn builtin(&mut self, builtin: impl Into<Builtin>, operands: &[ValueId]) -> ValueId;

    /// An operator or builtin function with any number of results.
    fn builtin_op(&mut self, builtin: impl Into<Builtin>, operands: &[ValueId]) -> OpId;

    /// A builtin with two operands.
    fn apply(&mut self, builtin: impl Into<Builtin>, left: ValueId, right: ValueId) -> ValueId;

    /// Applies `builtin` to `left` and a constant of its type: `builder.apply_int(Binary::And, x, 255)`.
    fn apply_int(&mut self, builtin: impl Into<Builtin>, left: ValueId, right: i128) -> ValueId;

    /// A `core.select`.
    fn select(&mut self, condition: ValueId, if_true: ValueId, if_false: ValueId) -> ValueId;

    /// `min(max(value, low), high)`
    fn between(&mut self, value: ValueId, low: ValueId, high: ValueId) -> ValueId;

    /// The bits of `value`, as unsigned integers.
    fn bits(&mut self, value: ValueId) -> ValueId;

    /// Converts each lane to `scalar`, unless it has that type.
    fn convert(&mut self, value: ValueId, scalar: Scalar) -> ValueId;

    /// Reads the bits of `value` as `shape`, unless it has that shape.
    fn bitcast(&mut self, value: ValueId, shape: Shape) -> ValueId;

    /// A `core.construct`.
    fn construct(&mut self, ty: Type, elements: &[ValueId]) -> ValueId;

    /// A `core.access`, or `base` itself if there are no indices.
    fn access(&mut self, base: ValueId, indices: &[ValueId]) -> ValueId;

    /// Element `index` of a composite, or a pointer to it if `base` is a pointer.
    fn element(&mut self, base: ValueId, index: u32) -> ValueId;

    /// The picked lanes of a vector. One lane gives a scalar.
    fn swizzle(&mut self, vector: ValueId, lanes: &[u32]) -> ValueId;

    /// A pointer to a new variable of the type `ty`, in the address space `function`.
    fn var(&mut self, ty: Type, initial: Option<ValueId>) -> ValueId;

    /// A `core.load`.
    fn load(&mut self, pointer: ValueId) -> ValueId;

    /// Runs `body` for the `ui32` values `start`, `start + step` and so on, while they are below `end`.
    fn counted_loop(
        &mut self,
        start: ValueId,
        end: ValueId,
        step: ValueId,
        body: impl FnOnce(&mut Self, ValueId),
    );

    /// A `core.if` with no `else`. `then` fills its block, and `core.exit_if` is added if it does not end it.
    fn if_then(&mut self, condition: ValueId, then: impl FnOnce(&mut Self)) -> OpId;

    /// A `core.if`. Each closure fills a block and returns its results, which are unused if it ends the block.
    fn if_else(
        &mut self,
        condition: ValueId,
        results: &[Type],
        then: impl FnOnce(&mut Self) -> Vec<ValueId>,
        otherwise: impl FnOnce(&mut Self) -> Vec<ValueId>,
    ) -> OpId;

    /// Gives region `index` of `op` a block with these arguments, which `fill` must fill and end.
    fn fill_region(
        &mut self,
        op: OpId,
        index: usize,
        arguments: &[Type],
        fill: impl FnOnce(&mut Self, &[ValueId]),
    );

    /// Whether the op before the place of insertion is a terminator.
    fn is_terminated(&self) -> bool;
}

impl Build for Builder<'_> {
    fn type_of(&self, value: ValueId) -> Type {
        self.body().value_type(value)
    }

    fn shape_of(&self, value: ValueId) -> Option<Shape> {
        Shape::of(self.context(), self.type_of(value))
    }

    fn shape(&self, value: ValueId) -> Shape {
        self.shape_of(value)
            .expect("the op takes only scalars and vectors")
    }

    fn pointee(&self, pointer: ValueId) -> Type {
        pointee(self.context(), self.type_of(pointer)).expect("the op takes a pointer")
    }

    fn constant(&mut self, number: impl Into<Number>) -> ValueId {
        splat(self, number.into(), 1)
    }

    fn splat_int(&mut self, shape: Shape, value: i128) -> ValueId {
        splat(self, Number::from_int(shape.scalar, value), shape.lanes)
    }

    fn splat_float(&mut self, shape: Shape, value: f64) -> ValueId {
        splat(self, Number::from_float(shape.scalar, value), shape.lanes)
    }

    fn zero(&mut self, ty: Type) -> ValueId {
        Constant::build(self, ty, ConstantValue::zero(self.context(), ty))
    }

    fn broadcast(&mut self, value: ValueId, lanes: u32) -> ValueId {
        let Some(shape) = self.shape_of(value) else {
            return value;
        };
        if shape.lanes == lanes {
            return value;
        }
        if let Some(number) = Constant::number(self.value(value)) {
            return splat(self, number, lanes);
        }
        let ty = shape.scalar.lanes(lanes).ty(self.context());
        self.construct(ty, &[value])
    }

    fn builtin(&mut self, builtin: impl Into<Builtin>, operands: &[ValueId]) -> ValueId {
        let op = self.builtin_op(builtin, operands);
        self.body().result(op, 0)
    }

    fn builtin_op(&mut self, builtin: impl Into<Builtin>, operands: &[ValueId]) -> OpId {
        let builtin: Builtin = builtin.into();
        let types = operands.iter().map(|&operand| self.type_of(operand));
        let mut op = self.start(builtin.def());
        op.operands(operands.iter().copied());
        match builtin.result_types(self.context(), types) {
            Some(results) => op.results(results),
            None => op.result(Type::NONE),
        };
        self.insert(&mut op)
    }

    fn apply(&mut self, builtin: impl Into<Builtin>, left: ValueId, right: ValueId) -> ValueId {
        self.builtin(builtin, &[left, right])
    }

    fn apply_int(&mut self, builtin: impl Into<Builtin>, left: ValueId, right: i128) -> ValueId {
        let right = self.splat_int(self.shape(left), right);
        self.apply(builtin, left, right)
    }

    fn select(&mut self, condition: ValueId, if_true: ValueId, if_false: ValueId) -> ValueId {
        self.builtin(Math::Select, &[condition, if_true, if_false])
    }

    fn between(&mut self, value: ValueId, low: ValueId, high: ValueId) -> ValueId {
        let raised = self.apply(Math::Max, value, low);
        self.apply(Math::Min, raised, high)
    }

    fn bits(&mut self, value: ValueId) -> ValueId {
        self.bitcast(value, self.shape(value).unsigned())
    }

    fn convert(&mut self, value: ValueId, scalar: Scalar) -> ValueId {
        let ty = self.shape_of(value).map_or(Type::NONE, |shape| {
            shape.with_scalar(scalar).ty(self.context())
        });
        if ty == self.type_of(value) {
            value
        } else {
            self.emit(Convert::DEF, &[value], ty)
        }
    }

    fn bitcast(&mut self, value: ValueId, shape: Shape) -> ValueId {
        let ty = shape.ty(self.context());
        if ty == self.type_of(value) {
            value
        } else {
            Bitcast::build(self, value, ty)
        }
    }

    fn construct(&mut self, ty: Type, elements: &[ValueId]) -> ValueId {
        Construct::build(self, elements, ty)
    }

    fn access(&mut self, base: ValueId, indices: &[ValueId]) -> ValueId {
        if indices.is_empty() {
            return base;
        }
        let views = indices.iter().map(|&index| self.value(index));
        let ty = Access::result_type(self.context(), self.type_of(base), views);
        Access::build(self, base, indices, ty.unwrap_or(Type::NONE))
    }

    fn element(&mut self, base: ValueId, index: u32) -> ValueId {
        let context = self.context();
        let ty = self.type_of(base);
        if Pointer::of(context, ty).is_some() {
            let index = self.constant(index);
            return self.access(base, &[index]);
        }
        let part = Extract::result_type(context, ty, &[index]).unwrap_or(Type::NONE);
        Extract::build(self, base, part, vec![index])
    }

    fn swizzle(&mut self, vector: ValueId, lanes: &[u32]) -> ValueId {
        if let [only] = *lanes {
            return self.element(vector, only);
        }
        let ty = self
            .shape_of(vector)
            .map(|shape| shape.scalar.lanes(lanes.len() as u32).ty(self.context()));
        Swizzle::build(self, vector, ty.unwrap_or(Type::NONE), lanes.to_vec())
    }

    fn var(&mut self, ty: Type, initial: Option<ValueId>) -> ValueId {
        let pointer = Pointer::new(AddressSpace::Function, ty).ty(self.context());
        Var::build(self, initial, pointer, false)
    }

    fn load(&mut self, pointer: ValueId) -> ValueId {
        Load::build(self, pointer)
    }

    fn counted_loop(
        &mut self,
        start: ValueId,
        end: ValueId,
        step: ValueId,
        body: impl FnOnce(&mut Self, ValueId),
    ) {
        let op = Loop::build(self, &[start], &[]);
        self.fill_region(op, 0, &[Type::UI32], |builder, arguments| {
            let counter = arguments[0];
            let is_done = builder.apply(Compare::Ge, counter, end);
            builder.if_then(is_done, |builder| {
                ExitLoop::build(builder, &[]);
            });
            body(builder, counter);
            let next = builder.apply(Binary::Add, counter, step);
            Continue::build(builder, &[next]);
        });
    }

    fn if_then(&mut self, condition: ValueId, then: impl FnOnce(&mut Self)) -> OpId {
        let op = If::build(self, condition, &[]);
        fill_branch(self, op, 0, |builder| {
            then(builder);
            Vec::new()
        });
        op
    }

    fn if_else(
        &mut self,
        condition: ValueId,
        results: &[Type],
        then: impl FnOnce(&mut Self) -> Vec<ValueId>,
        otherwise: impl FnOnce(&mut Self) -> Vec<ValueId>,
    ) -> OpId {
        let op = If::build(self, condition, results);
        fill_branch(self, op, 0, then);
        fill_branch(self, op, 1, otherwise);
        op
    }

    fn fill_region(
        &mut self,
        op: OpId,
        index: usize,
        arguments: &[Type],
        fill: impl FnOnce(&mut Self, &[ValueId]),
    ) {
        let block = self.add_block(self.op(op).region(index).id(), arguments);
        let arguments: Vec<_> = self.block(block).arguments().ids().collect();
        self.visiting(InsertPoint::End(block), |builder| fill(builder, &arguments));
    }

    fn is_terminated(&self) -> bool {
        let last = match self.point() {
            InsertPoint::Start(_) => None,
            InsertPoint::End(block) => self.block(block).last_op(),
            InsertPoint::Before(op) => self.op(op).previous(),
            InsertPoint::After(op) => Some(self.op(op)),
        };
        last.is_some_and(|last| last.has(Traits::TERMINATOR))
    }
}

fn splat(builder: &mut Builder<'_>, number: Number, lanes: u32) -> ValueId {
    let context = builder.context();
    let ty = number.scalar().lanes(lanes).ty(context);
    Constant::build(builder, ty, ConstantValue::splat(context, number, lanes))
}

fn fill_branch<'a>(
    builder: &mut Builder<'a>,
    op: OpId,
    index: usize,
    fill: impl FnOnce(&mut Builder<'a>) -> Vec<ValueId>,
) {
    builder.fill_region(op, index, &[], |builder, _| {
        let results = fill(builder);
        if !builder.is_terminated() {
            ExitIf::build(builder, &results);
        }
    });
}
