//! The instructions whose rule is only a type for the result and one for each operand.

use crate::grammar::{Opcode, op::*};
use crate::validate::facts::{Container, Scalar};
use crate::validate::findings::Result;
use crate::validate::shape::*;
use crate::validate::site::Site;

/// The result's shape, and then each operand's. An operand that is left out is not checked.
pub(super) type Signature = &'static [Shape];

/// For an instruction that has no result.
pub(super) const NONE: Shape = Shape::Result;
pub(super) const SAME: Shape = Shape::Result;

const FLOAT_CELLS: Shape = FLOAT.or_cooperative();
const INT_CELLS: Shape = INT.or_cooperative();
const UINT_CELLS: Shape = UINT.or_cooperative();
/// Integers that may differ from the result in signedness.
const ALIKE: Shape = INT_CELLS.as_long_as_result().as_wide_as_result();

macro_rules! signature {
    ($($shape:expr),*) => { const { &[$($shape),*] } };
}

pub(super) use signature;

#[inline]
pub(super) fn of_arithmetic(opcode: Opcode) -> Option<Signature> {
    Some(match opcode {
        FAdd | FSub | FMul | FDiv | FNegate => signature![FLOAT_CELLS, SAME, SAME],
        FRem | FMod | FmaKHR => signature![FLOATS, SAME, SAME, SAME],
        IAdd | ISub | IMul | SDiv | SNegate => signature![INT_CELLS, ALIKE, ALIKE],
        SMod | SRem | BitwiseAnd | BitwiseOr | BitwiseXor | Not => signature![INTS, ALIKE, ALIKE],
        UDiv => signature![UINT_CELLS, SAME, SAME],
        UMod => signature![UINTS, SAME, SAME],
        ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic => {
            signature![INTS, ALIKE, INTS.as_long_as_result()]
        }
        BitFieldInsert => signature![INTS, SAME, SAME, INT, INT],
        BitFieldSExtract | BitFieldUExtract => signature![INTS, SAME, INT, INT],
        BitReverse => signature![INTS, SAME],
        BitCount => signature![INTS, INTS.as_long_as_result()],
        Dot => signature![FLOAT, FLOAT.vector(), Shape::Like(0)],
        VectorTimesScalar => signature![FLOAT.vector(), SAME, Shape::ResultComponent],
        Any | All => signature![BOOL, BOOL.vector()],
        IsNan | IsInf | IsFinite | IsNormal | SignBitSet => {
            signature![BOOLS, FLOATS.as_long_as_result()]
        }
        LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot => {
            signature![BOOLS, SAME, SAME]
        }
        FOrdEqual
        | FUnordEqual
        | FOrdNotEqual
        | FUnordNotEqual
        | FOrdLessThan
        | FUnordLessThan
        | FOrdGreaterThan
        | FUnordGreaterThan
        | FOrdLessThanEqual
        | FUnordLessThanEqual
        | FOrdGreaterThanEqual
        | FUnordGreaterThanEqual
        | LessOrGreater
        | Ordered
        | Unordered => signature![BOOLS, FLOATS.as_long_as_result(), Shape::Like(0)],
        IEqual | INotEqual | UGreaterThan | SGreaterThan | UGreaterThanEqual
        | SGreaterThanEqual | ULessThan | SLessThan | ULessThanEqual | SLessThanEqual => {
            signature![BOOLS, INTS.as_long_as_result(), INTS.as_long_as_result()]
        }
        ExpectKHR => signature![INTS_OR_BOOLS, SAME, SAME],
        AssumeTrueKHR => signature![NONE, BOOL],
        _ => return None,
    })
}

#[inline]
pub(super) fn check(site: &Site<'_>, signature: Signature) -> Result {
    let [result, operands @ ..] = signature else {
        return Ok(());
    };
    site.expect_result(*result)?;
    for (position, &shape) in operands.iter().enumerate().take(site.inst.operands.len()) {
        site.expect(position, shape)?;
    }
    Ok(())
}

/// What a signature cannot say of arithmetic.
#[inline]
pub(super) fn check_arithmetic(site: &Site<'_>) -> Result {
    let first = site.operand(0);
    let Some(numeric) = first.numeric() else {
        return Ok(());
    };
    if matches!(numeric.scalar, Scalar::Encoded(_))
        && !matches!(site.opcode(), Dot | FmaKHR | VectorTimesScalar)
    {
        let is_bf16_matrix =
            numeric.container == Container::CooperativeMatrix && numeric.width == 16;
        site.require(
            is_bf16_matrix,
            format_args!("cannot compute with {first}; convert it first"),
        )?;
    }
    if site.opcode() == FMul {
        site.require(
            first.opcode() != TypeCooperativeMatrixNV,
            "cannot multiply such matrices component by component",
        )?;
    }
    if (IEqual.number()..=SLessThanEqual.number()).contains(&site.opcode().number()) {
        let is_as_wide = site
            .operand(1)
            .numeric()
            .is_some_and(|second| second.width == numeric.width);
        site.require(is_as_wide, "needs its operands to have the same width")?;
    }
    Ok(())
}

/// For the instructions that cannot take `bf16` or an 8-bit float.
pub(super) fn refuse_encoded_result(site: &Site<'_>) -> Result {
    let is_encoded = site
        .result()
        .numeric()
        .is_some_and(|numeric| matches!(numeric.scalar, Scalar::Encoded(_)));
    site.require(
        !is_encoded,
        format_args!("cannot compute with {}; convert it first", site.result()),
    )
}
