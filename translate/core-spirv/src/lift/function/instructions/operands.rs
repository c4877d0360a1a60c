//! The instruction that is being lifted, and its operands as core values.

use super::symbols;
use crate::lift::function::emit::{Data, Emitter, with_sign};
use crate::lift::function::values::lvalues::{Lvalue, Root};
use crate::lift::function::values::{Item, LvalueId, Values};
use crate::lift::opcodes::Reading;
use crate::lift::types::{as_address, shape_of};
use koine_core::types::{Scalar, Shape};
use koine_ir::{Diagnostic, Op, Type, ValueId};
use koine_spirv::grammar::Opcode;
use koine_spirv::instruction::Operand;

/// An instruction of the source. Its operands are numbered as in the binary, from the one after the result.
pub(crate) struct Instruction<'a, 'v> {
    pub(crate) op: Op<'v>,
    pub(crate) opcode: Opcode,
    /// The type of its result in the source.
    pub(super) ty: Type,
    pub(super) operands: Vec<Operand>,
    /// What the operands stand for.
    pub(super) values: &'v mut Values<'a>,
}

/// An operand, with its type in the source.
pub(super) struct Typed {
    pub(super) item: Item,
    pub(super) ty: Type,
}

impl<'a, 'v> Instruction<'a, 'v> {
    /// The instruction that `op` stands for, if it stands for one.
    pub(crate) fn decode(values: &'v mut Values<'a>, op: Op<'v>) -> Option<Self> {
        let decoded = values.decoder.decode(op)?;
        Some(Self {
            op,
            opcode: decoded.opcode,
            ty: decoded.result_type.unwrap_or(Type::NONE),
            operands: decoded.operands,
            values,
        })
    }

    /// Records what its result stands for, if it has one.
    pub(super) fn define(&mut self, out: &mut Emitter, item: Item) {
        for result in self.op.results() {
            self.values.define(out, result, item);
        }
    }

    pub(super) fn result_type(&self, out: &mut Emitter) -> Result<Type, Diagnostic> {
        out.lift_type(self.ty)
    }

    pub(super) fn result_shape(&self, out: &mut Emitter) -> Result<Shape, Diagnostic> {
        self.result_type(out)?;
        out.expect(
            shape_of(out.context, self.ty),
            "its result is no scalar or vector",
        )
    }

    /// `value` with the scalar type of the result.
    pub(super) fn as_result(
        &self,
        out: &mut Emitter,
        value: ValueId,
    ) -> Result<ValueId, Diagnostic> {
        let ty = self.result_type(out)?;
        Ok(out.adapt(value, ty))
    }

    pub(crate) fn operand_count(&self) -> usize {
        self.operands.len()
    }

    pub(super) fn typed(&mut self, out: &mut Emitter, index: usize) -> Result<Typed, Diagnostic> {
        match self.operands.get(index) {
            Some(&Operand::Value(id)) => Ok(Typed {
                item: self.values.get(id),
                ty: self.op.body().value_type(id),
            }),
            Some(&Operand::Reference(reference)) => {
                let found = symbols::reference(out, self.values, reference)?;
                Ok(Typed {
                    item: Item::Data(found.data),
                    ty: found.ty,
                })
            }
            _ => Err(out.invalid("it lacks an operand")),
        }
    }

    pub(super) fn item(&mut self, out: &mut Emitter, index: usize) -> Result<Item, Diagnostic> {
        Ok(self.typed(out, index)?.item)
    }

    pub(super) fn data(&mut self, out: &mut Emitter, index: usize) -> Result<Data, Diagnostic> {
        let item = self.item(out, index)?;
        self.values.data(out, item)
    }

    pub(crate) fn value(&mut self, out: &mut Emitter, index: usize) -> Result<ValueId, Diagnostic> {
        let data = self.data(out, index)?;
        out.materialize(data)
    }

    /// The first `N` operands.
    pub(super) fn first_values<const N: usize>(
        &mut self,
        out: &mut Emitter,
    ) -> Result<[ValueId; N], Diagnostic> {
        let mut values = [self.value(out, 0)?; N];
        for (index, value) in values.iter_mut().enumerate().skip(1) {
            *value = self.value(out, index)?;
        }
        Ok(values)
    }

    /// Operand `index`, converted to `scalar`.
    pub(super) fn value_as(
        &mut self,
        out: &mut Emitter,
        index: usize,
        scalar: Scalar,
    ) -> Result<ValueId, Diagnostic> {
        let data = self.data(out, index)?;
        out.materialize_as(data, scalar)
    }

    /// The same, if there is an `index`.
    pub(super) fn optional_value_as(
        &mut self,
        out: &mut Emitter,
        index: Option<usize>,
        scalar: Scalar,
    ) -> Result<Option<ValueId>, Diagnostic> {
        match index {
            Some(index) => Ok(Some(self.value_as(out, index, scalar)?)),
            None => Ok(None),
        }
    }

    /// Operand `index`. If it is of integers, its bits are read as signed or as unsigned.
    pub(super) fn value_read_as(
        &mut self,
        out: &mut Emitter,
        index: usize,
        is_signed: bool,
    ) -> Result<ValueId, Diagnostic> {
        let Typed { item, ty } = self.typed(out, index)?;
        let data = self.values.data(out, item)?;
        match integer_of(out, ty) {
            Some(own) => out.materialize_as(data, with_sign(own, is_signed)),
            None => out.materialize(data),
        }
    }

    /// Whether to read the integers from operand `first` on as signed. Where either will do, the way that converts least.
    pub(super) fn reads_as_signed(
        &mut self,
        out: &mut Emitter,
        reading: Reading,
        first: usize,
    ) -> Result<bool, Diagnostic> {
        if reading != Reading::Either {
            return Ok(reading == Reading::Signed);
        }
        if let Some(result) = integer_of(out, self.ty) {
            return Ok(result.is_signed());
        }
        // A constant is converted for free, so the other operand decides.
        let mut deciding = self.typed(out, first)?;
        if matches!(deciding.item, Item::Data(Data::Constant(..)))
            && self.operand_count() > first + 1
        {
            deciding = self.typed(out, first + 1)?;
        }
        Ok(integer_of(out, deciding.ty).is_some_and(Scalar::is_signed))
    }

    pub(super) fn operand_shape(
        &mut self,
        out: &mut Emitter,
        index: usize,
    ) -> Result<Shape, Diagnostic> {
        let ty = self.typed(out, index)?.ty;
        out.lift_type(ty)?;
        out.expect(
            shape_of(out.context, ty),
            "an operand is no scalar or vector",
        )
    }

    pub(super) fn literal(&self, index: usize) -> Option<u32> {
        match self.operands.get(index) {
            Some(&Operand::Literal(word)) => Some(word),
            _ => None,
        }
    }

    /// The literals from operand `first` on.
    pub(super) fn literals(&self, first: usize) -> impl Iterator<Item = u32> {
        (first..).map_while(|index| self.literal(index))
    }

    /// An operand that must be a constant, such as a scope.
    pub(super) fn word(&mut self, out: &mut Emitter, index: usize) -> Result<u32, Diagnostic> {
        if let Item::Data(data) = self.item(out, index)?
            && let Some(number) = data.number(out.context)
        {
            return Ok(number.bits() as u32);
        }
        Err(out.invalid("an operand must be a constant"))
    }

    /// Operand `index`, which is a handle, or a pointer that is no plain address.
    pub(super) fn lvalue_id(
        &mut self,
        out: &mut Emitter,
        index: usize,
    ) -> Result<LvalueId, Diagnostic> {
        let Typed { item, ty } = self.typed(out, index)?;
        if let Item::Lvalue(id) = item {
            return Ok(id);
        }
        // If core lacks its type, that is the better error.
        out.lift_type(ty)?;
        Err(out.invalid("an operand is no pointer or resource"))
    }

    /// Operand `index`, which is any pointer or a handle.
    pub(super) fn lvalue(
        &mut self,
        out: &mut Emitter,
        index: usize,
    ) -> Result<Lvalue<'a>, Diagnostic> {
        let Typed { item, ty } = self.typed(out, index)?;
        if let Item::Lvalue(id) = item {
            return Ok(self.values.lvalue(id).clone());
        }
        if let Item::Data(address) = item
            && let Some(pointer) = as_address(out.context, ty)
        {
            return Ok(Lvalue::new(Root::Address(address), pointer.pointee, false));
        }
        let id = self.lvalue_id(out, index)?;
        Ok(self.values.lvalue(id).clone())
    }
}

/// The scalar of the source's type `ty`, if that is of integers.
fn integer_of(out: &Emitter, ty: Type) -> Option<Scalar> {
    match shape_of(out.context, ty) {
        Some(shape) if shape.scalar.is_integer() => Some(shape.scalar),
        _ => None,
    }
}
