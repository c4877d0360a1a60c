//! Brings an affine expression to the form that MLIR holds it in.
//!
//! Constants are folded and moved to the right, like terms side by side are merged, and a
//! division or remainder drops what it is known to divide.

use super::affine::AffineExpr::{self, Binary, Constant};
use super::affine::AffineOperator::{self, Add, CeilDiv, FloorDiv, Mod, Mul};
use crate::limits::with_stack;

impl AffineExpr {
    /// The same function in the form that MLIR would hold it in. Text keeps an expression as it was written,
    /// so ask about the shape of this one.
    pub fn simplified(&self) -> Self {
        match self {
            Binary(operator, operands) => with_stack(|| {
                apply(
                    *operator,
                    &operands[0].simplified(),
                    &operands[1].simplified(),
                )
            }),
            _ => self.clone(),
        }
    }

    fn operands(&self, wanted: AffineOperator) -> Option<(&Self, &Self)> {
        match self {
            Binary(operator, operands) if *operator == wanted => Some((&operands[0], &operands[1])),
            _ => None,
        }
    }

    fn with_constant(&self, operator: AffineOperator) -> Option<(&Self, i64)> {
        let (left, right) = self.operands(operator)?;
        Some((left, right.as_constant()?))
    }

    fn has_dimension(&self) -> bool {
        match self {
            Binary(_, operands) => with_stack(|| operands.iter().any(Self::has_dimension)),
            _ => matches!(self, Self::Dimension(_)),
        }
    }

    /// The largest number that is known to divide the value.
    fn divisor(&self) -> u64 {
        let Binary(operator, operands) = self else {
            return self.as_constant().map_or(1, i64::unsigned_abs);
        };
        let [left, right] = with_stack(|| operands.each_ref().map(Self::divisor));
        match operator {
            Mul => left.checked_mul(right).unwrap_or(1),
            Add | Mod => gcd(left, right),
            _ if right != 0
                && operands[1].as_constant().is_some()
                && left.is_multiple_of(right) =>
            {
                left / right
            }
            _ => 1,
        }
    }

    fn is_multiple_of(&self, value: i64) -> bool {
        self.divisor().is_multiple_of(value.unsigned_abs())
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn apply(operator: AffineOperator, left: &AffineExpr, right: &AffineExpr) -> AffineExpr {
    let simpler = with_stack(
        || match (operator, left.as_constant(), right.as_constant()) {
            (_, Some(left), Some(right)) => fold(operator, left, right).map(Constant),
            (Add | Mul, ..) if goes_last(left, right) => Some(apply(operator, right, left)),
            (Add, ..) => sum(left, right),
            (Mul, ..) => product(left, right),
            (Mod, _, Some(modulus @ 1..)) => remainder(left, modulus),
            (FloorDiv | CeilDiv, _, Some(divisor)) if divisor != 0 => {
                quotient(operator, left, divisor)
            }
            _ => None,
        },
    );
    simpler.unwrap_or_else(|| Binary(operator, Box::new([left.clone(), right.clone()])))
}

/// Dimensions come first, then symbols, then constants; and those of one kind in their order.
fn goes_last(left: &AffineExpr, right: &AffineExpr) -> bool {
    match (left, right) {
        (AffineExpr::Dimension(left), AffineExpr::Dimension(right))
        | (AffineExpr::Symbol(left), AffineExpr::Symbol(right)) => left > right,
        _ => left.as_constant().is_some() || right.has_dimension() && !left.has_dimension(),
    }
}

pub(super) fn fold(operator: AffineOperator, left: i64, right: i64) -> Option<i64> {
    let inexact = || left.checked_rem(right).map(|rest| rest != 0);
    match operator {
        Add => left.checked_add(right),
        Mul => left.checked_mul(right),
        Mod if right > 0 => Some(left.rem_euclid(right)),
        Mod => None,
        FloorDiv => {
            Some(left.checked_div(right)? - i64::from(inexact()? && (left < 0) != (right < 0)))
        }
        CeilDiv => {
            Some(left.checked_div(right)? + i64::from(inexact()? && (left < 0) == (right < 0)))
        }
    }
}

fn sum(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    let (left_term, left_factor) = left.with_constant(Mul).unwrap_or((left, 1));
    let (right_term, right_factor) = right.with_constant(Mul).unwrap_or((right, 1));
    match (left.with_constant(Add), right.as_constant()) {
        (_, Some(0)) => Some(left.clone()),
        (Some((rest, first)), Some(second)) => {
            Some(apply(Add, rest, &Constant(first.checked_add(second)?)))
        }
        _ if left_term == right_term => Some(apply(
            Mul,
            left_term,
            &Constant(left_factor.checked_add(right_factor)?),
        )),
        (Some((rest, constant)), None) => {
            Some(apply(Add, &apply(Add, rest, right), &Constant(constant)))
        }
        _ => as_remainder(left, right),
    }
}

/// `e - (e floordiv q) * q` is `e mod q`.
fn as_remainder(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    let (mut division, factor) = right.with_constant(Mul)?;
    let modulus;
    if factor == -1
        && let Some((inner, inner_factor)) = division.operands(Mul)
    {
        division = inner;
        modulus = inner_factor.clone();
    } else {
        modulus = Constant(factor.checked_neg()?);
    }
    let (dividend, divisor) = division.operands(FloorDiv)?;
    if dividend != left || *divisor != modulus {
        return None;
    }
    Some(apply(Mod, left, &modulus))
}

fn product(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    match (left.with_constant(Mul), right.as_constant()) {
        (_, Some(1)) => Some(left.clone()),
        (_, Some(0)) => Some(Constant(0)),
        (Some((rest, first)), Some(second)) => {
            Some(apply(Mul, rest, &Constant(first.checked_mul(second)?)))
        }
        (Some((rest, constant)), None) => {
            Some(apply(Mul, &apply(Mul, rest, right), &Constant(constant)))
        }
        _ => None,
    }
}

fn quotient(operator: AffineOperator, left: &AffineExpr, divisor: i64) -> Option<AffineExpr> {
    let divided = |term| apply(operator, term, &Constant(divisor));
    match (left.with_constant(Mul), left.operands(Add)) {
        _ if divisor == 1 => Some(left.clone()),
        (Some((rest, factor)), _) if factor.checked_rem(divisor) == Some(0) => {
            Some(apply(Mul, rest, &Constant(factor / divisor)))
        }
        (_, Some((first, second)))
            if operator == FloorDiv
                && (first.is_multiple_of(divisor) || second.is_multiple_of(divisor)) =>
        {
            Some(apply(Add, &divided(first), &divided(second)))
        }
        _ => None,
    }
}

fn remainder(left: &AffineExpr, modulus: i64) -> Option<AffineExpr> {
    let reduced = |term| Some(apply(Mod, term, &Constant(modulus)));
    match (left.operands(Add), left.with_constant(Mod)) {
        _ if left.is_multiple_of(modulus) => Some(Constant(0)),
        (Some((first, second)), _) if first.is_multiple_of(modulus) => reduced(second),
        (Some((first, second)), _) if second.is_multiple_of(modulus) => reduced(first),
        (_, Some((rest, inner @ 1..))) if inner % modulus == 0 => reduced(rest),
        _ => None,
    }
}
