//! The intrinsics on integers.

use crate::lower::Lowered;
use crate::lower::function::calls::Call;
use crate::lower::function::{Lowerer, Num, Val};
use crate::tree::Sign;
use koine_spirv::grammar::{Opcode, op, opencl as cl};

pub(super) fn lower(f: &mut Lowerer<'_, '_>, call: &Call<'_>, name: &str) -> Lowered<Val> {
    let arguments = call
        .arguments
        .iter()
        .map(|&argument| f.as_ints(argument))
        .collect::<Lowered<Vec<_>>>();
    let arguments = arguments.map_err(|_| call.unsupported())?;
    Ok(match (name, &arguments[..]) {
        ("abs", &[x, _]) => f.in_native_width(cl::s_abs, Sign::Signed, &[x]),
        ("ctpop", &[x]) => f.in_native_width(cl::popcount, Sign::Unsigned, &[x]),
        ("ctlz", &[x, _]) => count_zeros(f, cl::clz, x),
        ("cttz", &[x, _]) => count_zeros(f, cl::ctz, x),
        ("bitreverse", &[x]) => reverse(f, x, 1),
        ("bswap", &[x]) if x.shape.width().is_multiple_of(16) => reverse(f, x, 8),
        ("fshl" | "fshr", &[high, low, amount])
            if high.shape == low.shape && low.shape == amount.shape =>
        {
            funnel_shift(f, name == "fshl", [high, low], amount)
        }
        (_, &[a, b]) if a.shape == b.shape => return binary(f, call, name, a, b),
        _ => return Err(call.unsupported()),
    }
    .into())
}

/// One whose name starts with `s` or `u`, for the sign of its operands.
fn binary(f: &mut Lowerer<'_, '_>, call: &Call<'_>, name: &str, a: Num, b: Num) -> Lowered<Val> {
    let (sign, name) = match name.split_at_checked(1) {
        Some(("s", name)) => (Sign::Signed, name),
        Some(("u", name)) => (Sign::Unsigned, name),
        _ => return Err(call.unsupported()),
    };
    Ok(match name {
        "min" => f.in_native_width(sign.pick(cl::s_min, cl::u_min), sign, &[a, b]),
        "max" => f.in_native_width(sign.pick(cl::s_max, cl::u_max), sign, &[a, b]),
        "add.sat" => saturating(f, sign.pick(cl::s_add_sat, cl::u_add_sat), a, b),
        "sub.sat" => saturating(f, sign.pick(cl::s_sub_sat, cl::u_sub_sat), a, b),
        "cmp" => {
            let width = call.result().shape().ok_or_else(|| call.misuse())?.width();
            let [above, below] = [(b, a), (a, b)].map(|(low, high)| {
                let is_less = f.compare(sign.pick(op::SLessThan, op::ULessThan), low, high);
                f.resize(is_less, width, Sign::Unsigned)
            });
            f.arithmetic(op::ISub, above, below)
        }
        "add.with.overflow" => return with_overflow(f, call, op::IAdd, sign, a, b),
        "sub.with.overflow" => return with_overflow(f, call, op::ISub, sign, a, b),
        "mul.with.overflow" => return with_overflow(f, call, op::IMul, sign, a, b),
        _ => return Err(call.unsupported()),
    }
    .into())
}

/// `x` at the top of a width that SPIR-V computes in, and the bits below it there.
fn at_top(f: &mut Lowerer<'_, '_>, x: Num) -> (Num, u32) {
    let wide = f.native(x, Sign::Unsigned);
    let spare = x.shape.native_width() - x.shape.width();
    (
        if spare == 0 {
            wide
        } else {
            f.arithmetic_with(op::ShiftLeftLogical, wide, spare.into())
        },
        spare,
    )
}

fn saturating(f: &mut Lowerer<'_, '_>, opcode: Opcode, a: Num, b: Num) -> Num {
    let (first, spare) = at_top(f, a);
    let (second, _) = at_top(f, b);
    let result = f.binary(opcode, first, second);
    f.bit_field(result, spare, a.shape.width())
}

fn count_zeros(f: &mut Lowerer<'_, '_>, opcode: Opcode, x: Num) -> Num {
    let wide = if opcode == cl::clz {
        at_top(f, x).0
    } else {
        f.native(x, Sign::Unsigned)
    };
    let count = f.apply(opcode, wide.shape, &[wide]);
    if x.shape.is_native() {
        return count;
    }
    let width = f.splat(wide.shape, x.shape.width().into());
    let count = f.binary(cl::u_min, count, width);
    f.resize(count, x.shape.width(), Sign::Unsigned)
}

/// Reverses the groups of `unit` bits, by swapping neighbours of twice the size each time.
fn reverse(f: &mut Lowerer<'_, '_>, x: Num, unit: u32) -> Num {
    let (mut value, _) = at_top(f, x);
    for size in (unit.ilog2()..value.shape.width().ilog2()).map(|power| 1_u64 << power) {
        // Ones in the lower of each two neighbours.
        let mask = u64::MAX / ((1 << size) + 1);
        let lower = f.arithmetic_with(op::BitwiseAnd, value, mask);
        let upper = f.arithmetic_with(op::ShiftRightLogical, value, size);
        let raised = f.arithmetic_with(op::ShiftLeftLogical, lower, size);
        let lowered = f.arithmetic_with(op::BitwiseAnd, upper, mask);
        value = f.arithmetic(op::BitwiseOr, raised, lowered);
    }
    f.resize(value, x.shape.width(), Sign::Unsigned)
}

fn funnel_shift(
    f: &mut Lowerer<'_, '_>,
    goes_left: bool,
    [high, low]: [Num; 2],
    amount: Num,
) -> Num {
    let width = u64::from(high.shape.width());
    if width == 1 {
        return if goes_left { high } else { low };
    }
    if goes_left && high.id == low.id && high.shape.is_native() {
        return f.binary(cl::rotate, high, amount);
    }
    let ((kept, toward), (other, away)) = if goes_left {
        ((high, op::ShiftLeftLogical), (low, op::ShiftRightLogical))
    } else {
        ((low, op::ShiftRightLogical), (high, op::ShiftLeftLogical))
    };
    // The other goes in two steps, since a shift by the whole width is undefined.
    let amount = f.arithmetic_with(op::UMod, amount, width);
    let last = f.splat(high.shape, width - 1);
    let rest = f.arithmetic(op::ISub, last, amount);
    let other = f.arithmetic_with(away, other, 1);
    let kept = f.arithmetic(toward, kept, amount);
    let other = f.arithmetic(away, other, rest);
    f.arithmetic(op::BitwiseOr, kept, other)
}

fn with_overflow(
    f: &mut Lowerer<'_, '_>,
    call: &Call<'_>,
    opcode: Opcode,
    sign: Sign,
    a: Num,
    b: Num,
) -> Lowered<Val> {
    let result = f.arithmetic(opcode, a, b);
    let overflows = match (opcode, sign) {
        (op::IAdd, Sign::Unsigned) => f.compare(op::ULessThan, result, a),
        (op::ISub, Sign::Unsigned) => f.compare(op::ULessThan, a, b),
        (op::IMul, _) => {
            // With one factor at the top, the upper half of the product must only extend the lower.
            let first = at_top(f, a).0;
            let second = f.native(b, sign);
            let upper = f.binary(sign.pick(cl::s_mul_hi, cl::u_mul_hi), first, second);
            let is_negative = sign
                .pick(Some(result), None)
                .map(|result| f.compare_with(op::SLessThan, result, 0));
            let extension = match is_negative {
                Some(is_negative) => f.resize(is_negative, upper.shape.width(), Sign::Signed),
                None => f.splat(upper.shape, 0),
            };
            f.compare(op::INotEqual, upper, extension)
        }
        _ => {
            // The result must lie on the side of `a` that the sign of `b` says.
            let has_fallen = f.compare(op::SLessThan, result, a);
            let side = if opcode == op::IAdd {
                op::SLessThan
            } else {
                op::SGreaterThan
            };
            let should_fall = f.compare_with(side, b, 0);
            f.compare(op::INotEqual, has_fallen, should_fall)
        }
    };
    f.construct(call.result(), &[result.into(), overflows.into()])
}
