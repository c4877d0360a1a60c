//! Arithmetic on floats of 32 and 64 bits, rounded to the nearest.
//!
//! There is no result if an input or an output is infinite, denormal or not a number, since devices differ on those.

use super::scalar::Scalar;
use super::{compose, lanes};
use crate::attributes::TypedConstant;
use crate::grammar::{Opcode, glsl, op};
use crate::types::component;
use koine_ir::{Attr, Context, IntBits, Type};

/// The value of an instruction that takes or gives floats.
pub(crate) fn evaluate_float(
    context: &Context,
    opcode: Opcode,
    ty: Type,
    operands: &[TypedConstant],
) -> Option<Attr> {
    let mut inputs = Vec::new();
    for &operand in operands {
        let numbers = lanes(context, operand)?
            .into_iter()
            .map(|lane| number(opcode, lane));
        inputs.push(numbers.collect::<Option<Vec<f64>>>()?);
    }
    let lane_type = component(context, ty);
    let count = ty
        .as_vector(context)
        .map_or(1, |(length, _)| length as usize);
    let mut results = Vec::new();
    for lane in 0..count {
        let value = compute(opcode, &inputs, lane)?;
        results.push(to_attr(context, opcode, lane_type, value)?);
    }
    if ty == lane_type {
        results.pop()
    } else {
        Some(compose(context, ty, results))
    }
}

/// The value that every lane of a constant of floats has.
pub(crate) fn uniform_float(context: &Context, constant: TypedConstant) -> Option<f64> {
    let lanes = lanes(context, constant)?;
    let first = *lanes.first()?;
    if lanes.iter().any(|lane| lane.bits != first.bits) {
        return None;
    }
    number(op::FAdd, first)
}

fn number(opcode: Opcode, lane: Scalar) -> Option<f64> {
    let single = f32::from_bits(lane.bits as u32);
    let double = f64::from_bits(lane.bits);
    match (opcode, lane.ty) {
        // A wider integer would be rounded twice.
        (op::ConvertSToF, _) if lane.width <= 32 => Some(lane.signed() as f64),
        (op::ConvertUToF, _) if lane.width <= 32 => Some(lane.bits as f64),
        (_, Type::F32) if is_plain_single(single) => Some(single.into()),
        (_, Type::F64) if is_plain_double(double) => Some(double),
        _ => None,
    }
}

fn is_plain_single(value: f32) -> bool {
    value == 0.0 || value.is_normal()
}

fn is_plain_double(value: f64) -> bool {
    value == 0.0 || value.is_normal()
}

fn to_attr(context: &Context, opcode: Opcode, ty: Type, value: f64) -> Option<Attr> {
    match ty {
        Type::I1 => Some(Attr::bool(value != 0.0)),
        Type::F32 if value == 0.0 || (value as f32).is_normal() => {
            Some(Attr::f32(context, value as f32))
        }
        Type::F64 if is_plain_double(value) => Some(Attr::f64(context, value)),
        _ => {
            let (width, _) = ty.as_integer(context)?;
            let range = match opcode {
                op::ConvertFToS if width <= 64 => -(1_i128 << (width - 1))..1 << (width - 1),
                op::ConvertFToU if width <= 64 => 0..1 << width,
                _ => return None,
            };
            let whole = value as i128;
            if !range.contains(&whole) {
                return None;
            }
            Some(Attr::number(context, ty, IntBits::wrapping(whole, width)))
        }
    }
}

/// One lane of the result. A scalar operand stands for every lane.
fn compute(opcode: Opcode, inputs: &[Vec<f64>], lane: usize) -> Option<f64> {
    let dot = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(x, y)| x * y).sum::<f64>();
    match (opcode, inputs) {
        (op::Dot, [x, y]) => return Some(dot(x, y)),
        (glsl::Length, [x]) => return Some(dot(x, x).sqrt()),
        (glsl::Normalize, [x]) => return Some(x.get(lane)? / dot(x, x).sqrt()),
        _ => {}
    }
    let mut scalars = Vec::new();
    for input in inputs {
        scalars.push(*input.get(lane).or(input.first())?);
    }
    match scalars[..] {
        [x] => unary(opcode, x),
        [x, y] => binary(opcode, x, y).or_else(|| comparison(opcode, x, y).map(f64::from)),
        [x, low, high] if matches!(opcode, glsl::FClamp | glsl::NClamp) && low <= high => {
            Some(x.clamp(low, high))
        }
        [x, y, weight] if opcode == glsl::FMix => Some(x * (1.0 - weight) + y * weight),
        _ => None,
    }
}

fn unary(opcode: Opcode, x: f64) -> Option<f64> {
    Some(match opcode {
        op::ConvertSToF | op::ConvertUToF | op::FConvert | op::ConvertFToS | op::ConvertFToU => x,
        op::FNegate => -x,
        glsl::FAbs => x.abs(),
        glsl::Floor => x.floor(),
        glsl::Ceil => x.ceil(),
        glsl::Trunc => x.trunc(),
        glsl::RoundEven => x.round_ties_even(),
        glsl::Sqrt => x.sqrt(),
        glsl::InverseSqrt => 1.0 / x.sqrt(),
        glsl::Radians => x.to_radians(),
        glsl::Degrees => x.to_degrees(),
        glsl::Sin => libm::sin(x),
        glsl::Cos => libm::cos(x),
        glsl::Tan => libm::tan(x),
        glsl::Asin => libm::asin(x),
        glsl::Acos => libm::acos(x),
        glsl::Atan => libm::atan(x),
        glsl::Exp => libm::exp(x),
        glsl::Exp2 => libm::exp2(x),
        glsl::Log => libm::log(x),
        glsl::Log2 => libm::log2(x),
        _ => return None,
    })
}

fn binary(opcode: Opcode, x: f64, y: f64) -> Option<f64> {
    Some(match opcode {
        op::FAdd => x + y,
        op::FSub => x - y,
        op::FMul | op::VectorTimesScalar => x * y,
        op::FDiv => x / y,
        glsl::FMin | glsl::NMin if y < x => y,
        glsl::FMax | glsl::NMax if x < y => y,
        glsl::FMin | glsl::NMin | glsl::FMax | glsl::NMax => x,
        glsl::Pow if x > 0.0 => libm::pow(x, y),
        _ => return None,
    })
}

fn comparison(opcode: Opcode, x: f64, y: f64) -> Option<bool> {
    Some(match opcode {
        op::FOrdEqual | op::FUnordEqual => x == y,
        op::FOrdNotEqual | op::FUnordNotEqual => x != y,
        op::FOrdLessThan | op::FUnordLessThan => x < y,
        op::FOrdLessThanEqual | op::FUnordLessThanEqual => x <= y,
        op::FOrdGreaterThan | op::FUnordGreaterThan => x > y,
        op::FOrdGreaterThanEqual | op::FUnordGreaterThanEqual => x >= y,
        _ => return None,
    })
}
