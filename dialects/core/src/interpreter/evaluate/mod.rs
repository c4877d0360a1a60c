//! The meaning of the pure ops.

mod bits;
mod float;
mod geometry;
mod integer;
mod pack;

use super::world::Results;
use super::{Datum, Weakness};
use crate::Number;
use crate::attributes::FloatControls;
use crate::builtins::{Binary, Builtin, Compare, Math};
use crate::ops::CoreOp;
use crate::types::{Layout, Scalar, Shape, element_count};
use koine_ir::definition::{Folded, Folds};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Diagnostic, Op};
use smallvec::SmallVec;
use smallvec::smallvec;

/// How large a constant may be and still be folded, which takes time in proportion to it.
const FOLDED_BYTES: u32 = 1024;

/// The fold hook of every op that computes: the interpreter's result, if all operands are constants.
pub(crate) fn fold(op: Op<'_>, constants: &[Option<Attr>]) -> Option<Folds> {
    let context = op.context();
    let result = op.results().next()?.ty();
    if Math::of(op) == Some(Math::Select)
        && let Some(condition) = constants.first()?.and_then(Attr::as_bool)
    {
        let chosen = op.operands().get(if condition { 1 } else { 2 })?;
        return Some(Folded::from(chosen).into());
    }
    let is_small = |ty| Layout::of(context, ty).size <= FOLDED_BYTES;
    let mut operands = Vec::new();
    for (operand, &constant) in op.operands().zip(constants) {
        let value = constant?;
        if !is_small(operand.ty()) {
            return None;
        }
        operands.push(Datum::of_constant(context, value, operand.ty())?);
    }
    if !is_small(result) {
        return None;
    }
    let results = evaluate(op, CoreOp::of(op)?, &operands, Weakness::empty()).ok()?;
    Some(Folded::Constant(results.first()?.to_constant(context, result)?).into())
}

pub(super) fn unsupported(op: Op<'_>) -> Diagnostic {
    op.error("cannot be interpreted")
}

pub(super) fn check_index(op: Op<'_>, index: &Datum, count: usize) -> Result<usize, Diagnostic> {
    let index = index.number(op)?.as_int();
    match usize::try_from(index) {
        Ok(index) if index < count => Ok(index),
        _ => Err(op.error(format_args!(
            "has the index {index}, but the length is {count}"
        ))),
    }
}

/// The results of `op` for these operands.
pub(super) fn evaluate(
    op: Op<'_>,
    kind: CoreOp<'_>,
    operands: &[Datum],
    weakness: Weakness,
) -> Result<Results, Diagnostic> {
    let context = op.context();
    let result = op.results().next().ok_or_else(|| unsupported(op))?.ty();
    let shape = || Shape::of(context, result).ok_or_else(|| unsupported(op));
    let value = match kind {
        CoreOp::Constant(constant) => {
            Datum::of_constant(context, constant.value(), result).ok_or_else(|| unsupported(op))?
        }
        CoreOp::Let(_) => operands[0].clone(),
        CoreOp::Construct(_) => match Shape::of(context, result) {
            Some(shape) => join_lanes(op, operands, shape.lanes),
            None => operands.iter().cloned().collect(),
        },
        CoreOp::Access(_) => access(op, operands)?,
        CoreOp::Extract(extract) => {
            let mut part = &operands[0];
            for index in extract.indices() {
                part = part.lane(index as usize);
            }
            part.clone()
        }
        CoreOp::Insert(insert) => replace(&operands[0], &insert.indices(), &operands[1]),
        CoreOp::Swizzle(swizzle) => swizzle
            .lanes()
            .iter()
            .map(|&lane| operands[0].lane(lane as usize).clone())
            .collect(),
        CoreOp::Convert(_) => {
            let to = shape()?;
            let controls = FloatControls::of(op);
            by_lane(op, to.lanes, operands, |lane| {
                float::convert(lane[0], to.scalar, controls, weakness)
            })
        }
        CoreOp::Bitcast(_) => {
            let to = shape()?;
            whole(operands, |values| pack::bitcast(&values[0], to))
        }
        CoreOp::Builtin(Builtin::Math(Math::Select)) => select(operands),
        CoreOp::Builtin(Builtin::Math(parts @ (Math::Modf | Math::Frexp))) => {
            let lanes = shape()?.lanes;
            let part = |index: usize| {
                by_lane(op, lanes, operands, |lane| {
                    Some(float::split(parts, lane[0])[index])
                })
            };
            return Ok([part(0), part(1)].into());
        }
        CoreOp::Builtin(Builtin::Geometry(function)) => whole(operands, |values| {
            geometry::apply(op, function, values, weakness)
        }),
        CoreOp::Builtin(Builtin::Pack(function)) => {
            let to = shape()?;
            whole(operands, |values| pack::apply(function, values, to))
        }
        CoreOp::Builtin(builtin) => lanewise(op, builtin, shape()?.lanes, operands, weakness)?,
        _ => return Err(unsupported(op)),
    };
    Ok(smallvec![value])
}

fn lanewise(
    op: Op<'_>,
    builtin: Builtin,
    lanes: u32,
    operands: &[Datum],
    weakness: Weakness,
) -> Result<Datum, Diagnostic> {
    let controls = FloatControls::of(op);
    let is_float = op
        .operands()
        .next()
        .and_then(|first| Shape::of(op.context(), first.ty()))
        .is_some_and(|shape| shape.scalar.is_float());
    if matches!(builtin, Builtin::Binary(Binary::Div | Binary::Rem))
        && !is_float
        && weakness.contains(Weakness::DIVISION)
    {
        check_division(op, lanes, &operands[0], &operands[1])?;
    }
    let apply =
        |function: &dyn Fn(&[Number]) -> Option<Number>| Ok(by_lane(op, lanes, operands, function));
    match builtin {
        Builtin::Compare(comparison) => {
            apply(&|lane| Some(compare(comparison, lane[0], lane[1]).into()))
        }
        Builtin::Unary(_) if is_float => apply(&|lane| Some(float::negate(lane[0]))),
        Builtin::Unary(operator) => apply(&|lane| integer::unary(operator, lane[0], weakness)),
        Builtin::Binary(operator) if is_float => {
            apply(&|lane| float::binary(operator, lane[0], lane[1], controls))
        }
        Builtin::Binary(operator) => {
            apply(&|lane| integer::binary(operator, lane[0], lane[1], weakness))
        }
        Builtin::Math(function) if is_float => {
            apply(&|lane| float::math(function, lane, controls, weakness))
        }
        Builtin::Math(function) => apply(&|lane| integer::math(function, lane, weakness)),
        Builtin::Bits(function) => apply(&|lane| bits::apply(function, lane, weakness)),
        Builtin::Flag(flag) => apply(&|lane| Some(bits::flag(flag, lane).into())),
        _ => Err(unsupported(op)),
    }
}

/// A division that may trap on a target is an error at once, even if its result is never used.
fn check_division(
    op: Op<'_>,
    lanes: u32,
    dividends: &Datum,
    divisors: &Datum,
) -> Result<(), Diagnostic> {
    for lane in 0..lanes as usize {
        let dividend = dividends.lane(lane).number(op)?;
        let divisor = divisors.lane(lane).number(op)?;
        if integer::traps(dividend, divisor) {
            return Err(op.error(format_args!(
                "divides {} by {}, which the target leaves undefined",
                dividend.as_int(),
                divisor.as_int()
            )));
        }
    }
    Ok(())
}

/// Applies `function` to each lane. Where it gives `None`, or an operand is undefined, so is the lane.
fn by_lane(
    op: Op<'_>,
    lanes: u32,
    operands: &[Datum],
    function: impl Fn(&[Number]) -> Option<Number>,
) -> Datum {
    let lane = |index: usize| {
        let mut numbers = SmallVec::<[Number; 4]>::new();
        for operand in operands {
            match *operand.lane(index) {
                Datum::Number(number) => numbers.push(number),
                ref other => return Datum::Undefined(other.undefined().unwrap_or(op.location())),
            }
        }
        match function(&numbers) {
            Some(number) => Datum::Number(number),
            None => Datum::Undefined(op.location()),
        }
    };
    if lanes == 1 {
        lane(0)
    } else {
        (0..lanes as usize).map(lane).collect()
    }
}

/// Applies `function` to operands that are defined throughout. Otherwise the whole result is undefined.
fn whole(operands: &[Datum], function: impl FnOnce(&[Datum]) -> Datum) -> Datum {
    match operands.iter().find_map(Datum::undefined) {
        Some(origin) => Datum::Undefined(origin),
        None => function(operands),
    }
}

fn compare(comparison: Compare, a: Number, b: Number) -> bool {
    use std::cmp::Ordering::{Equal, Greater, Less};
    let order = if a.scalar().is_float() {
        a.as_float().partial_cmp(&b.as_float())
    } else {
        Some(a.as_int().cmp(&b.as_int()))
    };
    match comparison {
        Compare::Eq => order == Some(Equal),
        Compare::Ne => order != Some(Equal),
        Compare::Lt => order == Some(Less),
        Compare::Le => matches!(order, Some(Less | Equal)),
        Compare::Gt => order == Some(Greater),
        Compare::Ge => matches!(order, Some(Greater | Equal)),
    }
}

fn select(operands: &[Datum]) -> Datum {
    match &operands[0] {
        Datum::Number(condition) => operands[if condition.as_bool() { 1 } else { 2 }].clone(),
        Datum::Composite(lanes) => (0..lanes.len())
            .map(|lane| select(&[0, 1, 2].map(|index| operands[index].lane(lane).clone())))
            .collect(),
        undefined => undefined.clone(),
    }
}

/// A single scalar fills every lane.
fn join_lanes(op: Op<'_>, parts: &[Datum], lanes: u32) -> Datum {
    let mut joined = Vec::new();
    for (part, ty) in parts.iter().zip(op.operands().types()) {
        for lane in 0..element_count(op.context(), ty).unwrap_or(1) {
            joined.push(part.lane(lane as usize).clone());
        }
    }
    joined.into_iter().cycle().take(lanes as usize).collect()
}

fn access(op: Op<'_>, operands: &[Datum]) -> Result<Datum, Diagnostic> {
    let mut found = &operands[0];
    for index in &operands[1..] {
        if let Datum::Composite(elements) = found {
            found = &elements[check_index(op, index, elements.len())?];
        }
    }
    Ok(found.clone())
}

fn replace(whole: &Datum, path: &[u32], part: &Datum) -> Datum {
    match (whole, path) {
        (_, []) => part.clone(),
        (Datum::Composite(elements), [first, rest @ ..]) => {
            let mut elements = elements.to_vec();
            elements[*first as usize] =
                with_stack(|| replace(&elements[*first as usize], rest, part));
            elements.into_iter().collect()
        }
        (undefined, _) => undefined.clone(),
    }
}

/// `value` as an integer of the type `scalar`, unless it wraps and the target leaves that undefined.
fn wrapped(scalar: Scalar, value: i128, weakness: Weakness) -> Option<Number> {
    let number = Number::from_int(scalar, value);
    let overflows = scalar.is_signed() && number.as_int() != value;
    if overflows && weakness.contains(Weakness::SIGNED_OVERFLOW) {
        return None;
    }
    Some(number)
}
