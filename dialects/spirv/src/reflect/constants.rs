//! Spec constants, and the lengths and sizes that constants give.

use super::lookup::Lookup;
use super::schema::{Extent, SpecConstant};
use super::shapes::type_text;
use crate::binary::Inst;
use crate::grammar::{Decoration, FPEncoding, op};
use rustc_apfloat::ieee::{BFloat, Double, Float8E4M3FN, Float8E5M2, Half, Single};
use rustc_apfloat::{Float, FloatConvert};
use serde_json::Value;

pub(super) fn spec_constants(lookup: &Lookup<'_>) -> Vec<SpecConstant> {
    let mut constants = Vec::new();
    for &constant in &lookup.globals {
        let ty = lookup.definition(constant.type_id);
        let default = match constant.opcode {
            op::SpecConstantTrue => Value::Bool(true),
            op::SpecConstantFalse => Value::Bool(false),
            op::SpecConstant => number(ty, bits(constant)),
            _ => continue,
        };
        constants.push(SpecConstant {
            name: lookup.name(constant).unwrap_or_default(),
            id: lookup.number(constant, Decoration::SpecId),
            ty: type_text(lookup, ty),
            default,
        });
    }
    constants
}

/// The length or size that the integer `constant` gives.
pub(super) fn extent(lookup: &Lookup<'_>, constant: Inst<'_>) -> Extent {
    match (constant.opcode, lookup.number(constant, Decoration::SpecId)) {
        (op::SpecConstant, Some(id)) => Extent::Specialized {
            spec_constant: lookup.name(constant).unwrap_or_default(),
            id,
            default: bits(constant),
        },
        (op::Constant | op::SpecConstant | op::ConstantNull, _) => Extent::Fixed(bits(constant)),
        _ => Extent::Open,
    }
}

fn bits(constant: Inst<'_>) -> u64 {
    u64::from(constant.word(1)) << 32 | u64::from(constant.word(0))
}

/// It is `null` for what JSON has no number for, such as an infinity.
fn number(ty: Inst<'_>, bits: u64) -> Value {
    match (ty.opcode, ty.operands) {
        (op::TypeInt, &[1..=64, 0]) => bits.into(),
        (op::TypeInt, &[width @ 1..=64, _]) => {
            let unused = 64 - width;
            ((bits << unused).cast_signed() >> unused).into()
        }
        (op::TypeFloat, [16]) => float::<Half>(bits),
        (op::TypeFloat, [32]) => float::<Single>(bits),
        (op::TypeFloat, [64]) => float::<Double>(bits),
        (op::TypeFloat, &[_, encoding]) => match FPEncoding(encoding) {
            FPEncoding::BFloat16KHR => float::<BFloat>(bits),
            FPEncoding::Float8E4M3EXT => float::<Float8E4M3FN>(bits),
            FPEncoding::Float8E5M2EXT => float::<Float8E5M2>(bits),
            _ => Value::Null,
        },
        _ => Value::Null,
    }
}

fn float<F: FloatConvert<Double>>(bits: u64) -> Value {
    let wide: Double = F::from_bits(bits.into()).convert(&mut false).value;
    f64::from_bits(wide.to_bits() as u64).into()
}
