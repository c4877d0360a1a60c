//! Constants. One that depends on an address is a spec constant, and its value is that one's symbol.

use super::module::ModuleBuilder;
use super::refusal::{Refusal, require};
use super::steps::fixed_offset;
use super::types::{is_part_of_generic, shape_type};
use super::variables;
use crate::shape::Shape;
use crate::tree::{Cast, Instruction, Kind, Operand, Value};
use crate::types::Ty;
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Context, Elements, IntBits, NewOp, Text, Type};
use koine_spirv::attributes::{ConstantValue, TypedConstant};
use koine_spirv::grammar::{Opcode, StorageClass, op};
use koine_spirv::ops::{SpecConstantComposite, SpecConstantOp};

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

/// The [value](ConstantValue) of a constant, whose type is [`ModuleBuilder::ty`].
pub(super) fn lower(module: &mut ModuleBuilder, operand: &Operand) -> Result<Attr, Refusal> {
    let context = module.context;
    let ty = module.ty(operand.ty)?;
    match (&operand.value, operand.ty) {
        (&Value::Splat(bits), Ty::Number(shape)) => Ok(number(context, shape, &[bits])),
        (Value::Splat(0), Ty::Split(_)) => Ok(ConstantValue::null(context)),
        (Value::Splat(_) | Value::Parts(_), Ty::Split(shape)) => {
            Ok(Attr::array(context, pieces(module, operand, shape)?))
        }
        (Value::Null, _) => {
            require(
                module.unit.types.layout(operand.ty).has_null,
                "an image, a sampler or a pipe cannot be null",
            )?;
            Ok(ConstantValue::null(context))
        }
        (Value::Undefined, _) => Ok(undefined(module, operand.ty)),
        (Value::Bytes(bytes), _) if bytes.is_empty() => Ok(ConstantValue::null(context)),
        (Value::Bytes(bytes), _) => {
            let elements = bytes
                .iter()
                .map(|&byte| number(context, Shape::BYTE, &[byte.into()]));
            Ok(Attr::array(context, elements))
        }
        (Value::Parts(parts), _) => with_stack(|| composite(module, parts, operand.ty)),
        (&Value::Global(id), _) => {
            let address = variables::address(module, id)?;
            require(
                Ty::Pointer(address.class) == operand.ty,
                "this constant is not in the address space of its variable",
            )?;
            Ok(operation(
                module,
                op::Bitcast,
                ty,
                vec![Attr::symbol(context, address.symbol)],
            ))
        }
        (Value::Expression(source), _) => with_stack(|| expression(module, source, operand.ty)),
        _ => Err(Refusal::new("expected a constant")),
    }
}

/// The value of `undef` and `poison`. It is zero where `OpUndef`, which may differ at each use, would be wrong:
/// the bits above an odd width must be zeros, and SPIR-V cannot `freeze` what is computed from it.
pub(super) fn undefined(module: &ModuleBuilder, ty: Ty) -> Attr {
    let must_be_zero = module.has_freeze || ty.whole_shape().is_some_and(Shape::has_odd_width);
    if !must_be_zero || !module.unit.types.layout(ty).has_null {
        return ConstantValue::undef(module.context);
    }
    match ty {
        Ty::Number(shape) => number(module.context, shape, &[0]),
        _ => ConstantValue::null(module.context),
    }
}

/// The value of each piece of a constant vector that is split.
pub(super) fn pieces(
    module: &mut ModuleBuilder,
    operand: &Operand,
    shape: Shape,
) -> Result<Vec<Attr>, Refusal> {
    let mut values = Vec::new();
    let mut start = 0;
    for piece in shape.pieces() {
        let end = start + piece.lanes as usize;
        let value = match &operand.value {
            &Value::Splat(bits) => number(module.context, piece, &[bits]),
            Value::Undefined => undefined(module, Ty::Number(piece)),
            Value::Parts(lanes) if piece.lanes == 1 => lower(module, &lanes[start])?,
            Value::Parts(lanes) => composite(module, &lanes[start..end], Ty::Number(piece))?,
            _ => return Err(Refusal::new("expected a constant")),
        };
        require(
            value.as_symbol(module.context).is_none(),
            "a vector of this length cannot hold addresses",
        )?;
        values.push(value);
        start = end;
    }
    Ok(values)
}

/// A constant as the operand of another.
fn reference(module: &mut ModuleBuilder, operand: &Operand) -> Result<Attr, Refusal> {
    let value = lower(module, operand)?;
    with_type(module, value, operand.ty)
}

fn with_type(module: &mut ModuleBuilder, value: Attr, ty: Ty) -> Result<Attr, Refusal> {
    let ty = module.ty(ty)?;
    if value.as_symbol(module.context).is_some() {
        return Ok(value);
    }
    Ok(TypedConstant {
        value,
        ty,
        names: None,
    }
    .to_reference(module.context))
}

fn composite(module: &mut ModuleBuilder, parts: &[Operand], ty: Ty) -> Result<Attr, Refusal> {
    let context = module.context;
    if let Some(shape) = ty.shape()
        && let Some(lanes) = parts.iter().map(Operand::bits).collect::<Option<Vec<_>>>()
    {
        return Ok(number(context, shape, &lanes));
    }
    let mut values = Vec::new();
    for part in parts {
        values.push(lower(module, part)?);
    }
    if values
        .iter()
        .all(|value| value.as_symbol(context).is_none())
    {
        let whole = Attr::array(context, values);
        koine_ir::Node::Attr(whole)
            .check_limits(context)
            .map_err(|limit| Refusal::new(limit.to_string()))?;
        return Ok(whole);
    }
    let mut references = Vec::new();
    for (value, part) in values.into_iter().zip(parts) {
        references.push(with_type(module, value, part.ty)?);
    }
    let ty = module.ty(ty)?;
    let mut op = NewOp::new(context, SpecConstantComposite::DEF, module.location);
    SpecConstantComposite::TYPE_KEY.set_on(&mut op, ty);
    SpecConstantComposite::CONSTITUENTS_KEY.set_on(&mut op, references);
    Ok(module.declarations.constant(op))
}

/// `ty` is the type of its result.
fn expression(module: &mut ModuleBuilder, source: &Instruction, ty: Ty) -> Result<Attr, Refusal> {
    let types = &module.unit.types;
    let first = &source.operands[0];
    if matches!(source.kind, Kind::Cast(Cast::Bits | Cast::AddressSpace)) && first.ty == ty {
        return lower(module, first);
    }
    let mut operands = vec![reference(module, first)?];
    let opcode = match source.kind {
        Kind::ElementPointer if ty.is_pointer() && first.ty == ty => {
            let offset = fixed_offset(types, source).ok_or_else(not_computable)?;
            module.check_sized(source.ty)?;
            operands.push(number(module.context, types.size, &[offset]));
            op::PtrAccessChain
        }
        Kind::IntBinary(opcode)
            if is_native_int(ty) && source.operands.iter().all(|operand| operand.ty == ty) =>
        {
            operands.push(reference(module, &source.operands[1])?);
            opcode
        }
        Kind::Cast(cast) => cast_opcode(cast, first.ty, ty).ok_or_else(not_computable)?,
        _ => return Err(not_computable()),
    };
    let ty = module.ty(ty)?;
    Ok(operation(module, opcode, ty, operands))
}

fn not_computable() -> Refusal {
    Refusal::new("SPIR-V cannot compute this expression outside a function")
}

fn cast_opcode(cast: Cast, from: Ty, to: Ty) -> Option<Opcode> {
    match (cast, from, to) {
        (Cast::AddressSpace, Ty::Pointer(class), Ty::Pointer(StorageClass::Generic))
            if is_part_of_generic(class) =>
        {
            Some(op::PtrCastToGeneric)
        }
        (Cast::AddressSpace, Ty::Pointer(StorageClass::Generic), Ty::Pointer(class))
            if is_part_of_generic(class) =>
        {
            Some(op::GenericCastToPtr)
        }
        (Cast::PointerToInt, Ty::Pointer(_), _) if is_native_int(to) => Some(op::ConvertPtrToU),
        (Cast::IntToPointer, _, Ty::Pointer(_)) if is_native_int(from) => Some(op::ConvertUToPtr),
        (Cast::Truncate, ..) if is_native_int(from) && is_native_int(to) && from != to => {
            Some(op::UConvert)
        }
        _ => None,
    }
}

fn is_native_int(ty: Ty) -> bool {
    ty.shape()
        .is_some_and(|shape| shape.is_one_int() && shape.is_native())
}

/// The symbol of an `OpSpecConstantOp`.
fn operation(module: &mut ModuleBuilder, opcode: Opcode, ty: Type, operands: Vec<Attr>) -> Attr {
    let context = module.context;
    let mut op = NewOp::new(context, SpecConstantOp::DEF, module.location);
    SpecConstantOp::TYPE_KEY.set_on(&mut op, ty);
    SpecConstantOp::OPCODE_KEY.set_on(&mut op, Text::new(context, opcode.name()));
    SpecConstantOp::CONSTITUENTS_KEY.set_on(&mut op, operands);
    module.declarations.constant(op)
}
