//! Constants, as LLVM spells them.

use crate::code::Operand;
use crate::types::{LlvmType, comma_separated};
use koine_ir::{Attr, AttrKind, Diagnostic, IntBits, Op};
use koine_standard::ub;

/// LLVM has no short way to write an array that repeats a number other than 0.
const LONGEST_REPEAT: u64 = 1 << 24;

pub(crate) fn number(ty: &LlvmType, bits: &IntBits) -> String {
    let word = bits.low_word();
    match *ty {
        LlvmType::Half => format!("0xH{word:04X}"),
        LlvmType::BFloat => format!("0xR{word:04X}"),
        LlvmType::Float => format!("0x{:016X}", as_double(word as u32)),
        LlvmType::Double => format!("0x{word:016X}"),
        LlvmType::Int(1) => (word == 1).to_string(),
        _ => match bits.signed(ty.width()) {
            Some(small) => small.to_string(),
            None => bits
                .words()
                .iter()
                .rev()
                .fold(String::from("u0x"), |text, word| {
                    format!("{text}{word:016X}")
                }),
        },
    }
}

/// LLVM writes a `float` as the bits of the same `double`. Converting a NaN could change it.
fn as_double(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    u64::from(bits >> 31) << 63 | 0x7ff << 52 | u64::from(bits & 0x7f_ffff) << 29
}

/// A float of the type `ty` in each lane, given as an `f32` that it holds exactly.
pub(crate) fn float(ty: &LlvmType, value: f32) -> Operand {
    Operand::splat(ty, format_args!("0x{:016X}", as_double(value.to_bits())))
}

/// The constant that `op` has as `value`, of the type `ty`: a number, a vector of them or an array of them.
pub(crate) fn constant(op: Op<'_>, value: Attr, ty: LlvmType) -> Result<Operand, Diagnostic> {
    let context = op.context();
    if ub::is_poison(context, value) {
        return Ok(Operand::poison(ty));
    }
    if let Some(bits) = value.as_bits(context) {
        return Ok(Operand::new(ty.clone(), number(&ty, bits)));
    }
    let (
        AttrKind::Dense { elements, .. },
        LlvmType::Vector(count, element) | LlvmType::Array(count, element),
    ) = (value.kind(context), &ty)
    else {
        return Err(op
            .error("has a constant that cannot be written as LLVM IR")
            .with_help("write it as `dense<...>`"));
    };
    if elements.bytes().iter().all(|&byte| byte == 0) {
        return Ok(Operand::new(ty, "zeroinitializer"));
    }
    if elements.numbers().len() == 1 && *count > LONGEST_REPEAT {
        let error = op.error(format_args!(
            "repeats a number more than {LONGEST_REPEAT} times, which LLVM IR would spell out"
        ));
        return Err(
            error.with_help("leave it `uninitialized`, and fill it when the program starts")
        );
    }
    let numbers = elements.numbers().cycle().take(*count as usize);
    let items =
        comma_separated(numbers.map(|bits| format!("{element} {}", number(element, &bits))));
    let text = if ty.lane_count().is_some() {
        format!("<{items}>")
    } else {
        format!("[{items}]")
    };
    Ok(Operand::new(ty, text))
}
