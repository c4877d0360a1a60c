//! Arithmetic and bit operations.

use super::family::*;
use crate::constraints::*;
use crate::grammar::PackedVectorFormat;
use crate::types::Struct;
use koine_ir::definition::Derivation;
use koine_ir::{Diagnostic, Op};

const HALF: Derivation = Derivation::new("the type of both members of", |context, ty| {
    let members: Vec<_> = Struct::of(context, ty)?
        .members()
        .map(|member| member.ty)
        .collect();
    match *members {
        [low, high] if low == high => Some(low),
        _ => None,
    }
});

const BIT_FIELD: &str = "operands attr-dict `:` type($base) `,` type($offset) `,` type($count)";
const TWO_PARTS: &str = "attr-dict operands `:` type($result)";

instructions! {
    in op;

    /// Float arithmetic, component by component.
    [FAdd, FMul]
    FloatCommutative(lhs: FLOAT_CELLS, rhs: FLOAT_CELLS = lhs) -> (result: FLOAT_CELLS = lhs) {
        traits(COMMUTATIVE),
        effects(PURE),
        format(RESULT_TYPED),
    }

    /// Float arithmetic, component by component.
    [FSub, FDiv]
    FloatBinary(lhs: FLOAT_CELLS, rhs: FLOAT_CELLS = lhs) -> (result: FLOAT_CELLS = lhs) {
        effects(PURE),
        format(RESULT_TYPED),
    }

    /// A float remainder, component by component.
    [FMod, FRem]
    FloatRemainder(lhs: FLOATS, rhs: FLOATS = lhs) -> (result: FLOATS = lhs) {
        effects(PURE),
        format(RESULT_TYPED),
    }

    /// Negates each component.
    [FNegate]
    FloatNegation(operand: FLOAT_CELLS) -> (result: FLOAT_CELLS = operand) {
        effects(PURE),
        format(RESULT_TYPED),
    }

    /// Integer arithmetic, component by component.
    [IAdd, IMul]
    IntCommutative(
        lhs: INT_CELLS = result via USUALLY,
        rhs: INT_CELLS = result via USUALLY,
    ) -> (result: INT_CELLS) {
        traits(COMMUTATIVE),
        effects(PURE),
        format(USUALLY_RESULT_TYPED),
        verify_types(|op| verify_same_width(*op)),
    }

    /// Integer arithmetic, component by component.
    [ISub, SDiv, UDiv]
    IntBinary(
        lhs: INT_CELLS = result via USUALLY,
        rhs: INT_CELLS = result via USUALLY,
    ) -> (result: INT_CELLS) {
        effects(PURE),
        format(USUALLY_RESULT_TYPED),
        verify_types(|op| verify_same_width(*op)),
    }

    /// An integer operation, component by component.
    [SMod, SRem, UMod]
    IntRemainder(lhs: INTS = result via USUALLY, rhs: INTS = result via USUALLY) -> (result: INTS) {
        effects(PURE),
        format(USUALLY_RESULT_TYPED),
        verify_types(|op| verify_same_width(*op)),
    }

    /// An integer operation, component by component.
    [BitwiseAnd, BitwiseOr, BitwiseXor]
    Bitwise(lhs: INTS = result via USUALLY, rhs: INTS = result via USUALLY) -> (result: INTS) {
        traits(COMMUTATIVE),
        effects(PURE),
        format(USUALLY_RESULT_TYPED),
        verify_types(|op| verify_same_width(*op)),
    }

    /// Negates each component.
    [SNegate]
    IntNegation(operand: INT_CELLS = result via USUALLY) -> (result: INT_CELLS) {
        effects(PURE),
        format(USUALLY_RESULT_TYPED),
        verify_types(|op| verify_same_width(*op)),
    }

    /// An integer operation, component by component.
    [Not, BitReverse]
    IntUnary(operand: INTS = result via USUALLY) -> (result: INTS) {
        effects(PURE),
        format(USUALLY_UNARY),
        verify_types(|op| verify_same_width(*op)),
    }

    /// An integer operation, component by component.
    [BitCount]
    BitCount(operand: INTS = result via USUALLY) -> (result: INTS) {
        effects(PURE),
        format(USUALLY_UNARY),
        verify_types(|op| verify_same_extent(*op)),
    }

    /// Integer arithmetic that gives the low and the high part of its result.
    [IAddCarry, SMulExtended, UMulExtended]
    ExtendedCommutative(
        lhs: INTS = result via HALF,
        rhs: INTS = result via HALF,
    ) -> (result: STRUCT) {
        traits(COMMUTATIVE),
        effects(PURE),
        format(TWO_PARTS),
    }

    /// Integer arithmetic that gives the low and the high part of its result.
    [ISubBorrow]
    ExtendedDifference(
        lhs: INTS = result via HALF,
        rhs: INTS = result via HALF,
    ) -> (result: STRUCT) {
        effects(PURE),
        format(TWO_PARTS),
    }

    /// Shifts each component. The result is undefined if the shift is not less than the width.
    [ShiftLeftLogical, ShiftRightArithmetic, ShiftRightLogical]
    Shift(base: INTS, shift: INTS) -> (result: INTS = base via USUALLY) {
        effects(PURE),
        format("operands attr-dict `:` signature-or(type($base) `,` type($shift))"),
        verify_types(verify_shift),
    }

    /// Reads or replaces `count` bits from `offset` on, in each component.
    [BitFieldInsert]
    BitFieldInsert(
        base: INTS,
        insert: INTS = base,
        offset: INT,
        count: INT,
    ) -> (result: INTS = base) {
        effects(PURE),
        format(BIT_FIELD),
    }

    /// Reads or replaces `count` bits from `offset` on, in each component.
    [BitFieldSExtract, BitFieldUExtract]
    BitFieldExtract(base: INTS, offset: INT, count: INT) -> (result: INTS = base) {
        effects(PURE),
        format(BIT_FIELD),
    }

    /// The dot product of two float vectors.
    [Dot]
    FloatDot(
        lhs: ANY_FLOAT_VECTOR,
        rhs: ANY_FLOAT_VECTOR = lhs,
    ) -> (result: FLOAT = lhs via COMPONENT) {
        effects(PURE),
        format("operands attr-dict `:` type($lhs) `->` type($result)"),
    }

    /// The dot product of integer vectors, or of integers that each pack one.
    [SDot, UDot, SUDot]
    IntDot(lhs: INTS, rhs: INTS = lhs via USUALLY) -> (result: INT) {
        properties(format: Option<PackedVectorFormat>),
        effects(PURE),
        format("$lhs `,` $rhs (`,` $format^)? attr-dict `:` signature-or(type($lhs) `->` type($result))"),
        verify(|op, _| verify_int_dot(*op, op.format())),
    }

    /// The dot product of integer vectors, or of integers that each pack one.
    [SDotAccSat, UDotAccSat, SUDotAccSat]
    AccumulatingDot(
        lhs: INTS,
        rhs: INTS = lhs via USUALLY,
        accumulator: INT = result,
    ) -> (result: INT) {
        properties(format: Option<PackedVectorFormat>),
        effects(PURE),
        format("$lhs `,` $rhs `,` $accumulator (`,` $format^)? attr-dict \
            `:` signature-or(type($lhs) `->` type($result))"),
        verify(|op, _| verify_int_dot(*op, op.format())),
    }

    /// A derivative across neighbouring invocations.
    [DPdx, DPdy, Fwidth, DPdxFine, DPdyFine, FwidthFine, DPdxCoarse, DPdyCoarse, FwidthCoarse]
    Derivative(operand: ANY_FLOATS) -> (result: ANY_FLOATS = operand) {
        effects(CONVERGENT),
        format(UNARY),
    }
}

fn verify_shift(op: Shift<'_>) -> Result<(), Diagnostic> {
    verify_same_extent(*op)?;
    alike_but_for_sign(*op, [op.base().ty(), op.result().ty()].into_iter())
}

fn verify_int_dot(op: Op<'_>, format: Option<PackedVectorFormat>) -> Result<(), Diagnostic> {
    let context = op.context();
    let vectors = op.operand(0).ty();
    alike_but_for_sign(op, op.operands().types().take(2))?;
    let is_packed = vectors.as_integer(context).is_some();
    op.require(
        is_packed == format.is_some(),
        "needs a format for packed integers, and none for vectors",
    )?;
    if is_packed {
        op.require(
            width(context, vectors) == Some(32),
            "needs packed integers to have 32 bits",
        )
    } else {
        let is_wide_enough = width(context, vectors) <= width(context, op.result(0).ty());
        op.require(is_wide_enough, "needs a result as wide as its components")
    }
}
