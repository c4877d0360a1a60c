//! The intrinsics on integers.

use crate::lower::function::call::Call;
use crate::lower::function::emit::{Emitter, Num, Val, ints, lanes};
use crate::lower::refusal::Refusal;
use crate::shape::Shape;
use crate::tree::Sign;
use koine_spirv::grammar::{Opcode, op, opencl as cl};

pub(super) fn lower(out: &mut Emitter, call: &Call<'_>, name: &str) -> Result<Val, Refusal> {
    let mut arguments = Vec::new();
    for &argument in &call.arguments {
        arguments.push(out.as_ints(argument).map_err(|_| call.unsupported())?);
    }
    let result = match (name, &arguments[..]) {
        ("abs", &[x, _]) => ints::in_native_width(out, cl::s_abs, Sign::Signed, &[x]),
        ("ctpop", &[x]) => ints::in_native_width(out, cl::popcount, Sign::Unsigned, &[x]),
        ("ctlz", &[x, _]) => count_zeros(out, cl::clz, x),
        ("cttz", &[x, _]) => count_zeros(out, cl::ctz, x),
        ("bitreverse", &[x]) => reverse(out, x, 1),
        ("bswap", &[x]) if x.shape.width().is_multiple_of(16) => reverse(out, x, 8),
        ("fshl" | "fshr", &[high, low, amount])
            if high.shape == low.shape && low.shape == amount.shape =>
        {
            if name == "fshr" {
                funnel_shift(out, op::ShiftRightLogical, low, high, amount)
            } else if high.id == low.id && high.shape.is_native() {
                out.binary(cl::rotate, high, amount)
            } else {
                funnel_shift(out, op::ShiftLeftLogical, high, low, amount)
            }
        }
        (_, &[a, b]) if a.shape == b.shape => return binary(out, call, name, a, b),
        _ => return Err(call.unsupported()),
    };
    Ok(result.into())
}

/// One whose name starts with `s` or `u`, for the sign of its operands.
fn binary(out: &mut Emitter, call: &Call<'_>, name: &str, a: Num, b: Num) -> Result<Val, Refusal> {
    let (sign, name) = match name.split_at_checked(1) {
        Some(("s", name)) => (Sign::Signed, name),
        Some(("u", name)) => (Sign::Unsigned, name),
        _ => return Err(call.unsupported()),
    };
    let result = match name {
        "min" => ints::in_native_width(out, sign.pick(cl::s_min, cl::u_min), sign, &[a, b]),
        "max" => ints::in_native_width(out, sign.pick(cl::s_max, cl::u_max), sign, &[a, b]),
        "add.sat" => saturating(out, sign.pick(cl::s_add_sat, cl::u_add_sat), a, b),
        "sub.sat" => saturating(out, sign.pick(cl::s_sub_sat, cl::u_sub_sat), a, b),
        "cmp" => {
            let width = call.result_shape()?.width();
            let less = sign.pick(op::SLessThan, op::ULessThan);
            let is_above = ints::compare(out, less, b, a);
            let above = ints::resize(out, is_above, width, Sign::Unsigned);
            let is_below = ints::compare(out, less, a, b);
            let below = ints::resize(out, is_below, width, Sign::Unsigned);
            ints::arithmetic(out, op::ISub, above, below)
        }
        "add.with.overflow" => return with_overflow(out, call, op::IAdd, sign, a, b),
        "sub.with.overflow" => return with_overflow(out, call, op::ISub, sign, a, b),
        "mul.with.overflow" => return with_overflow(out, call, op::IMul, sign, a, b),
        _ => return Err(call.unsupported()),
    };
    Ok(result.into())
}

/// How many bits the width that SPIR-V computes in has more than `shape`.
fn spare_bits(shape: Shape) -> u32 {
    shape.native_width() - shape.width()
}

/// `x` at the top of that width.
fn at_top(out: &mut Emitter, x: Num) -> Num {
    let wide = ints::native(out, x, Sign::Unsigned);
    match spare_bits(x.shape) {
        0 => wide,
        spare => ints::arithmetic_with(out, op::ShiftLeftLogical, wide, spare.into()),
    }
}

fn saturating(out: &mut Emitter, opcode: Opcode, a: Num, b: Num) -> Num {
    let first = at_top(out, a);
    let second = at_top(out, b);
    let result = out.binary(opcode, first, second);
    ints::bit_field(out, result, spare_bits(a.shape), a.shape.width())
}

fn count_zeros(out: &mut Emitter, opcode: Opcode, x: Num) -> Num {
    let wide = if opcode == cl::clz {
        at_top(out, x)
    } else {
        ints::native(out, x, Sign::Unsigned)
    };
    let count = out.unary(opcode, wide);
    if x.shape.is_native() {
        return count;
    }
    let width = out.splat(wide.shape, x.shape.width().into());
    let count = out.binary(cl::u_min, count, width);
    ints::resize(out, count, x.shape.width(), Sign::Unsigned)
}

/// Reverses the groups of `unit` bits, by swapping neighbours of twice the size each time.
fn reverse(out: &mut Emitter, x: Num, unit: u32) -> Num {
    let mut value = at_top(out, x);
    for power in unit.ilog2()..value.shape.width().ilog2() {
        let size = 1_u64 << power;
        // Ones in the lower of each two neighbours.
        let mask = u64::MAX / ((1 << size) + 1);
        let lower = ints::arithmetic_with(out, op::BitwiseAnd, value, mask);
        let upper = ints::arithmetic_with(out, op::ShiftRightLogical, value, size);
        let raised = ints::arithmetic_with(out, op::ShiftLeftLogical, lower, size);
        let lowered = ints::arithmetic_with(out, op::BitwiseAnd, upper, mask);
        value = ints::arithmetic(out, op::BitwiseOr, raised, lowered);
    }
    ints::resize(out, value, x.shape.width(), Sign::Unsigned)
}

/// Applies `shift` to `kept`, and fills the bits that come free from `other`.
fn funnel_shift(out: &mut Emitter, shift: Opcode, kept: Num, other: Num, amount: Num) -> Num {
    let width = u64::from(kept.shape.width());
    if width == 1 {
        return kept;
    }
    let opposite = if shift == op::ShiftLeftLogical {
        op::ShiftRightLogical
    } else {
        op::ShiftLeftLogical
    };
    // The other goes in two steps, since a shift by the whole width is undefined.
    let amount = ints::arithmetic_with(out, op::UMod, amount, width);
    let last = out.splat(kept.shape, width - 1);
    let rest = ints::arithmetic(out, op::ISub, last, amount);
    let other = ints::arithmetic_with(out, opposite, other, 1);
    let kept = ints::arithmetic(out, shift, kept, amount);
    let other = ints::arithmetic(out, opposite, other, rest);
    ints::arithmetic(out, op::BitwiseOr, kept, other)
}

fn with_overflow(
    out: &mut Emitter,
    call: &Call<'_>,
    opcode: Opcode,
    sign: Sign,
    a: Num,
    b: Num,
) -> Result<Val, Refusal> {
    let result = ints::arithmetic(out, opcode, a, b);
    let overflows = match (opcode, sign) {
        (op::IAdd, Sign::Unsigned) => ints::compare(out, op::ULessThan, result, a),
        (op::ISub, Sign::Unsigned) => ints::compare(out, op::ULessThan, a, b),
        (op::IMul, _) => {
            // With one factor at the top, the upper half of the product must only extend the lower.
            let first = at_top(out, a);
            let second = ints::native(out, b, sign);
            let upper = out.binary(sign.pick(cl::s_mul_hi, cl::u_mul_hi), first, second);
            let extension = match sign {
                Sign::Signed => {
                    let is_negative = ints::compare_with(out, op::SLessThan, result, 0);
                    ints::resize(out, is_negative, upper.shape.width(), Sign::Signed)
                }
                Sign::Unsigned => out.splat(upper.shape, 0),
            };
            ints::compare(out, op::INotEqual, upper, extension)
        }
        _ => {
            // The result must lie on the side of `a` that the sign of `b` says.
            let has_fallen = ints::compare(out, op::SLessThan, result, a);
            let side = if opcode == op::IAdd {
                op::SLessThan
            } else {
                op::SGreaterThan
            };
            let should_fall = ints::compare_with(out, side, b, 0);
            ints::compare(out, op::INotEqual, has_fallen, should_fall)
        }
    };
    lanes::construct(out, call.result_type, &[result.into(), overflows.into()])
}
