//! Inserts instructions and constants, and checks the types of values.

pub(super) mod access;
pub(super) mod blocks;
pub(super) mod casts;
pub(super) mod ints;
pub(super) mod lanes;
pub(super) mod pointers;
pub(super) mod split;

use crate::lower::constants;
use crate::lower::module::ModuleBuilder;
use crate::lower::pointees::Node;
use crate::lower::refusal::{Refusal, limit, require};
use crate::lower::types::{pointer_type, shape_type};
use crate::shape::Shape;
use crate::tree::{GlobalId, Instruction};
use crate::types::{Definition, Ty, Types};
use indexmap::IndexMap;
use koine_ir::{
    Attr, BlockId, Body, Builder, Context, InsertPoint, Location, OpId, Text, Type, ValueId,
};
use koine_spirv::attributes::TypedConstant;
use koine_spirv::grammar::{Capability, Opcode, StorageClass, op};
use koine_spirv::instruction::Operand;
use koine_spirv::ops::{AddressOf, Constant, ReferenceOf, Undef};
use koine_spirv::types::Pointer;
use rustc_hash::FxBuildHasher;
use split::SplitVectors;

/// A lowered value, with its type in LLVM.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Val {
    pub(super) id: ValueId,
    pub(super) ty: Ty,
}

/// A lowered scalar or vector.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Num {
    pub(super) id: ValueId,
    pub(super) shape: Shape,
}

impl From<Num> for Val {
    fn from(number: Num) -> Self {
        Self {
            id: number.id,
            ty: Ty::Number(number.shape),
        }
    }
}

/// Builds the body of one function.
pub(crate) struct Emitter<'a, 'f> {
    pub(super) context: &'a Context,
    pub(super) types: &'a Types,
    pub(super) module: &'f mut ModuleBuilder<'a>,
    pub(super) builder: Builder<'f>,
    /// The global that the body is of.
    pub(super) function: GlobalId,
    /// The last result that has been emitted. Only that can take the name of an instruction.
    pub(super) newest: Option<ValueId>,
    /// The block that ops are added to.
    block: BlockId,
    /// A stand-in at the start of the function, before which variables and constants go.
    anchor: OpId,
    /// The constants there, by their value and type.
    hoisted: IndexMap<(Attr, Type), ValueId, FxBuildHasher>,
    variable_count: usize,
    split: SplitVectors,
}

impl<'a, 'f> Emitter<'a, 'f> {
    /// Gives the empty `body` its first block.
    pub(super) fn new(
        module: &'f mut ModuleBuilder<'a>,
        function: GlobalId,
        body: &'f mut Body,
    ) -> Self {
        let context = module.context;
        let region = body.add_root();
        let block = body.add_block(region);
        let mut builder = Builder::new(context, body, InsertPoint::End(block));
        builder.set_location(module.location);
        let anchor = builder.insert(builder.start(Undef::DEF).result(Type::I32));
        Self {
            context,
            types: &module.unit.types,
            module,
            builder,
            function,
            newest: None,
            block,
            anchor,
            hoisted: IndexMap::default(),
            variable_count: 0,
            split: SplitVectors::default(),
        }
    }

    /// Erases the structs that only their pieces were wanted of, and the constants that ended up as literals.
    pub(super) fn finish(mut self) {
        for value in self.split.insertions().rev().chain(self.hoisted.values()) {
            let value = self.builder.value(*value);
            if !value.is_used()
                && let Some(op) = value.defining_op()
            {
                let op = op.id();
                self.builder.body_mut().erase(op);
            }
        }
        self.builder.body_mut().erase(self.anchor);
    }

    /// Goes on to the statement at `location`.
    pub(super) fn move_to(&mut self, location: Location) {
        self.module.location = location;
        self.builder.set_location(location);
    }

    pub(super) fn block(&self) -> BlockId {
        self.block
    }

    /// Goes on at the end of `block`.
    pub(super) fn enter(&mut self, block: BlockId) {
        self.block = block;
        self.builder.at(InsertPoint::End(block));
    }

    /// Where the pointee of the result of `instruction` has been deduced.
    pub(super) fn node(&self, instruction: &Instruction) -> Option<Node> {
        Some(
            self.module
                .pointees
                .local(self.function, instruction.result?),
        )
    }

    /// The lowered type of a `ty` that is the result of `instruction`.
    pub(super) fn deduced_result(
        &mut self,
        ty: Ty,
        instruction: &Instruction,
    ) -> Result<Type, Refusal> {
        let node = self.node(instruction);
        self.module.deduced(ty, node)
    }

    /// `Float16Buffer` is enough only as long as no value is a `half`.
    pub(super) fn note_value_of(&mut self, ty: Ty) {
        if ty
            .whole_shape()
            .is_some_and(|shape| shape.lane() == Shape::HALF)
        {
            self.module.needs.add(Capability::Float16);
        }
    }

    /// `None` if the grammar does not allow these operands.
    pub(super) fn try_insert(
        &mut self,
        opcode: Opcode,
        result: Option<Type>,
        operands: &[Operand],
    ) -> Option<OpId> {
        let op = self
            .module
            .instructions
            .build(&mut self.builder, opcode, result, operands)?;
        self.newest = self.builder.op(op).results().ids().next();
        Some(op)
    }

    fn insert(&mut self, opcode: Opcode, result: Option<Type>, operands: &[Operand]) -> OpId {
        self.try_insert(opcode, result, operands)
            .expect("the grammar allows the operands that the lowering gives")
    }

    /// Inserts an instruction that gives no value. A call or an extended one has a result all the same.
    pub(super) fn act(&mut self, opcode: Opcode, operands: &[Operand]) {
        let result = if opcode.has_result() {
            Some(Type::NONE)
        } else {
            None
        };
        self.insert(opcode, result, operands);
    }

    pub(super) fn emit(&mut self, opcode: Opcode, ty: Type, operands: &[Operand]) -> ValueId {
        let op = self.insert(opcode, Some(ty), operands);
        self.builder.body().result(op, 0)
    }

    pub(super) fn emit_number(
        &mut self,
        opcode: Opcode,
        shape: Shape,
        operands: &[Operand],
    ) -> Num {
        let id = self.emit(opcode, shape_type(self.context, shape), operands);
        Num { id, shape }
    }

    pub(super) fn apply(&mut self, opcode: Opcode, shape: Shape, operands: &[Num]) -> Num {
        let operands: Vec<_> = operands
            .iter()
            .map(|operand| Operand::Value(operand.id))
            .collect();
        self.emit_number(opcode, shape, &operands)
    }

    /// An instruction whose result is of the shape of its operand.
    pub(super) fn unary(&mut self, opcode: Opcode, operand: Num) -> Num {
        self.apply(opcode, operand.shape, &[operand])
    }

    /// The same with two operands.
    pub(super) fn binary(&mut self, opcode: Opcode, first: Num, second: Num) -> Num {
        self.apply(opcode, first.shape, &[first, second])
    }

    /// For the predicates `true` and `false`, `opcode` is that constant.
    pub(super) fn compare_floats(&mut self, opcode: Opcode, first: Num, second: Num) -> Num {
        let shape = first.shape.bools();
        match opcode {
            op::ConstantTrue => self.splat(shape, 1),
            op::ConstantFalse => self.splat(shape, 0),
            _ => self.apply(opcode, shape, &[first, second]),
        }
    }

    pub(super) fn type_of(&self, value: ValueId) -> Type {
        self.builder.body().value_type(value)
    }

    /// Gives an attribute to the op that defines `value`.
    pub(super) fn annotate(&mut self, value: ValueId, key: &str, attr: Attr) {
        if let Some(op) = self.builder.value(value).defining_op() {
            let op = op.id();
            self.builder
                .body_mut()
                .set_attr(self.context, op, key, Some(attr));
        }
    }

    /// The value that `build` puts at the start of the function, once for each `key` and `ty`.
    fn hoist(
        &mut self,
        key: Attr,
        ty: Type,
        build: impl FnOnce(&mut Builder<'_>) -> ValueId,
    ) -> ValueId {
        if let Some(&known) = self.hoisted.get(&(key, ty)) {
            return known;
        }
        let value = self
            .builder
            .visiting(InsertPoint::Before(self.anchor), build);
        self.hoisted.insert((key, ty), value);
        value
    }

    /// The pointer that the global variable `symbol` is.
    pub(super) fn address_of(&mut self, symbol: Text, ty: Type) -> ValueId {
        self.hoist(Attr::symbol(self.context, symbol), ty, |builder| {
            AddressOf::build(builder, ty, symbol)
        })
    }

    /// A constant with this value, which may be the symbol of one.
    pub(super) fn constant(&mut self, value: Attr, ty: Type) -> ValueId {
        match value.as_symbol(self.context) {
            Some(symbol) => {
                self.hoist(value, ty, |builder| ReferenceOf::build(builder, ty, symbol))
            }
            None => self.hoist(value, ty, |builder| {
                Constant::materialize(
                    builder,
                    TypedConstant {
                        value,
                        ty,
                        names: None,
                    },
                )
            }),
        }
    }

    /// A constant with the low bits of `bits` in every lane.
    pub(super) fn splat(&mut self, shape: Shape, bits: u64) -> Num {
        let value = constants::number(self.context, shape, &[bits & shape.mask()]);
        let id = self.constant(value, shape_type(self.context, shape));
        Num { id, shape }
    }

    pub(super) fn word(&mut self, value: u32) -> Num {
        self.splat(Shape::WORD, value.into())
    }

    pub(super) fn undefined(&mut self, shape: Shape) -> Num {
        let value = constants::undefined(self.module, Ty::Number(shape));
        let id = self.constant(value, shape_type(self.context, shape));
        Num { id, shape }
    }

    /// A variable of the function.
    pub(super) fn variable(&mut self, pointee: Type) -> Result<Val, Refusal> {
        self.variable_count += 1;
        limit(self.variable_count, 524_287, "variables in a function")?;
        let class = StorageClass::Function;
        self.builder.at(InsertPoint::Before(self.anchor));
        let id = self.emit(
            op::Variable,
            pointer_type(self.context, pointee, class),
            &[Operand::Literal(class.0)],
        );
        self.builder.at(InsertPoint::End(self.block));
        Ok(Val {
            id,
            ty: Ty::Pointer(class),
        })
    }

    /// The value of `id`, if it is a scalar constant.
    pub(super) fn known_value(&self, id: ValueId) -> Option<Attr> {
        let value = Constant::defining(self.builder.value(id))?.value();
        value.as_bits(self.context)?;
        Some(value)
    }

    /// The bits of `id`, if it is a scalar constant.
    pub(super) fn known(&self, id: ValueId) -> Option<u64> {
        Some(self.known_value(id)?.as_bits(self.context)?.low_word())
    }

    /// The same, if they fit a word.
    pub(super) fn known_word(&self, id: ValueId) -> Option<u32> {
        u32::try_from(self.known(id)?).ok()
    }

    pub(super) fn expect(&self, found: Ty, expected: Ty) -> Result<(), Refusal> {
        if found != expected {
            return Err(self.mismatch(found, &self.types.describe(expected)));
        }
        Ok(())
    }

    pub(super) fn mismatch(&self, found: Ty, expected: &str) -> Refusal {
        Refusal::new(format!(
            "expected {expected}, found {}",
            self.types.describe(found)
        ))
    }

    /// Refuses what SPIR-V cannot choose between, with a `select` or a phi.
    pub(super) fn check_choosable(&self, ty: Ty) -> Result<(), Refusal> {
        let is_handle = matches!(self.types.definition(ty), Some(Definition::Handle { .. }));
        require(
            !is_handle || self.types.layout(ty).has_null,
            "SPIR-V cannot choose between images, samplers or pipes",
        )
    }

    /// `value` as a number whose shape `fits`. `expected` says in words what does.
    fn as_fitting(
        &self,
        value: Val,
        fits: fn(Shape) -> bool,
        expected: &str,
    ) -> Result<Num, Refusal> {
        match value.ty {
            Ty::Number(shape) if fits(shape) => Ok(Num {
                id: value.id,
                shape,
            }),
            other => Err(self.mismatch(other, expected)),
        }
    }

    pub(super) fn as_number(&self, value: Val) -> Result<Num, Refusal> {
        self.as_fitting(value, |_| true, "a number or a vector")
    }

    pub(super) fn as_ints(&self, value: Val) -> Result<Num, Refusal> {
        self.as_fitting(value, |shape| !shape.is_float(), "integers")
    }

    pub(super) fn as_int(&self, value: Val) -> Result<Num, Refusal> {
        self.as_fitting(value, Shape::is_one_int, "one integer")
    }

    pub(super) fn as_floats(&self, value: Val) -> Result<Num, Refusal> {
        self.as_fitting(value, Shape::is_float, "floats")
    }

    /// The lowered type of `value`, which must be a pointer.
    pub(super) fn as_pointer(&self, value: Val) -> Result<Pointer, Refusal> {
        Pointer::of(self.context, self.type_of(value.id))
            .ok_or_else(|| self.mismatch(value.ty, "a pointer"))
    }
}
