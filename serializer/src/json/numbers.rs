//! Integers and floats: as JSON numbers where any library reads those exactly, and else as their bits.

use super::wrappers::Hex;
use koine_ir::{Context, FloatKind, IntBits, Signedness, Type, TypeKind};
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};
use serde::{Deserialize, Serialize};

/// Many libraries hold every number as an `f64`.
const MOST_EXACT: u128 = 1 << 53;

/// A wider number is always given as all its bits, so that a short document cannot describe a huge one.
const WIDEST: u32 = 128;

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a number, `true`, `false`, or a string of its bits such as \"0x7fc00000\""
)]
pub(crate) enum Number {
    Bool(bool),
    Int(i64),
    Float(f64),
    Bits(String),
}

impl Number {
    /// The number of type `ty` that has these bits.
    pub(super) fn new(context: &Context, ty: Type, bits: &IntBits) -> Self {
        let width = ty.bit_width(context).unwrap_or(64);
        let plain = match ty.as_float(context) {
            Some(kind) => float_value(kind, bits.low_word()).map(Self::Float),
            None if ty == Type::I1 => Some(Self::Bool(bits.low_word() != 0)),
            None => int_value(bits, width, signedness(context, ty)).map(Self::Int),
        };
        plain.unwrap_or_else(|| {
            let mut bytes: Vec<u8> = bits.bytes(width).collect();
            bytes.reverse();
            Self::Bits(format!("0x{}", Hex(bytes).digits()))
        })
    }

    pub(super) fn bits(&self, context: &Context, ty: Type) -> Result<IntBits, String> {
        let width = ty
            .bit_width(context)
            .ok_or("expected the type of a number")?;
        let float =
            |kind, value| float_bits(kind, value).map(|bits| IntBits::from_words([bits], width));
        let bits = match (self, ty.as_float(context)) {
            (Self::Bits(text), _) => parse_bits(text, width),
            (&Self::Bool(value), _) if ty == Type::I1 => Some(IntBits::wrapping(value.into(), 1)),
            (Self::Bool(_), _) => None,
            (&Self::Int(value), None) => int_bits(value, width, signedness(context, ty)),
            (&Self::Int(value), Some(kind)) => float(kind, value as f64),
            (&Self::Float(value), kind) => kind.and_then(|kind| float(kind, value)),
        };
        bits.ok_or_else(|| {
            let ty = ty.display(context);
let digits = width.div_ceil(8) * 2;
            format!("expected a number that fits in `{ty}`, or its bits as \"0x\" and {digits} hexadecimal digits")
        })
    }
}

fn signedness(context: &Context, ty: Type) -> Signedness {
    ty.as_integer(context)
        .map_or(Signedness::Signless, |(_, signedness)| signedness)
}

/// The value as it prints, so a signless one is signed.
fn int_value(bits: &IntBits, width: u32, signedness: Signedness) -> Option<i64> {
    let unused = WIDEST.checked_sub(width)?;
    let words = bits.words();
    let mut bits = 0;
    for &word in words.iter().rev() {
        bits = bits << 64 | u128::from(word);
    }
    let value = match signedness {
        Signedness::Unsigned => i128::try_from(bits).ok()?,
        _ => (bits as i128)
            .checked_shl(unused)
            .map_or(0, |high| high >> unused),
    };
    if value.unsigned_abs() >= MOST_EXACT {
        return None;
    }
    Some(value as i64)
}

fn int_bits(value: i64, width: u32, signedness: Signedness) -> Option<IntBits> {
    let value = i128::from(value);
    let span = 1_i128 << width.min(65);
    let range = match signedness {
        Signedness::Signless => -span / 2..span,
        Signedness::Signed => -span / 2..(span / 2).max(1),
        Signedness::Unsigned => 0..span,
    };
    if width > WIDEST || !range.contains(&value) {
        return None;
    }
    Some(IntBits::wrapping(value, width))
}

fn parse_bits(text: &str, width: u32) -> Option<IntBits> {
    let Hex(mut bytes) = Hex::parse(text.strip_prefix("0x")?)?;
    if bytes.len() as u32 != width.div_ceil(8) {
        return None;
    }
    bytes.reverse();
    let bits = IntBits::from_bytes(&bytes, width);
    if bits.bytes(width).eq(bytes) {
        Some(bits)
    } else {
        None
    }
}

fn convert<From: FloatConvert<To>, To: Float>(bits: u64) -> Option<u64> {
    let converted: To = From::from_bits(bits.into()).convert(&mut false).value;
    if !converted.is_finite() {
        return None;
    }
    Some(converted.to_bits() as u64)
}

/// A finite value of a common format, with no more digits than an `f32` needs if that is enough.
fn float_value(kind: FloatKind, bits: u64) -> Option<f64> {
    let exact = f64::from_bits(match kind {
        FloatKind::F16 => convert::<Half, Double>(bits),
        FloatKind::BF16 => convert::<BFloat, Double>(bits),
        FloatKind::F32 => convert::<Single, Double>(bits),
        FloatKind::F64 => convert::<Double, Double>(bits),
        _ => None,
    }?);
    match (exact as f32).to_string().parse() {
        Ok(short) if float_bits(kind, short) == Some(bits) => Some(short),
        _ => Some(exact),
    }
}

fn float_bits(kind: FloatKind, value: f64) -> Option<u64> {
    match kind {
        FloatKind::F16 => convert::<Double, Half>(value.to_bits()),
        FloatKind::BF16 => convert::<Double, BFloat>(value.to_bits()),
        FloatKind::F32 => convert::<Double, Single>(value.to_bits()),
        FloatKind::F64 => Some(value.to_bits()),
        _ => None,
    }
}

/// The type of each number in elements of type `element`. A complex element is two numbers.
pub(super) fn number_type(context: &Context, element: Type) -> Type {
    match *element.kind(context) {
        TypeKind::Complex(part) => part,
        _ => element,
    }
}
