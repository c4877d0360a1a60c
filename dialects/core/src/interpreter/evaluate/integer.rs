//! Arithmetic on one lane of integers or bools. `None` is a result that the target leaves undefined.

use super::{Weakness, wrapped};
use crate::Number;
use crate::builtins::{Binary, Math, Unary};

pub(super) fn unary(operator: Unary, x: Number, weakness: Weakness) -> Option<Number> {
    match operator {
        Unary::Neg => wrapped(x.scalar(), -x.as_int(), weakness),
        Unary::Not | Unary::Complement => Some(Number::from_bits(x.scalar(), !x.bits())),
    }
}

/// Whether the quotient does not exist, or does not fit.
pub(super) fn traps(dividend: Number, divisor: Number) -> bool {
    divisor.as_int() == 0
        || divisor.as_int() == -1 && dividend.as_int() == dividend.scalar().range().0
}

pub(super) fn binary(
    operator: Binary,
    left: Number,
    right: Number,
    weakness: Weakness,
) -> Option<Number> {
    let scalar = left.scalar();
    let a = left.as_int();
    let b = right.as_int();
    let width = i128::from(scalar.width());
    let value = match operator {
        Binary::Add => a + b,
        Binary::Sub => a - b,
        // Only two unsigned 64-bit factors can wrap an `i128`, and the low bits are right even then.
        Binary::Mul => a.wrapping_mul(b),
        Binary::Div if traps(left, right) => a,
        Binary::Div => a / b,
        Binary::Rem if weakness.contains(Weakness::NEGATIVE_REMAINDERS) && (a < 0 || b < 0) => {
            return None;
        }
        Binary::Rem if traps(left, right) => 0,
        Binary::Rem => a % b,
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        Binary::Shl | Binary::Shr
            if weakness.contains(Weakness::SHIFTS) && !(0..width).contains(&b) =>
        {
            return None;
        }
        Binary::Shl => a << b.rem_euclid(width),
        Binary::Shr => a >> b.rem_euclid(width),
    };
    wrapped(scalar, value, weakness)
}

pub(super) fn math(function: Math, lane: &[Number], weakness: Weakness) -> Option<Number> {
    let at = |index: usize| lane[index].as_int();
    let value = match function {
        Math::Abs => at(0).abs(),
        Math::Sign => at(0).signum(),
        Math::Min => at(0).min(at(1)),
        Math::Max => at(0).max(at(1)),
        Math::Clamp if weakness.contains(Weakness::CLAMPS) && at(1) > at(2) => return None,
        Math::Clamp => at(0).max(at(1)).min(at(2)),
        _ => unreachable!("no other function has an overload for integers"),
    };
    wrapped(lane[0].scalar(), value, weakness)
}
