//! Comparisons, boolean operations and selection.

use super::family::*;
use crate::constraints::*;
use koine_ir::Diagnostic;
use koine_ir::definition::TypeConstraint;

const COMPARISON: &str = "$lhs `,` $rhs `:` type($lhs) attr-dict";
const INT_COMPARISON: &str = "$lhs `,` $rhs `:` signature-or(type($lhs)) attr-dict";

instructions! {
    in op;

    /// Compares floats, component by component. A NaN is unordered.
    [FOrdEqual, FOrdNotEqual, FUnordEqual, FUnordNotEqual, Ordered, Unordered, LessOrGreater]
    FloatEquality(lhs: ANY_FLOATS, rhs: ANY_FLOATS = lhs) -> (result: BOOLS = lhs via AS_BOOLS) {
        traits(COMMUTATIVE),
        effects(PURE),
        format(COMPARISON),
    }

    /// Compares floats, component by component. A NaN is unordered.
    [
        FOrdGreaterThan, FOrdGreaterThanEqual, FOrdLessThan, FOrdLessThanEqual, FUnordGreaterThan,
        FUnordGreaterThanEqual, FUnordLessThan, FUnordLessThanEqual,
    ]
    FloatOrder(lhs: ANY_FLOATS, rhs: ANY_FLOATS = lhs) -> (result: BOOLS = lhs via AS_BOOLS) {
        effects(PURE),
        format(COMPARISON),
    }

    /// Compares integers, component by component.
    [IEqual, INotEqual]
    IntEquality(lhs: INTS, rhs: INTS = lhs via USUALLY) -> (result: BOOLS = lhs via AS_BOOLS) {
        traits(COMMUTATIVE),
        effects(PURE),
        format(INT_COMPARISON),
        verify_types(|op| alike_but_for_sign(*op, op.operands().types())),
    }

    /// Compares integers, component by component.
    [
        SGreaterThan, SGreaterThanEqual, SLessThan, SLessThanEqual, UGreaterThan, UGreaterThanEqual,
        ULessThan, ULessThanEqual,
    ]
    IntOrder(lhs: INTS, rhs: INTS = lhs via USUALLY) -> (result: BOOLS = lhs via AS_BOOLS) {
        effects(PURE),
        format(INT_COMPARISON),
        verify_types(|op| alike_but_for_sign(*op, op.operands().types())),
    }

    /// Combines booleans, component by component.
    [LogicalAnd, LogicalOr, LogicalEqual, LogicalNotEqual]
    Connective(lhs: BOOLS, rhs: BOOLS = lhs) -> (result: BOOLS = lhs via AS_BOOLS) {
        traits(COMMUTATIVE),
        effects(PURE),
        format(COMPARISON),
    }

    /// Inverts each boolean.
    [LogicalNot]
    Negation(operand: BOOLS) -> (result: BOOLS = operand) {
        effects(PURE),
        format(UNARY),
    }

    /// Classifies each float.
    [IsNan, IsInf, IsFinite, IsNormal, SignBitSet]
    Classification(operand: ANY_FLOATS) -> (result: BOOLS = operand via AS_BOOLS) {
        effects(PURE),
        format(UNARY),
    }

    /// Reduces a vector of booleans to one.
    [Any, All]
    Quantifier(operand: BOOL_VECTOR) -> (result: TypeConstraint::I1 = _) {
        effects(PURE),
        format(UNARY),
    }

    /// Picks one of two values, as a whole or component by component.
    [Select]
    Select(
        condition: BOOLS,
        if_true: VALUE,
        if_false: VALUE = if_true,
    ) -> (result: VALUE = if_true) {
        effects(PURE),
        format("operands attr-dict `:` type($condition) `,` type($result)"),
        verify(|op, _| verify_select(op)),
    }
}

fn verify_select(op: Select<'_>) -> Result<(), Diagnostic> {
    let condition = extent(op.context(), op.condition().ty());
    op.require(
        condition == Extent::SCALAR || condition == extent(op.context(), op.result().ty()),
        "needs a vector result as long as its vector condition",
    )
}
