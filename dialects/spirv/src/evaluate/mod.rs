//! What an instruction computes from constants.
//!
//! It covers those that a shader's `OpSpecConstantOp` may hold. There is no result where SPIR-V leaves it
//! undefined, as for a division by zero.

mod composite;
mod float;
mod scalar;

pub(crate) use composite::{compose, constituents};
pub(crate) use float::{evaluate_float, uniform_float};

use crate::attributes::{ConstantValue, Decorations, TypedConstant};
use crate::grammar::{Decoration, Opcode, op};
use crate::operand::Operand;
use crate::types::component;
use koine_ir::{Attr, Context, IntBits, Op, Type};
use scalar::Scalar;

/// Whether a decoration changes what the conversion `op` computes. Evaluation sees no decorations.
pub(crate) fn is_saturated_or_rounded(op: Op<'_>) -> bool {
    let decorations = Decorations::of(op);
    decorations.has(Decoration::SaturatedConversion) || decorations.has(Decoration::FPRoundingMode)
}

/// The [value](ConstantValue) of an instruction whose operands are literals and references to constants.
pub(crate) fn evaluate(
    context: &Context,
    opcode: Opcode,
    ty: Type,
    operands: &[Operand],
) -> Option<Attr> {
    let mut constants = Vec::new();
    let mut literals = Vec::new();
    for &operand in operands {
        match operand {
            Operand::Reference(reference) => constants.push(TypedConstant::of(context, reference)?),
            Operand::Literal(word) => literals.push(word),
            Operand::Value(_) | Operand::Text(_) => return None,
        }
    }
    evaluate_constants(context, opcode, ty, &constants, &literals)
}

/// The same as [`evaluate`], where the operands have been sorted into constants and literals.
pub(crate) fn evaluate_constants(
    context: &Context,
    opcode: Opcode,
    ty: Type,
    constants: &[TypedConstant],
    literals: &[u32],
) -> Option<Attr> {
    let value = match (opcode, constants) {
        (op::CompositeExtract, &[whole]) => composite::extract(context, whole, literals)?.value,
        (op::CompositeInsert, &[part, whole]) => {
            composite::insert(context, whole, literals, part.value)?
        }
        (op::VectorShuffle, &[first, second]) => {
            composite::shuffle(context, ty, first, second, literals)?
        }
        (op::Select, &[condition, if_true, if_false]) if condition.ty == Type::I1 => {
            if lanes(context, condition)?[0].is_true() {
                if_true.value
            } else {
                if_false.value
            }
        }
        _ => lane_by_lane(context, opcode, ty, constants)?,
    };
    // A symbol among the constituents of a constant has no value here.
    if value.as_symbol(context).is_some() {
        None
    } else {
        Some(value)
    }
}

fn lane_by_lane(
    context: &Context,
    opcode: Opcode,
    ty: Type,
    operands: &[TypedConstant],
) -> Option<Attr> {
    let lane_type = component(context, ty);
    let width = lane_type.bit_width(context).filter(|&width| width <= 64)?;
    let operands: Vec<Vec<Scalar>> = operands
        .iter()
        .map(|&operand| lanes(context, operand))
        .collect::<Option<_>>()?;
    let count = ty
        .as_vector(context)
        .map_or(1, |(length, _)| length as usize);
    if operands.iter().any(|lanes| lanes.len() != count) {
        return None;
    }
    let mut results = Vec::new();
    for lane in 0..count {
        let inputs: Vec<Scalar> = operands
            .iter()
            .map(|lanes| lanes.get(lane).copied())
            .collect::<Option<_>>()?;
        let bits = scalar::compute(opcode, lane_type, &inputs)?;
        results.push(Attr::number(
            context,
            lane_type,
            IntBits::from_words([bits], width),
        ));
    }
    if ty == lane_type {
        results.pop()
    } else {
        Some(compose(context, ty, results))
    }
}

/// The bits that every lane of a scalar or a vector has.
pub(crate) fn uniform_bits(context: &Context, constant: TypedConstant) -> Option<u64> {
    let lanes = lanes(context, constant)?;
    let bits = lanes.first()?.bits;
    if lanes.iter().any(|lane| lane.bits != bits) {
        return None;
    }
    Some(bits)
}

/// The numbers of a scalar or a vector.
fn lanes(context: &Context, constant: TypedConstant) -> Option<Vec<Scalar>> {
    let ty = component(context, constant.ty);
    let width = ty
        .bit_width(context)
        .filter(|width| (1..=64).contains(width))?;
    let values = if ty == constant.ty {
        vec![constant.value]
    } else {
        constituents(context, constant)?
    };
    let mut lanes = Vec::new();
    for mut value in values {
        while let Some(ConstantValue::Typed(inner)) = ConstantValue::of(context, value) {
            value = inner.value;
        }
        let bits = match ConstantValue::of(context, value)? {
            ConstantValue::Null => 0,
            _ => value.as_bits(context)?.low_word(),
        };
        lanes.push(Scalar { ty, width, bits });
    }
    Some(lanes)
}
