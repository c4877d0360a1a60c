//! The ops of vector that stay in registers. A vector without dimensions is one of one lane.

use super::Rule::{Cast, Computed, Custom, Intrinsic, Same};
use super::{Table, VERIFIED};
use crate::code::{Code, Operand};
use crate::function::{Function, result_type};
use crate::types::{I1, I64, LlvmType};
use koine_ir::declare::Case;
use koine_ir::definition::OpDef;
use koine_ir::{Diagnostic, Op};
use koine_standard::common::element_type;
use koine_standard::common::mixed::Mixed;
use koine_standard::vector::{self, CombiningKind};

pub(super) const RULES: Table = &[
    (vector::ShapeCast::DEF, Same),
    (vector::Transpose::DEF, Same),
    (vector::Bitcast::DEF, Cast("bitcast")),
    (vector::Fma::DEF, Intrinsic("fma")),
    (vector::Broadcast::DEF, Custom(broadcast)),
    (vector::FromElements::DEF, Custom(from_elements)),
    (
        vector::ToElements::DEF,
        Custom(|function, op| {
            let vector = function.get(op.operand(0));
            Ok((0..length(&vector))
                .map(|lane| function.code.lane(&vector, &Operand::index(lane)))
                .collect())
        }),
    ),
    (
        vector::Step::DEF,
        Custom(|_, op| Ok(vec![steps(result_length(op)?)])),
    ),
    (
        vector::ConstantMask::DEF,
        Custom(|_, op| {
            let size = vector::ConstantMask::MASK_DIM_SIZES_KEY.get(op)[0];
            Ok(vec![Operand::vector(
                &I1,
                (0..result_length(op)?).map(|lane| lane < size),
            )])
        }),
    ),
    (
        vector::CreateMask::DEF,
        Custom(|function, op| {
            let size = function.get(op.operand(0));
            Ok(vec![lanes_below(
                &mut function.code,
                &size,
                result_length(op)?,
            )])
        }),
    ),
    (vector::Extract::DEF, Custom(extract)),
    (vector::Insert::DEF, Custom(insert)),
    (vector::ExtractStridedSlice::DEF, Custom(extract_slice)),
    (vector::InsertStridedSlice::DEF, Custom(insert_slice)),
    (vector::Shuffle::DEF, Custom(shuffle)),
    (
        vector::Interleave::DEF,
        Computed(|code, operands| {
            let count = length(&operands[0]);
            code.shuffle(
                &operands[0],
                &operands[1],
                (0..count).flat_map(|lane| [lane, count + lane]),
            )
        }),
    ),
    (
        vector::Deinterleave::DEF,
        Custom(|function, op| {
            let source = function.get(op.operand(0));
            Ok([0, 1]
                .map(|start| {
                    function
                        .code
                        .shuffle(&source, &source, (start..length(&source)).step_by(2))
                })
                .into())
        }),
    ),
    (
        vector::Reduction::DEF,
        Custom(|function, op| Ok(vec![reduce(function, op, &function.all(op.operands()))?])),
    ),
    (vector::MultiReduction::DEF, Custom(multi_reduction)),
    (vector::OuterProduct::DEF, Custom(scale)),
    (vector::Contract::DEF, Custom(dot)),
    (vector::Scan::DEF, Custom(scan)),
];

pub(super) fn length(vector: &Operand) -> i64 {
    vector.ty.lane_count().unwrap_or(1) as i64
}

fn result_length(op: Op<'_>) -> Result<i64, Diagnostic> {
    Ok(result_type(op)?.lane_count().unwrap_or(1) as i64)
}

/// The vector whose lanes hold their positions.
pub(super) fn steps(count: i64) -> Operand {
    Operand::vector(&I64, 0..count)
}

/// The mask of so many lanes that is true in the first `size`.
pub(super) fn lanes_below(code: &mut Code<'_>, size: &Operand, count: i64) -> Operand {
    let sizes = code.broadcast(size, count as u64);
    code.compare("icmp slt", &steps(count), &sizes)
}

/// `value` as a `ty`, where one of the two may be a scalar and the other a vector that repeats it.
pub(super) fn spread(code: &mut Code<'_>, value: &Operand, ty: &LlvmType) -> Operand {
    if value.ty == *ty {
        return value.clone();
    }
    let scalar = if value.ty.lane_count().is_some() {
        code.lane(value, &Operand::index(0))
    } else {
        value.clone()
    };
    match ty.lane_count() {
        Some(count) => code.broadcast(&scalar, count),
        None => scalar,
    }
}

fn broadcast(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let source = function.get(op.operand(0));
    Ok(vec![spread(&mut function.code, &source, &result_type(op)?)])
}

fn from_elements(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let mut vector = Operand::poison(result_type(op)?);
    for (position, lane) in (0..).zip(function.all(op.operands())) {
        vector = function
            .code
            .with_lane(&vector, &Operand::index(position), &lane);
    }
    Ok(vec![vector])
}

fn position(function: &Function<'_, '_>, entries: Vec<Mixed<'_>>) -> Option<Operand> {
    Some(function.mixed(*entries.last()?))
}

fn extract(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let mut part = function.get(op.operand(0));
    if let Some(position) = position(
        function,
        vector::Extract::of(op).expect(VERIFIED).position(),
    ) {
        part = function.code.lane(&part, &position);
    }
    Ok(vec![spread(&mut function.code, &part, &result_type(op)?)])
}

fn insert(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let operands = function.all(op.operands());
    Ok(vec![
        match position(function, vector::Insert::of(op).expect(VERIFIED).position()) {
            Some(position) => function
                .code
                .with_lane(&operands[1], &position, &operands[0]),
            None => spread(&mut function.code, &operands[0], &operands[1].ty),
        },
    ])
}

fn extract_slice(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let source = function.get(op.operand(0));
    let start = vector::ExtractStridedSlice::OFFSETS_KEY
        .get(op)
        .pop()
        .unwrap_or(0);
    Ok(vec![function.code.shuffle(
        &source,
        &source,
        start..start + result_length(op)?,
    )])
}

/// `vector`, with poison after its lanes up to `count`.
fn padded(code: &mut Code<'_>, vector: &Operand, count: i64) -> Operand {
    let own = length(vector);
    if own == count {
        return vector.clone();
    }
    code.shuffle(
        vector,
        vector,
        (0..count).map(|lane| if lane < own { lane } else { -1 }),
    )
}

fn insert_slice(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let operands = function.all(op.operands());
    let start = vector::InsertStridedSlice::OFFSETS_KEY.get(op)[0];
    let replaced = start..start + length(&operands[0]);
    let count = length(&operands[1]);
    let part = padded(&mut function.code, &operands[0], count);
    let picks = (0..count).map(|lane| {
        if replaced.contains(&lane) {
            lane - start
        } else {
            count + lane
        }
    });
    Ok(vec![function.code.shuffle(&part, &operands[1], picks)])
}

fn shuffle(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let operands = function.all(op.operands());
    let own = length(&operands[0]);
    let count = own.max(length(&operands[1]));
    let first = padded(&mut function.code, &operands[0], count);
    let second = padded(&mut function.code, &operands[1], count);
    let picks = vector::Shuffle::MASK_KEY
        .get(op)
        .into_iter()
        .map(|pick| if pick < own { pick } else { pick - own + count });
    Ok(vec![function.code.shuffle(&first, &second, picks)])
}

/// The op of arith that the `kind` of `op` names.
fn combiner(op: Op<'_>) -> Result<&'static OpDef, Diagnostic> {
    let kind = vector::Reduction::KIND_KEY.read(op).expect(VERIFIED);
    let def = kind.op(op.context(), element_type(op.context(), op.result(0).ty()));
    def.ok_or_else(|| {
        op.error(format_args!(
            "cannot combine such numbers by `{}`",
            kind.name()
        ))
    })
}

fn combine(
    function: &mut Function<'_, '_>,
    op: Op<'_>,
    left: &Operand,
    right: &Operand,
) -> Result<Operand, Diagnostic> {
    Ok(function
        .rules
        .combine(&mut function.code, combiner(op)?, left, right))
}

/// Combines the lanes of the first operand, after the second if that is there.
fn reduce(
    function: &mut Function<'_, '_>,
    op: Op<'_>,
    operands: &[Operand],
) -> Result<Operand, Diagnostic> {
    let vector = &operands[0];
    let scalar = vector.ty.scalar().clone();
    let is_float = !matches!(scalar, LlvmType::Int(_));
    combiner(op)?;
    let (name, neutral) = match vector::Reduction::KIND_KEY.read(op).expect(VERIFIED) {
        CombiningKind::Add if is_float => ("fadd", Some(-0.0)),
        CombiningKind::Mul if is_float => ("fmul", Some(1.0)),
        CombiningKind::Add => ("add", None),
        CombiningKind::Mul => ("mul", None),
        CombiningKind::MinUI => ("umin", None),
        CombiningKind::MinSI => ("smin", None),
        CombiningKind::MaxUI => ("umax", None),
        CombiningKind::MaxSI => ("smax", None),
        CombiningKind::MinNumF => ("fmin", None),
        CombiningKind::MaxNumF => ("fmax", None),
        CombiningKind::MinimumF => ("fminimum", None),
        CombiningKind::MaximumF => ("fmaximum", None),
        CombiningKind::And => ("and", None),
        CombiningKind::Or => ("or", None),
        CombiningKind::Xor => ("xor", None),
    };
    let name = format!("llvm.vector.reduce.{name}.{}", vector.ty.suffix());
    // A sum or a product of floats takes its start, since the order matters.
    if let Some(neutral) = neutral {
        let start = operands
            .get(1)
            .cloned()
            .unwrap_or_else(|| crate::constants::float(&scalar, neutral));
        return Ok(function
            .code
            .call_library(scalar, &name, &[start, vector.clone()]));
    }
    let total = function.code.call_library(scalar, &name, &operands[..1]);
    match operands.get(1) {
        Some(start) => combine(function, op, start, &total),
        None => Ok(total),
    }
}

fn multi_reduction(
    function: &mut Function<'_, '_>,
    op: Op<'_>,
) -> Result<Vec<Operand>, Diagnostic> {
    let operands = function.all(op.operands());
    if operands[1].ty.lane_count().is_some() {
        return Ok(vec![combine(function, op, &operands[1], &operands[0])?]);
    }
    Ok(vec![reduce(function, op, &operands)?])
}

fn multiply(code: &mut Code<'_>, left: &Operand, right: &Operand) -> Operand {
    code.binary(
        if matches!(left.ty.scalar(), LlvmType::Int(_)) {
            "mul"
        } else {
            "fmul"
        },
        left,
        right,
    )
}

/// An outer product whose result has one dimension is that with a scalar.
fn scale(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let operands = function.all(op.operands());
    let factor = spread(&mut function.code, &operands[1], &operands[0].ty);
    let product = multiply(&mut function.code, &operands[0], &factor);
    Ok(vec![match operands.get(2) {
        Some(start) => combine(function, op, start, &product)?,
        None => product,
    }])
}

/// A contraction of vectors with one dimension is their dot product.
fn dot(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let operands = function.all(op.operands());
    let wide = operands[0].ty.with_scalar(result_type(op)?);
    let is_integer = |ty: &LlvmType| matches!(ty.scalar(), LlvmType::Int(_));
    let widens = wide == operands[0].ty
        || is_integer(&wide) == is_integer(&operands[0].ty)
            && wide.width() > operands[0].ty.width();
    op.require(widens, "can be written as LLVM IR only if its result is as wide as its operands, and of their kind")?;
    let extend = if is_integer(&wide) { "sext" } else { "fpext" };
    let left = function.code.cast(extend, &operands[0], wide.clone());
    let right = function.code.cast(extend, &operands[1], wide);
    let products = multiply(&mut function.code, &left, &right);
    Ok(vec![reduce(
        function,
        op,
        &[products, operands[2].clone()],
    )?])
}

fn scan(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let operands = function.all(op.operands());
    op.require(
        operands[0].ty.scalar() == operands[1].ty.scalar(),
        "can be written as LLVM IR only for one type of lane",
    )?;
    let is_inclusive = vector::Scan::INCLUSIVE_KEY.get(op);
    let mut total = function
        .code
        .lane(&operands[usize::from(!is_inclusive)], &Operand::index(0));
    let mut result = function
        .code
        .with_lane(&operands[0], &Operand::index(0), &total);
    for position in 1..length(&operands[0]) {
        let next = function.code.lane(
            &operands[0],
            &Operand::index(position - i64::from(!is_inclusive)),
        );
        total = combine(function, op, &total, &next)?;
        result = function
            .code
            .with_lane(&result, &Operand::index(position), &total);
    }
    Ok(vec![result, function.code.broadcast(&total, 1)])
}
