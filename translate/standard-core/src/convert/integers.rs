//! The ops on integers. Those are held as unsigned, and read as signed where an op says so.

use super::Rule::{self, Computed, Custom};
use super::{Table, result_shape};
use crate::VERIFIED;
use koine_core::Build;
use koine_core::builtins::{Binary, Bits, Builtin, Compare, Flag, Math, Unary};
use koine_core::types::{Scalar, Shape};
use koine_ir::transform::Converter;
use koine_ir::{Builder, Diagnostic, OpId, ValueId};
use koine_standard::arith::{self, IntPredicate};
use koine_standard::{index, math};

const fn unsigned(operator: Binary) -> Rule {
    Rule::Builtin(Builtin::Binary(operator))
}

const fn signed(operator: Binary) -> Rule {
    Rule::Signed(Builtin::Binary(operator))
}

const AND: Rule = Computed(|builder, operands, _| builder.builtin(Binary::And, operands));
const OR: Rule = Computed(|builder, operands, _| builder.builtin(Binary::Or, operands));
const XOR: Rule = Computed(|builder, operands, _| builder.builtin(Binary::Xor, operands));
const MAX_SIGNED: Rule = Rule::Signed(Builtin::Math(Math::Max));
const MIN_SIGNED: Rule = Rule::Signed(Builtin::Math(Math::Min));
const MAX_UNSIGNED: Rule = Rule::Builtin(Builtin::Math(Math::Max));
const MIN_UNSIGNED: Rule = Rule::Builtin(Builtin::Math(Math::Min));
const REMAINDER: Rule =
    Computed(|builder, operands, shape| on_numbers(builder, true, operands, shape, remainder));
const DIVIDE_UP: Rule = Computed(|builder, operands, shape| {
    on_numbers(builder, true, operands, shape, |builder, both| {
        rounded(builder, both, Compare::Ge, Binary::Add)
    })
});
const DIVIDE_DOWN: Rule = Computed(|builder, operands, shape| {
    on_numbers(builder, true, operands, shape, |builder, both| {
        rounded(builder, both, Compare::Lt, Binary::Sub)
    })
});
const DIVIDE_UNSIGNED_UP: Rule = Computed(|builder, operands, shape| {
    on_numbers(builder, false, operands, shape, |builder, both| {
        rounded(builder, both, Compare::Ge, Binary::Add)
    })
});
const FROM_SIGNED: Rule =
    Computed(|builder, operands, shape| resize(builder, true, operands[0], shape));
const FROM_UNSIGNED: Rule =
    Computed(|builder, operands, shape| resize(builder, false, operands[0], shape));

pub(super) const RULES: Table = &[
    (arith::AddI::DEF, unsigned(Binary::Add)),
    (arith::SubI::DEF, unsigned(Binary::Sub)),
    (arith::MulI::DEF, unsigned(Binary::Mul)),
    (arith::DivUI::DEF, unsigned(Binary::Div)),
    (arith::DivSI::DEF, signed(Binary::Div)),
    (arith::RemUI::DEF, unsigned(Binary::Rem)),
    (arith::RemSI::DEF, REMAINDER),
    (arith::CeilDivSI::DEF, DIVIDE_UP),
    (arith::CeilDivUI::DEF, DIVIDE_UNSIGNED_UP),
    (arith::FloorDivSI::DEF, DIVIDE_DOWN),
    (arith::AndI::DEF, AND),
    (arith::OrI::DEF, OR),
    (arith::XOrI::DEF, XOR),
    (arith::ShLI::DEF, unsigned(Binary::Shl)),
    (arith::ShRUI::DEF, unsigned(Binary::Shr)),
    (arith::ShRSI::DEF, signed(Binary::Shr)),
    (arith::MaxSI::DEF, MAX_SIGNED),
    (arith::MinSI::DEF, MIN_SIGNED),
    (arith::MaxUI::DEF, MAX_UNSIGNED),
    (arith::MinUI::DEF, MIN_UNSIGNED),
    (arith::AddUIExtended::DEF, Custom(add_with_carry)),
    (
        arith::MulSIExtended::DEF,
        Custom(|converter, op| Ok(wide_product(converter, op, true))),
    ),
    (
        arith::MulUIExtended::DEF,
        Custom(|converter, op| Ok(wide_product(converter, op, false))),
    ),
    (
        arith::CmpI::DEF,
        Custom(|converter, op| {
            compare(
                converter,
                op,
                arith::CmpI::PREDICATE_KEY.read(converter.op(op)),
            )
        }),
    ),
    (
        arith::Select::DEF,
        Computed(|builder, operands, _| builder.select(operands[0], operands[1], operands[2])),
    ),
    (arith::ExtSI::DEF, FROM_SIGNED),
    (arith::ExtUI::DEF, FROM_UNSIGNED),
    (arith::TruncI::DEF, FROM_UNSIGNED),
    (arith::IndexCast::DEF, FROM_SIGNED),
    (arith::IndexCastUI::DEF, FROM_UNSIGNED),
    (arith::SIToFP::DEF, FROM_SIGNED),
    (arith::UIToFP::DEF, FROM_UNSIGNED),
    (
        arith::FPToSI::DEF,
        Computed(|builder, operands, shape| from_float(builder, true, operands[0], shape)),
    ),
    (
        arith::FPToUI::DEF,
        Computed(|builder, operands, shape| from_float(builder, false, operands[0], shape)),
    ),
    (
        arith::Bitcast::DEF,
        Computed(|builder, operands, shape| builder.bitcast(operands[0], shape)),
    ),
    (math::AbsI::DEF, Rule::Signed(Builtin::Math(Math::Abs))),
    (
        math::CtPop::DEF,
        Rule::Builtin(Builtin::Bits(Bits::CountOneBits)),
    ),
    (
        math::Ctlz::DEF,
        Computed(|builder, operands, shape| {
            count_zeros(builder, Bits::CountLeadingZeros, operands, shape)
        }),
    ),
    (
        math::Cttz::DEF,
        Computed(|builder, operands, shape| {
            count_zeros(builder, Bits::CountTrailingZeros, operands, shape)
        }),
    ),
    (index::Add::DEF, unsigned(Binary::Add)),
    (index::Sub::DEF, unsigned(Binary::Sub)),
    (index::Mul::DEF, unsigned(Binary::Mul)),
    (index::DivU::DEF, unsigned(Binary::Div)),
    (index::DivS::DEF, signed(Binary::Div)),
    (index::RemU::DEF, unsigned(Binary::Rem)),
    (index::RemS::DEF, REMAINDER),
    (index::CeilDivS::DEF, DIVIDE_UP),
    (index::CeilDivU::DEF, DIVIDE_UNSIGNED_UP),
    (index::FloorDivS::DEF, DIVIDE_DOWN),
    (index::And::DEF, AND),
    (index::Or::DEF, OR),
    (index::XOr::DEF, XOR),
    (index::Shl::DEF, unsigned(Binary::Shl)),
    (index::ShrU::DEF, unsigned(Binary::Shr)),
    (index::ShrS::DEF, signed(Binary::Shr)),
    (index::MaxS::DEF, MAX_SIGNED),
    (index::MinS::DEF, MIN_SIGNED),
    (index::MaxU::DEF, MAX_UNSIGNED),
    (index::MinU::DEF, MIN_UNSIGNED),
    (index::CastS::DEF, FROM_SIGNED),
    (index::CastU::DEF, FROM_UNSIGNED),
    (
        index::Cmp::DEF,
        Custom(|converter, op| {
            let predicate = index::Cmp::PREDICATE_KEY.read(converter.op(op));
            compare(
                converter,
                op,
                predicate.and_then(|predicate| IntPredicate::from_value(predicate.value())),
            )
        }),
    ),
];

/// `value` as a number with or without a sign. An `i1` becomes one of 32 bits, and a float stays as it is.
pub(super) fn as_number(builder: &mut Builder<'_>, is_signed: bool, value: ValueId) -> ValueId {
    let shape = builder.shape(value);
    if shape.scalar.is_float() {
        return value;
    }
    let width = if shape.scalar.is_bool() {
        32
    } else {
        shape.scalar.width()
    };
    let number =
        shape.with_scalar(Scalar::integer(width, is_signed).expect("each width has both kinds"));
    if !shape.scalar.is_bool() {
        return builder.bitcast(value, number);
    }
    let [set, clear] =
        [if is_signed { -1 } else { 1 }, 0].map(|value| builder.splat_int(number, value));
    builder.select(value, set, clear)
}

/// The low bits of the integer `number`, or the nearest float, in `shape`.
fn held_as(builder: &mut Builder<'_>, number: ValueId, shape: Shape) -> ValueId {
    let found = builder.shape(number);
    if found == shape {
        number
    } else if shape.scalar.is_bool() {
        let lowest = builder.apply_int(Binary::And, number, 1);
        builder.apply_int(Compare::Ne, lowest, 0)
    } else if shape.scalar.is_integer() && found.scalar.width() == shape.scalar.width() {
        builder.bitcast(number, shape)
    } else {
        builder.convert(number, shape.scalar)
    }
}

/// Runs `compute` on the operands [as numbers](as_number), and gives its result in `shape`.
pub(super) fn on_numbers(
    builder: &mut Builder<'_>,
    is_signed: bool,
    operands: &[ValueId],
    shape: Shape,
    compute: impl FnOnce(&mut Builder<'_>, &[ValueId]) -> ValueId,
) -> ValueId {
    let numbers: Vec<_> = operands
        .iter()
        .map(|&operand| as_number(builder, is_signed, operand))
        .collect();
    let result = compute(builder, &numbers);
    held_as(builder, result, shape)
}

fn resize(builder: &mut Builder<'_>, is_signed: bool, value: ValueId, shape: Shape) -> ValueId {
    if builder.shape(value) == shape {
        return value;
    }
    on_numbers(builder, is_signed, &[value], shape, |_, numbers| numbers[0])
}

fn from_float(builder: &mut Builder<'_>, is_signed: bool, value: ValueId, shape: Shape) -> ValueId {
    let scalar = Scalar::integer(shape.scalar.width().max(32), is_signed)
        .expect("each width has both kinds");
    let number = builder.convert(value, scalar);
    held_as(builder, number, shape)
}

/// Vulkan leaves the remainder of a negative number undefined, but not the quotient.
fn remainder(builder: &mut Builder<'_>, operands: &[ValueId]) -> ValueId {
    let quotient = builder.builtin(Binary::Div, operands);
    let whole = builder.apply(Binary::Mul, quotient, operands[1]);
    builder.apply(Binary::Sub, operands[0], whole)
}

/// Moves an inexact quotient by `step`, where the signs of the operands together pass `sign_test` against 0.
fn rounded(
    builder: &mut Builder<'_>,
    operands: &[ValueId],
    sign_test: Compare,
    step: Binary,
) -> ValueId {
    let quotient = builder.builtin(Binary::Div, operands);
    let whole = builder.apply(Binary::Mul, quotient, operands[1]);
    let is_inexact = builder.apply(Compare::Ne, whole, operands[0]);
    let signs = builder.builtin(Binary::Xor, operands);
    let has_sign = builder.apply_int(sign_test, signs, 0);
    let moves = builder.apply(Binary::And, is_inexact, has_sign);
    let moved = builder.apply_int(step, quotient, 1);
    builder.select(moves, moved, quotient)
}

fn count_zeros(
    builder: &mut Builder<'_>,
    count: Bits,
    operands: &[ValueId],
    shape: Shape,
) -> ValueId {
    if shape.scalar.is_bool() {
        builder.builtin(Unary::Not, operands)
    } else {
        builder.builtin(count, operands)
    }
}

fn compare(
    converter: &mut Converter<'_, '_>,
    op: OpId,
    predicate: Option<IntPredicate>,
) -> Result<Vec<ValueId>, Diagnostic> {
    let (test, is_signed) = match predicate.expect(VERIFIED) {
        IntPredicate::Eq => (Compare::Eq, false),
        IntPredicate::Ne => (Compare::Ne, false),
        IntPredicate::Slt => (Compare::Lt, true),
        IntPredicate::Sle => (Compare::Le, true),
        IntPredicate::Sgt => (Compare::Gt, true),
        IntPredicate::Sge => (Compare::Ge, true),
        IntPredicate::Ult => (Compare::Lt, false),
        IntPredicate::Ule => (Compare::Le, false),
        IntPredicate::Ugt => (Compare::Gt, false),
        IntPredicate::Uge => (Compare::Ge, false),
    };
    let operands = converter.new_operands(op);
    let shape = result_shape(converter.op(op));
    Ok(vec![on_numbers(
        converter,
        is_signed,
        &operands,
        shape,
        |builder, numbers| builder.builtin(test, numbers),
    )])
}

fn add_with_carry(converter: &mut Converter<'_, '_>, op: OpId) -> Result<Vec<ValueId>, Diagnostic> {
    let operands = converter.new_operands(op);
    if result_shape(converter.op(op)).scalar.is_bool() {
        return Ok([Binary::Xor, Binary::And]
            .map(|operator| converter.builtin(operator, &operands))
            .into());
    }
    Ok(vec![
        converter.builtin(Binary::Add, &operands),
        converter.builtin(Flag::AddCarry, &operands),
    ])
}

fn wide_product(converter: &mut Converter<'_, '_>, op: OpId, is_signed: bool) -> Vec<ValueId> {
    let operands = converter.new_operands(op);
    let shape = result_shape(converter.op(op));
    let halves = [Builtin::from(Binary::Mul), Bits::MulHigh.into()];
    halves
        .map(|half| {
            on_numbers(
                converter,
                is_signed,
                &operands,
                shape,
                |builder, numbers| builder.builtin(half, numbers),
            )
        })
        .into()
}
