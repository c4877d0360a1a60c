//! Arithmetic and bit operations.

use super::*;
use crate::grammar::{PackedVectorFormat, op::*};
use crate::ops::constraints::*;
use crate::types::Struct;
use koine_ir::definition::*;

const FLOAT_BINARY: OpDef = uniform!(
    "Float arithmetic, component by component.",
    FLOAT_CELLS,
    ["lhs", "rhs"],
    same_as
)
.format(RESULT_TYPED);

const INT_BINARY: OpDef = uniform!(
    "Integer arithmetic, component by component.",
    INT_CELLS,
    ["lhs", "rhs"],
    usually_as
)
.format(USUALLY_RESULT_TYPED)
.verify_types(verify_same_width);

const INT_VECTOR_BINARY: OpDef = uniform!(
    "An integer operation, component by component.",
    INTS,
    ["lhs", "rhs"],
    usually_as
)
.format(USUALLY_RESULT_TYPED)
.verify_types(verify_same_width);

pub(super) const INT_UNARY: OpDef = uniform!(
    "An integer operation, component by component.",
    INTS,
    ["operand"],
    usually_as
)
.format(USUALLY_UNARY)
.verify_types(verify_same_width);

const HALF: Derivation = Derivation::new("the type of both members of", |context, ty| {
    let members: Vec<_> = Struct::of(context, ty)?
        .members()
        .map(|member| member.ty)
        .collect();
    matches!(*members, [low, high] if low == high).then(|| members[0])
});

const EXTENDED: OpDef =
    pure("Integer arithmetic that gives the low and the high part of its result.")
        .operands(&[
            ValueDef::new("lhs", INTS).derived(HALF, "result"),
            ValueDef::new("rhs", INTS).derived(HALF, "result"),
        ])
        .results(&[ValueDef::new("result", STRUCT)])
        .format("attr-dict operands `:` type($result)");

const BASE: ValueDef = ValueDef::new("base", INTS);
const FIELD: [ValueDef; 2] = [ValueDef::new("offset", INT), ValueDef::new("count", INT)];
const BIT_FIELD: OpDef =
    pure("Reads or replaces `count` bits from `offset` on, in each component.")
        .results(&[ValueDef::new("result", INTS).same_as("base")])
        .format("operands attr-dict `:` type($base) `,` type($offset) `,` type($count)");

const VECTORS: [ValueDef; 2] = [
    ValueDef::new("lhs", INTS),
    ValueDef::new("rhs", INTS).usually_as("lhs"),
];
const INT_DOT: OpDef =
    pure("The dot product of integer vectors, or of integers that each pack one.")
        .results(&[ValueDef::new("result", INT)])
        .properties(&[PropertyDef::typed::<Option<PackedVectorFormat>>("format")])
        .verify(|op, _| {
            let context = op.context();
            let vectors = op.operand(0).ty();
            alike_but_for_sign(op, op.operands().take(2).map(|vector| vector.ty()))?;
            let is_packed = vectors.as_integer(context).is_some();
            op.require(
                is_packed == op.attr("format").is_some(),
                "needs a format for packed integers, and none for vectors",
            )?;
            op.require(
                !is_packed || width(context, vectors) == Some(32),
                "needs packed integers to have 32 bits",
            )?;
            op.require(
                is_packed || width(context, vectors) <= width(context, op.result(0).ty()),
                "needs a result as wide as its components",
            )
        });

pub(super) static FAMILIES: &[Family] = &[
    family(FLOAT_BINARY.traits(Traits::COMMUTATIVE), &[FAdd, FMul]),
    family(FLOAT_BINARY, &[FSub, FDiv]),
    family(
        uniform!("A float remainder, component by component.", FLOATS, ["lhs", "rhs"], same_as).format(RESULT_TYPED),
        &[FMod, FRem],
    ),
    family(uniform!("Negates each component.", FLOAT_CELLS, ["operand"], same_as).format(RESULT_TYPED), &[FNegate]),
    family(INT_BINARY.traits(Traits::COMMUTATIVE), &[IAdd, IMul]),
    family(INT_BINARY, &[ISub, SDiv, UDiv]),
    family(INT_VECTOR_BINARY, &[SMod, SRem, UMod]),
    family(INT_VECTOR_BINARY.traits(Traits::COMMUTATIVE), &[BitwiseAnd, BitwiseOr, BitwiseXor]),
    family(
        uniform!("Negates each component.", INT_CELLS, ["operand"], usually_as)
            .format(USUALLY_RESULT_TYPED)
            .verify_types(verify_same_width),
        &[SNegate],
    ),
    family(INT_UNARY, &[Not, BitReverse]),
    family(INT_UNARY.verify_types(verify_same_extent), &[BitCount]),
    family(EXTENDED.traits(Traits::COMMUTATIVE), &[IAddCarry, SMulExtended, UMulExtended]),
    family(EXTENDED, &[ISubBorrow]),
    family(
        pure("Shifts each component. The result is undefined if the shift is not less than the width.")
            .operands(&[BASE, ValueDef::new("shift", INTS)])
            .results(&[ValueDef::new("result", INTS).usually_as("base")])
            .format("operands attr-dict `:` signature-or(type($base) `,` type($shift))")
            .verify_types(|op| {
                verify_same_extent(op)
                    .and_then(|()| alike_but_for_sign(op, [op.operand(0).ty(), op.result(0).ty()].into_iter()))
            }),
        &[ShiftLeftLogical, ShiftRightArithmetic, ShiftRightLogical],
    ),
    family(
        BIT_FIELD.operands(&[BASE, ValueDef::new("insert", INTS).same_as("base"), FIELD[0], FIELD[1]]),
        &[BitFieldInsert],
    ),
    family(BIT_FIELD.operands(&[BASE, FIELD[0], FIELD[1]]), &[BitFieldSExtract, BitFieldUExtract]),
    family(
        pure("The dot product of two float vectors.")
            .operands(&[ValueDef::new("lhs", ANY_FLOAT_VECTOR), ValueDef::new("rhs", ANY_FLOAT_VECTOR).same_as("lhs")])
            .results(&[ValueDef::new("result", FLOAT).derived(COMPONENT, "lhs")])
            .format("operands attr-dict `:` type($lhs) `->` type($result)"),
        &[Dot],
    ),
    family(
        INT_DOT
            .operands(&VECTORS)
            .format("$lhs `,` $rhs (`,` $format^)? attr-dict `:` signature-or(type($lhs) `->` type($result))"),
        &[SDot, UDot, SUDot],
    ),
    family(
        INT_DOT.operands(&[VECTORS[0], VECTORS[1], ValueDef::new("accumulator", INT).same_as("result")]).format(
            "$lhs `,` $rhs `,` $accumulator (`,` $format^)? attr-dict `:` signature-or(type($lhs) `->` type($result))",
        ),
        &[SDotAccSat, UDotAccSat, SUDotAccSat],
    ),
    family(
        uniform!("A derivative across neighbouring invocations.", ANY_FLOATS, ["operand"], same_as)
            .effects(Effects::CONVERGENT)
            .format(UNARY),
        &[DPdx, DPdy, Fwidth, DPdxFine, DPdyFine, FwidthFine, DPdxCoarse, DPdyCoarse, FwidthCoarse],
    ),
];
