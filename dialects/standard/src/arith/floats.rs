//! Arithmetic on floats. Results are rounded to the nearest, and to the even one from halfway.

use super::FastMath;
use crate::common::constraints::FLOAT_LIKE;
use crate::scalar::Elementwise::{Any, Floats};
use crate::scalar::Law::{Idempotent, Keeps};
use crate::scalar::{Laws, Special, float, fold_elementwise};
use koine_ir::{families, members};

families! {
    /// An operation on one float.
    pub FloatUnary(operand: FLOAT_LIKE) -> (result = operand) {
        properties(fastmath: FastMath = FastMath::NONE),
        traits(SPECULATABLE),
        effects(PURE),
        format("$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }

    /// An operation on two floats.
    pub FloatBinary(lhs: FLOAT_LIKE, rhs = lhs) -> (result = lhs) {
        properties(fastmath: FastMath = FastMath::NONE),
        traits(SPECULATABLE),
        effects(PURE),
        format("$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }
}

members! {
    /// Flips the sign of a float.
    pub NegF: FloatUnary = "arith.negf" {
        implements(Any(|operands, _| float::set_sign(operands, |own| -own))),
        fold(|op| Some(NegF::defining(op.operand())?.operand().into())),
    }

    /// Adds floats.
    pub AddF: FloatBinary = "arith.addf" {
        traits(COMMUTATIVE),
        implements(Floats(|left, right| left + right), Laws(&[Keeps(Special::Float(-0.0))])),
    }

    /// Subtracts floats.
    pub SubF: FloatBinary = "arith.subf" {
        implements(Floats(|left, right| left - right), Laws(&[Keeps(Special::Float(0.0))])),
    }

    /// Multiplies floats.
    pub MulF: FloatBinary = "arith.mulf" {
        traits(COMMUTATIVE),
        implements(Floats(|left, right| left * right), Laws(&[Keeps(Special::Float(1.0))])),
    }

    /// Divides floats.
    pub DivF: FloatBinary = "arith.divf" {
        implements(Floats(|left, right| left / right), Laws(&[Keeps(Special::Float(1.0))])),
    }

    /// Gives what a division toward zero leaves over, which has the sign of the dividend.
    pub RemF: FloatBinary = "arith.remf" { implements(Floats(libm::fmod)) }

    /// Gives the greater of two floats, or NaN if either is. `-0` is less than `0`.
    pub MaximumF: FloatBinary = "arith.maximumf" {
        traits(COMMUTATIVE),
        implements(Floats(float::maximum), Laws(&[Keeps(Special::Float(f64::NEG_INFINITY)), Idempotent])),
    }

    /// Gives the lesser of two floats, or NaN if either is. `-0` is less than `0`.
    pub MinimumF: FloatBinary = "arith.minimumf" {
        traits(COMMUTATIVE),
        implements(Floats(float::minimum), Laws(&[Keeps(Special::Float(f64::INFINITY)), Idempotent])),
    }

    /// Gives the greater of two floats, or the other if one is NaN.
    pub MaxNumF: FloatBinary = "arith.maxnumf" {
        traits(COMMUTATIVE),
        implements(Floats(float::maximum_number), Laws(&[Keeps(Special::Float(f64::NAN)), Idempotent])),
    }

    /// Gives the lesser of two floats, or the other if one is NaN.
    pub MinNumF: FloatBinary = "arith.minnumf" {
        traits(COMMUTATIVE),
        implements(Floats(float::minimum_number), Laws(&[Keeps(Special::Float(f64::NAN)), Idempotent])),
    }
}
