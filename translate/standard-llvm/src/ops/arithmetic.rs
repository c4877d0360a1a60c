//! The ops of arith and index.

use super::Rule::{Binary, Cast, Computed, Custom, Intrinsic, Resize};
use super::{Table, VERIFIED};
use crate::code::{Code, Operand};
use crate::function::{Function, result_type};
use crate::types::LlvmType;
use koine_ir::declare::Case;
use koine_ir::{Diagnostic, Op};
use koine_standard::arith::{self, FastMath, Overflow, Rounding};
use koine_standard::index;

pub(super) const RULES: Table = &[
    (arith::AddI::DEF, Binary("add")),
    (arith::SubI::DEF, Binary("sub")),
    (arith::MulI::DEF, Binary("mul")),
    (arith::DivSI::DEF, Binary("sdiv")),
    (arith::DivUI::DEF, Binary("udiv")),
    (arith::RemSI::DEF, Computed(signed_remainder)),
    (arith::RemUI::DEF, Binary("urem")),
    (arith::CeilDivSI::DEF, Computed(divide_up)),
    (arith::CeilDivUI::DEF, Computed(divide_unsigned_up)),
    (arith::FloorDivSI::DEF, Computed(divide_down)),
    (arith::AndI::DEF, Binary("and")),
    (arith::OrI::DEF, Binary("or")),
    (arith::XOrI::DEF, Binary("xor")),
    (arith::ShLI::DEF, Binary("shl")),
    (arith::ShRSI::DEF, Binary("ashr")),
    (arith::ShRUI::DEF, Binary("lshr")),
    (arith::MaxSI::DEF, Intrinsic("smax")),
    (arith::MinSI::DEF, Intrinsic("smin")),
    (arith::MaxUI::DEF, Intrinsic("umax")),
    (arith::MinUI::DEF, Intrinsic("umin")),
    (arith::AddUIExtended::DEF, Custom(add_with_carry)),
    (
        arith::MulSIExtended::DEF,
        Custom(|function, op| wide_product(function, op, "sext")),
    ),
    (
        arith::MulUIExtended::DEF,
        Custom(|function, op| wide_product(function, op, "zext")),
    ),
    (arith::AddF::DEF, Binary("fadd")),
    (arith::SubF::DEF, Binary("fsub")),
    (arith::MulF::DEF, Binary("fmul")),
    (arith::DivF::DEF, Binary("fdiv")),
    (arith::RemF::DEF, Binary("frem")),
    (
        arith::NegF::DEF,
        Computed(|code, operands| {
            code.value(operands[0].ty.clone(), format_args!("fneg {}", operands[0]))
        }),
    ),
    (arith::MaximumF::DEF, Intrinsic("maximum")),
    (arith::MinimumF::DEF, Intrinsic("minimum")),
    (arith::MaxNumF::DEF, Intrinsic("maxnum")),
    (arith::MinNumF::DEF, Intrinsic("minnum")),
    (
        arith::CmpI::DEF,
        Custom(|function, op| {
            compare(
                function,
                op,
                "icmp",
                arith::CmpI::of(op).expect(VERIFIED).predicate().name(),
            )
        }),
    ),
    (
        arith::CmpF::DEF,
        Custom(|function, op| {
            compare(
                function,
                op,
                "fcmp",
                arith::CmpF::of(op).expect(VERIFIED).predicate().name(),
            )
        }),
    ),
    (
        arith::Select::DEF,
        Computed(|code, operands| code.select(&operands[0], &operands[1], &operands[2])),
    ),
    (arith::ExtSI::DEF, Cast("sext")),
    (arith::ExtUI::DEF, Cast("zext")),
    (arith::TruncI::DEF, Cast("trunc")),
    (arith::ExtF::DEF, Cast("fpext")),
    (arith::TruncF::DEF, Custom(truncate_float)),
    (arith::SIToFP::DEF, Cast("sitofp")),
    (arith::UIToFP::DEF, Cast("uitofp")),
    (arith::FPToSI::DEF, Cast("fptosi")),
    (arith::FPToUI::DEF, Cast("fptoui")),
    (
        arith::IndexCast::DEF,
        Custom(|function, op| {
            cast_numbers(function, op, |code, value, ty| {
                code.resize("sext", value, ty)
            })
        }),
    ),
    (
        arith::IndexCastUI::DEF,
        Custom(|function, op| {
            cast_numbers(function, op, |code, value, ty| {
                code.resize("zext", value, ty)
            })
        }),
    ),
    (arith::Bitcast::DEF, Cast("bitcast")),
    (index::Add::DEF, Binary("add")),
    (index::Sub::DEF, Binary("sub")),
    (index::Mul::DEF, Binary("mul")),
    (index::DivS::DEF, Binary("sdiv")),
    (index::DivU::DEF, Binary("udiv")),
    (index::RemS::DEF, Computed(signed_remainder)),
    (index::RemU::DEF, Binary("urem")),
    (index::CeilDivS::DEF, Computed(divide_up)),
    (index::CeilDivU::DEF, Computed(divide_unsigned_up)),
    (index::FloorDivS::DEF, Computed(divide_down)),
    (index::And::DEF, Binary("and")),
    (index::Or::DEF, Binary("or")),
    (index::XOr::DEF, Binary("xor")),
    (index::Shl::DEF, Binary("shl")),
    (index::ShrS::DEF, Binary("ashr")),
    (index::ShrU::DEF, Binary("lshr")),
    (index::MaxS::DEF, Intrinsic("smax")),
    (index::MinS::DEF, Intrinsic("smin")),
    (index::MaxU::DEF, Intrinsic("umax")),
    (index::MinU::DEF, Intrinsic("umin")),
    (index::CastS::DEF, Resize("sext")),
    (index::CastU::DEF, Resize("zext")),
    (
        index::Cmp::DEF,
        Custom(|function, op| {
            compare(
                function,
                op,
                "icmp",
                index::Cmp::of(op).expect(VERIFIED).predicate().name(),
            )
        }),
    ),
    (index::SizeOf::DEF, Computed(|_, _| Operand::index(64))),
];

/// `opcode`, with what `op` promises. LLVM has the same words for those.
pub(super) fn with_flags(opcode: &str, op: Op<'_>) -> String {
    let mut words = vec![opcode];
    let has = |name| op.def().is_some_and(|def| def.is_property(name));
    if let Some(flags) = arith::AddI::OVERFLOW_KEY
        .read(op)
        .filter(|_| has(arith::AddI::OVERFLOW_KEY.name()))
    {
        words.extend(
            Overflow::DEF
                .parts(flags.value())
                .filter(|&flag| flag != 0)
                .filter_map(|flag| Overflow::DEF.name_of(flag)),
        );
    }
    if let Some(flags) = arith::AddF::FASTMATH_KEY
        .read(op)
        .filter(|_| has(arith::AddF::FASTMATH_KEY.name()))
    {
        words.extend(
            FastMath::DEF
                .parts(flags.value())
                .filter(|&flag| flag != 0)
                .filter_map(|flag| FastMath::DEF.name_of(flag)),
        );
    }
    words.join(" ")
}

/// The predicates have the same names in LLVM.
fn compare(
    function: &mut Function<'_, '_>,
    op: Op<'_>,
    opcode: &str,
    predicate: &str,
) -> Result<Vec<Operand>, Diagnostic> {
    let operands = function.all(op.operands());
    Ok(vec![function.code.compare(
        &format!("{opcode} {predicate}"),
        &operands[0],
        &operands[1],
    )])
}

/// A cast that arith also allows on memrefs, where it would have to convert a buffer.
fn cast_numbers(
    function: &mut Function<'_, '_>,
    op: Op<'_>,
    cast: fn(&mut Code<'_>, &Operand, LlvmType) -> Operand,
) -> Result<Vec<Operand>, Diagnostic> {
    let value = function.get(op.operand(0));
    op.require(
        !matches!(value.ty, LlvmType::Struct(_)),
        "cannot be written as LLVM IR for a memref",
    )?;
    Ok(vec![cast(&mut function.code, &value, result_type(op)?)])
}

fn truncate_float(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let rounding = arith::TruncF::ROUNDING_KEY.get(op);
    op.require(
        rounding.is_none_or(|rounding| rounding == Rounding::NearestEven),
        "can be written as LLVM IR only if it rounds to the nearest",
    )?;
    cast_numbers(function, op, |code, value, ty| {
        code.cast("fptrunc", value, ty)
    })
}

/// LLVM leaves the remainder of the least integer by -1 undefined. It is that by 1.
fn signed_remainder(code: &mut Code<'_>, operands: &[Operand]) -> Operand {
    let ty = &operands[0].ty;
    let is_minus_one = code.compare("icmp eq", &operands[1], &Operand::splat(ty, -1));
    let divisor = code.select(&is_minus_one, &Operand::splat(ty, 1), &operands[1]);
    code.binary("srem", &operands[0], &divisor)
}

/// Moves an inexact quotient by `step`, where the signs of the operands pass `sign_test` together.
fn divide_rounding(
    code: &mut Code<'_>,
    operands: &[Operand],
    sign_test: &str,
    step: &str,
) -> Operand {
    let zero = Operand::splat(&operands[0].ty, 0);
    let quotient = code.binary("sdiv", &operands[0], &operands[1]);
    let remainder = code.binary("srem", &operands[0], &operands[1]);
    let is_inexact = code.compare("icmp ne", &remainder, &zero);
    let signs = code.binary("xor", &operands[0], &operands[1]);
    let has_sign = code.compare(sign_test, &signs, &zero);
    let moves = code.binary("and", &is_inexact, &has_sign);
    let distance = code.cast("zext", &moves, zero.ty);
    code.binary(step, &quotient, &distance)
}

fn divide_up(code: &mut Code<'_>, operands: &[Operand]) -> Operand {
    divide_rounding(code, operands, "icmp sge", "add")
}

fn divide_down(code: &mut Code<'_>, operands: &[Operand]) -> Operand {
    divide_rounding(code, operands, "icmp slt", "sub")
}

fn divide_unsigned_up(code: &mut Code<'_>, operands: &[Operand]) -> Operand {
    let quotient = code.binary("udiv", &operands[0], &operands[1]);
    let remainder = code.binary("urem", &operands[0], &operands[1]);
    let is_inexact = code.compare("icmp ne", &remainder, &Operand::splat(&remainder.ty, 0));
    let distance = code.cast("zext", &is_inexact, remainder.ty);
    code.binary("add", &quotient, &distance)
}

fn add_with_carry(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let operands = function.all(op.operands());
    let sum = function.code.binary("add", &operands[0], &operands[1]);
    let carry = function.code.compare("icmp ult", &sum, &operands[0]);
    Ok(vec![sum, carry])
}

fn wide_product(
    function: &mut Function<'_, '_>,
    op: Op<'_>,
    extend: &str,
) -> Result<Vec<Operand>, Diagnostic> {
    let operands = function.all(op.operands());
    let code = &mut function.code;
    let narrow = &operands[0].ty;
    let wide = narrow.with_scalar(LlvmType::Int(2 * narrow.width()));
    let left = code.cast(extend, &operands[0], wide.clone());
    let right = code.cast(extend, &operands[1], wide.clone());
    let product = code.binary("mul", &left, &right);
    let high = code.binary("lshr", &product, &Operand::splat(&wide, narrow.width()));
    Ok(vec![
        code.cast("trunc", &product, narrow.clone()),
        code.cast("trunc", &high, narrow.clone()),
    ])
}
