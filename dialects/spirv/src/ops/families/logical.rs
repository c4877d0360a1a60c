//! Comparisons, boolean operations and selection.

use super::*;
use crate::grammar::op::*;
use crate::ops::constraints::*;
use koine_ir::definition::*;

const TRUTHS: &[ValueDef] = &[ValueDef::new("result", BOOLS).derived(AS_BOOLS, "lhs")];

macro_rules! comparison {
    ($summary:literal, $constraint:expr) => {
        pure($summary)
            .operands(&[
                ValueDef::new("lhs", $constraint),
                ValueDef::new("rhs", $constraint).same_as("lhs"),
            ])
            .results(TRUTHS)
            .format("$lhs `,` $rhs `:` type($lhs) attr-dict")
    };
}

const FLOAT_COMPARISON: OpDef = comparison!(
    "Compares floats, component by component. A NaN is unordered.",
    ANY_FLOATS
);

const INT_COMPARISON: OpDef = pure("Compares integers, component by component.")
    .operands(&[
        ValueDef::new("lhs", INTS),
        ValueDef::new("rhs", INTS).usually_as("lhs"),
    ])
    .results(TRUTHS)
    .format("$lhs `,` $rhs `:` signature-or(type($lhs)) attr-dict")
    .verify_types(|op| alike_but_for_sign(op, op.operands().types()));

pub(super) static FAMILIES: &[Family] = &[
    family(
        FLOAT_COMPARISON.traits(Traits::COMMUTATIVE),
        &[
            FOrdEqual,
            FOrdNotEqual,
            FUnordEqual,
            FUnordNotEqual,
            Ordered,
            Unordered,
            LessOrGreater,
        ],
    ),
    family(
        FLOAT_COMPARISON,
        &[
            FOrdGreaterThan,
            FOrdGreaterThanEqual,
            FOrdLessThan,
            FOrdLessThanEqual,
        ],
    ),
    family(
        FLOAT_COMPARISON,
        &[
            FUnordGreaterThan,
            FUnordGreaterThanEqual,
            FUnordLessThan,
            FUnordLessThanEqual,
        ],
    ),
    family(
        INT_COMPARISON.traits(Traits::COMMUTATIVE),
        &[IEqual, INotEqual],
    ),
    family(
        INT_COMPARISON,
        &[SGreaterThan, SGreaterThanEqual, SLessThan, SLessThanEqual],
    ),
    family(
        INT_COMPARISON,
        &[UGreaterThan, UGreaterThanEqual, ULessThan, ULessThanEqual],
    ),
    family(
        comparison!("Combines booleans, component by component.", BOOLS)
            .traits(Traits::COMMUTATIVE),
        &[LogicalAnd, LogicalOr, LogicalEqual, LogicalNotEqual],
    ),
    family(
        uniform!("Inverts each boolean.", BOOLS, ["operand"], same_as).format(UNARY),
        &[LogicalNot],
    ),
    family(
        pure("Classifies each float.")
            .operands(&[ValueDef::new("operand", ANY_FLOATS)])
            .results(&[ValueDef::new("result", BOOLS).derived(AS_BOOLS, "operand")])
            .format(UNARY),
        &[IsNan, IsInf, IsFinite, IsNormal, SignBitSet],
    ),
    family(
        pure("Reduces a vector of booleans to one.")
            .operands(&[ValueDef::new("operand", BOOL_VECTOR)])
            .results(&[ValueDef::new("result", TypeConstraint::I1)])
            .format(UNARY),
        &[Any, All],
    ),
    family(
        pure("Picks one of two values, as a whole or component by component.")
            .operands(&[
                ValueDef::new("condition", BOOLS),
                ValueDef::new("if_true", VALUE).same_as("result"),
                ValueDef::new("if_false", VALUE).same_as("result"),
            ])
            .results(&[ValueDef::new("result", VALUE)])
            .format("operands attr-dict `:` type($condition) `,` type($result)")
            .verify(|op, _| {
                let [condition, result] =
                    [op.operand(0), op.result(0)].map(|value| extent(op.context(), value.ty()));
                op.require(
                    condition == (0, 0) || condition == result,
                    "needs a vector result as long as its vector condition",
                )
            }),
        &[Select],
    ),
];
