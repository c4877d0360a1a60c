//! Constants. One that depends on an address is a spec constant, and its value is that one's symbol.

use super::steps::fixed_offset;
use super::types::shape_type;
use super::{Lowered, Shared};
use crate::tree::{Cast, Instruction, Kind, Operand, Value};
use crate::types::{Shape, Ty};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Context, Elements, IntBits, NamedAttr, NewOp, Node, OpName, Text, Type};
use koine_spirv::attributes::{ConstantValue, TypedConstant};
use koine_spirv::grammar::{Opcode, StorageClass, op};
use koine_spirv::ops::{SpecConstantComposite, SpecConstantOp};
use koine_spirv::types::Pointer;

/// A number or a vector of them. One lane stands for all.
pub(super) fn number(context: &Context, shape: Shape, lanes: &[u64]) -> Attr {
    let lane = shape_type(context, shape.lane());
    let bits = |&bits: &u64| IntBits::from_words([bits], shape.width());
    if shape.lanes == 1 {
        return Attr::number(context, lane, bits(&lanes[0]));
    }
    let elements = Elements::new(context, lane, lanes.iter().map(bits)).expect("lanes are numbers");
    Attr::dense(context, shape_type(context, shape), elements)
}

pub(super) fn word(context: &Context, value: u32) -> Attr {
    number(context, Shape::WORD, &[value.into()])
}

impl Shared<'_> {
    /// The [value](ConstantValue) of a constant, whose type is [`Shared::ty`].
    pub(super) fn constant(&mut self, operand: &Operand) -> Lowered<Attr> {
        let context = self.context;
        let ty = self.ty(operand.ty)?;
        match (&operand.value, operand.ty) {
            (&Value::Splat(bits), Ty::Number(shape)) => Ok(number(context, shape, &[bits])),
            (Value::Splat(0), Ty::Split(_)) => Ok(ConstantValue::null(context)),
            (Value::Splat(_) | Value::Parts(_), Ty::Split(shape)) => {
                Ok(Attr::array(context, self.constant_pieces(operand, shape)?))
            }
            (Value::Null, _) => {
                self.require(
                    self.unit.types.layout(operand.ty).has_null,
                    "an image, a sampler or a pipe cannot be null",
                )?;
                Ok(ConstantValue::null(context))
            }
            (Value::Undefined, _) => Ok(self.undefined(operand.ty)),
            (Value::Bytes(bytes), _) if bytes.is_empty() => Ok(ConstantValue::null(context)),
            (Value::Bytes(bytes), _) => Ok(Attr::array(
                context,
                bytes
                    .iter()
                    .map(|&byte| number(context, Shape::BYTE, &[byte.into()])),
            )),
            (Value::Parts(parts), _) => with_stack(|| self.composite(parts, operand.ty)),
            (&Value::Global(id), _) => {
                let (symbol, own, _) = self.variable_address(id)?;
                let class =
                    Pointer::of(context, own).map(|pointer| Ty::Pointer(pointer.storage_class));
                self.require(
                    class == Some(operand.ty),
                    "this constant is not in the address space of its variable",
                )?;
                Ok(self.operation(op::Bitcast, ty, [symbol]))
            }
            (Value::Expression(expression), _) => {
                with_stack(|| self.expression(expression, operand.ty))
            }
            _ => Err(self.error("expected a constant")),
        }
    }

    /// The value of `undef` and `poison`. It is zero where `OpUndef`, which may differ at each use, would be wrong:
    /// the bits above an odd width must be zeros, and SPIR-V cannot `freeze` what is computed from it.
    pub(super) fn undefined(&self, ty: Ty) -> Attr {
        let has_odd_width = ty
            .whole_shape()
            .is_some_and(|shape| !shape.is_native() && !shape.is_bool());
        match ty {
            _ if !self.has_freeze && !has_odd_width => ConstantValue::undef(self.context),
            Ty::Number(shape) => number(self.context, shape, &[0]),
            _ if self.unit.types.layout(ty).has_null => ConstantValue::null(self.context),
            _ => ConstantValue::undef(self.context),
        }
    }

    /// The value of each piece of a constant vector that is split.
    pub(super) fn constant_pieces(
        &mut self,
        operand: &Operand,
        shape: Shape,
    ) -> Lowered<Vec<Attr>> {
        let mut values = Vec::new();
        let mut start = 0;
        for piece in shape.pieces() {
            let end = start + piece.lanes as usize;
            let value = match &operand.value {
                &Value::Splat(bits) => number(self.context, piece, &[bits]),
                Value::Undefined => self.undefined(Ty::Number(piece)),
                Value::Parts(lanes) if piece.lanes == 1 => self.constant(&lanes[start])?,
                Value::Parts(lanes) => self.composite(&lanes[start..end], Ty::Number(piece))?,
                _ => return Err(self.error("expected a constant")),
            };
            self.require(
                value.as_symbol(self.context).is_none(),
                "a vector of this length cannot hold addresses",
            )?;
            values.push(value);
            start = end;
        }
        Ok(values)
    }

    /// A constant as the operand of another.
    fn reference(&mut self, operand: &Operand) -> Lowered<Attr> {
        let value = self.constant(operand)?;
        self.with_type(value, operand.ty)
    }

    fn with_type(&mut self, value: Attr, ty: Ty) -> Lowered<Attr> {
        let typed = TypedConstant {
            value,
            ty: self.ty(ty)?,
            names: None,
        };
        Ok(if value.as_symbol(self.context).is_some() {
            value
        } else {
            typed.to_reference(self.context)
        })
    }

    fn composite(&mut self, parts: &[Operand], ty: Ty) -> Lowered<Attr> {
        let context = self.context;
        if let Some((shape, lanes)) = ty.shape().and_then(|shape| {
            Some((
                shape,
                parts
                    .iter()
                    .map(Operand::bits)
                    .collect::<Option<Vec<_>>>()?,
            ))
        }) {
            return Ok(number(context, shape, &lanes));
        }
        let values = parts
            .iter()
            .map(|part| self.constant(part))
            .collect::<Lowered<Vec<_>>>()?;
        if values
            .iter()
            .all(|value| value.as_symbol(context).is_none())
        {
            let whole = Attr::array(context, values);
            return Node::Attr(whole)
                .check_limits(context)
                .map(|()| whole)
                .map_err(|limit| self.error(limit.to_string()));
        }
        let references = values
            .into_iter()
            .zip(parts)
            .map(|(value, part)| self.with_type(value, part.ty));
        let references = Attr::array(context, references.collect::<Lowered<Vec<_>>>()?);
        let ty = Attr::of_type(context, self.ty(ty)?);
        Ok(self.declare_constant(
            SpecConstantComposite::DEF.name(),
            &[("type", ty), ("constituents", references)],
        ))
    }

    fn expression(&mut self, expression: &Instruction, ty: Ty) -> Lowered<Attr> {
        let types = &self.unit.types;
        let first = &expression.operands[0];
        let is_int = |ty: Ty| {
            ty.shape()
                .is_some_and(|shape| shape.is_native() && !shape.is_float() && shape.lanes == 1)
        };
        let is_generic_pair = |generic, other| {
            generic == Ty::Pointer(StorageClass::Generic)
                && matches!(other, Ty::Pointer(class) if is_part_of_generic(class))
        };
        if matches!(expression.kind, Kind::Cast(Cast::Bits | Cast::AddressSpace)) && first.ty == ty
        {
            return self.constant(first);
        }
        let mut operands = vec![self.reference(first)?];
        let opcode = match (expression.kind, fixed_offset(types, expression)) {
            (Kind::ElementPointer, Some(offset)) if ty.is_pointer() && first.ty == ty => {
                self.check_sized(expression.ty)?;
                operands.push(number(self.context, types.size, &[offset]));
                op::PtrAccessChain
            }
            (Kind::IntBinary(opcode), _)
                if is_int(ty) && expression.operands.iter().all(|operand| operand.ty == ty) =>
            {
                operands.push(self.reference(&expression.operands[1])?);
                opcode
            }
            (Kind::Cast(Cast::AddressSpace), _) if is_generic_pair(ty, first.ty) => {
                op::PtrCastToGeneric
            }
            (Kind::Cast(Cast::AddressSpace), _) if is_generic_pair(first.ty, ty) => {
                op::GenericCastToPtr
            }
            (Kind::Cast(Cast::PointerToInt), _) if first.ty.is_pointer() && is_int(ty) => {
                op::ConvertPtrToU
            }
            (Kind::Cast(Cast::IntToPointer), _) if ty.is_pointer() && is_int(first.ty) => {
                op::ConvertUToPtr
            }
            (Kind::Cast(Cast::Truncate), _) if is_int(ty) && is_int(first.ty) && ty != first.ty => {
                op::UConvert
            }
            _ => return Err(self.error("SPIR-V cannot compute this expression outside a function")),
        };
        let ty = self.ty(ty)?;
        Ok(self.operation(opcode, ty, operands))
    }

    fn operation(
        &mut self,
        opcode: Opcode,
        ty: Type,
        operands: impl IntoIterator<Item = Attr>,
    ) -> Attr {
        let context = self.context;
        let ty = Attr::of_type(context, ty);
        let opcode = Attr::string(context, opcode.name());
        let operands = Attr::array(context, operands);
        self.declare_constant(
            SpecConstantOp::DEF.name(),
            &[("type", ty), ("opcode", opcode), ("constituents", operands)],
        )
    }

    /// The symbol of a constant that stands in the module, as the op `name`. Each is declared once.
    pub(super) fn declare_constant(&mut self, name: &'static str, attrs: &[(&str, Attr)]) -> Attr {
        let context = self.context;
        let attrs = attrs
            .iter()
            .map(|&(key, value)| NamedAttr::new(context, key, value));
        let number = self.constants.len();
        *self
            .constants
            .entry((name, Attr::dictionary(context, attrs.clone())))
            .or_insert_with(|| {
                let symbol = Text::new(context, format!("spirv_spec_const_{number}"));
                let mut op = NewOp::named(context, OpName::new(context, name), self.location);
                op.attrs(attrs)
                    .attr("sym_name", Attr::text(context, symbol));
                self.declarations.push(op);
                Attr::symbol(context, symbol)
            })
    }

    /// Refuses a type whose size is not known.
    pub(super) fn check_sized(&mut self, ty: Ty) -> Lowered {
        if self.unit.types.layout(ty).is_exact {
            Ok(())
        } else {
            self.ty(ty).map(drop)
        }
    }
}

pub(super) fn is_part_of_generic(class: StorageClass) -> bool {
    matches!(
        class,
        StorageClass::Function | StorageClass::Workgroup | StorageClass::CrossWorkgroup
    )
}
