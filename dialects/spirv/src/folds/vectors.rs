//! Builds a vector in one op, straight from where its lanes come from.
//!
//! Compilers make swizzles and constructors lane by lane, as rows of extracts, inserts and shuffles.

use super::composites::Part;
use super::{build_constant, can_rewrite, constant_of};
use crate::attributes::{TypedConstant, copy_line};
use crate::evaluate::{compose, constituents, uniform_bits};
use crate::ops::{CompositeConstruct, CompositeExtract, Undef, VectorShuffle};
use crate::types::is_scalar;
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, Context, IntBits, Op, OpId, Type, ValueId};

/// Longer vectors are left as they are.
const MOST_LANES: u32 = 16;

/// Where one lane comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lane {
    Undefined,
    Constant(Attr),
    Scalar(ValueId),
    Of {
        vector: ValueId,
        length: u32,
        index: u32,
    },
    /// It is deeper in a composite.
    Buried,
}

/// An operand of the new op.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Input {
    Value(ValueId),
    Constant(Attr, Type),
    Undefined(Type),
}

#[derive(PartialEq, Eq)]
enum Recipe {
    Same(Input),
    Shuffle([Input; 2], Vec<u32>),
    Construct(Vec<Input>),
}

pub(super) fn gather_lanes(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = rewriter.op(id);
    let context = op.context();
    let result = op.result(0);
    let ty = result.ty();
    let (length, element) = ty.as_vector(context)?;
    if length > MOST_LANES || !is_scalar(context, element) || !can_rewrite(op) {
        return None;
    }
    // A wider constant is not known as a number, so its recipe would never be found to be followed.
    if element.bit_width(context)? > 64 {
        return None;
    }
    let mut lanes = Vec::new();
    let mut scalars = Vec::new();
    for index in 0..length {
        let lane = trace_lane(Part {
            whole: result,
            indices: vec![index],
        });
        scalars.push(lane);
        lanes.push(through_extract(op, lane).unwrap_or(lane));
    }
    if lanes
        .iter()
        .any(|lane| matches!(lane, Lane::Of { vector, .. } if *vector == result.id()))
    {
        return None;
    }
    let recipe =
        as_shuffle(context, ty, &lanes).or_else(|| as_construct(element, &lanes, &scalars))?;
    if recipe_of(op).as_ref() == Some(&recipe) {
        return None;
    }
    let new = build(rewriter, recipe, ty)?;
    if rewriter.value(new).defining_op() == rewriter.op(id).previous()
        && !rewriter.value(new).is_used()
    {
        copy_line(rewriter, id, new);
    }
    rewriter.replace(id, [new]);
    Some(())
}

/// The lane of another vector that `lane`, a scalar, is extracted from.
fn through_extract(op: Op<'_>, lane: Lane) -> Option<Lane> {
    let Lane::Scalar(scalar) = lane else {
        return None;
    };
    let extract = CompositeExtract::defining(op.body().value(op.context(), scalar))?;
    let source = trace_lane(Part {
        whole: extract.composite(),
        indices: extract.indices(),
    });
    if can_rewrite(*extract) && matches!(source, Lane::Of { .. }) {
        Some(source)
    } else {
        None
    }
}

fn trace_lane(part: Part<'_>) -> Lane {
    let context = part.whole.context();
    let Some(Part { whole, indices }) = part.trace() else {
        return Lane::Buried;
    };
    if Undef::defining(whole).is_some() {
        return Lane::Undefined;
    }
    let constant = constant_of(whole);
    match (&indices[..], whole.ty().as_vector(context)) {
        ([], _) => {
            let number =
                constant.and_then(|constant| as_number(context, constant.value, constant.ty));
            number.map_or(Lane::Scalar(whole.id()), Lane::Constant)
        }
        (&[index], Some((length, element))) => {
            let lanes = constant.and_then(|constant| constituents(context, constant));
            let lane = lanes.and_then(|lanes| lanes.get(index as usize).copied());
            match lane.and_then(|value| as_number(context, value, element)) {
                Some(number) => Lane::Constant(number),
                None => Lane::Of {
                    vector: whole.id(),
                    length,
                    index,
                },
            }
        }
        _ => Lane::Buried,
    }
}

/// The value of a scalar constant as a plain number, however it is written.
fn as_number(context: &Context, value: Attr, ty: Type) -> Option<Attr> {
    let bits = uniform_bits(
        context,
        TypedConstant {
            value,
            ty,
            names: None,
        },
    )?;
    Some(Attr::number(
        context,
        ty,
        IntBits::from_words([bits], ty.bit_width(context)?),
    ))
}

/// A vector that the lanes are taken from.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Source {
    input: Input,
    length: u32,
}

/// The recipe for lanes from at most two vectors, where all the constant ones count as one.
fn as_shuffle(context: &Context, ty: Type, lanes: &[Lane]) -> Option<Recipe> {
    let (length, element) = ty.as_vector(context)?;
    let mut constants = Vec::new();
    for lane in lanes {
        constants.push(match *lane {
            Lane::Constant(value) => value,
            Lane::Scalar(_) | Lane::Buried => return None,
            _ => Attr::number(context, element, IntBits::default()),
        });
    }
    let mut sources: Vec<Source> = Vec::new();
    let mut picks = Vec::new();
    for (&lane, position) in lanes.iter().zip(0..) {
        let (source, index) = match lane {
            Lane::Of {
                vector,
                length,
                index,
            } => (
                Source {
                    input: Input::Value(vector),
                    length,
                },
                index,
            ),
            Lane::Constant(_) => {
                let input = Input::Constant(compose(context, ty, constants.clone()), ty);
                (Source { input, length }, position)
            }
            _ => {
                picks.push(None);
                continue;
            }
        };
        if !sources.contains(&source) {
            sources.push(source);
        }
        let offset = if sources[0] == source {
            0
        } else {
            sources[0].length
        };
        picks.push(Some(offset + index));
    }
    let is_in_place = picks
        .iter()
        .zip(0..)
        .all(|(pick, position)| pick.is_none_or(|pick| pick == position));
    let any_pick = picks.iter().flatten().copied().next().unwrap_or(0);
    let picks = picks
        .into_iter()
        .map(|pick| pick.unwrap_or(any_pick))
        .collect();
    match sources[..] {
        [] => Some(Recipe::Same(Input::Undefined(ty))),
        [only] if is_in_place && only.length == length => Some(Recipe::Same(only.input)),
        [only] => Some(Recipe::Shuffle([only.input; 2], picks)),
        [first, second] => Some(Recipe::Shuffle([first.input, second.input], picks)),
        _ => None,
    }
}

/// The recipe for lanes that are whole vectors in order, or else scalars. `scalars` has the lanes with no extract seen through.
fn as_construct(element: Type, lanes: &[Lane], scalars: &[Lane]) -> Option<Recipe> {
    let mut inputs = Vec::new();
    let mut position = 0;
    while position < lanes.len() {
        if let Lane::Of { vector, length, .. } = lanes[position] {
            let whole = (0..length).map(|index| Lane::Of {
                vector,
                length,
                index,
            });
            if lanes[position..]
                .iter()
                .copied()
                .take(length as usize)
                .eq(whole)
            {
                inputs.push(Input::Value(vector));
                position += length as usize;
                continue;
            }
        }
        inputs.push(match scalars[position] {
            Lane::Undefined => Input::Undefined(element),
            Lane::Constant(value) => Input::Constant(value, element),
            Lane::Scalar(value) => Input::Value(value),
            Lane::Of { .. } | Lane::Buried => return None,
        });
        position += 1;
    }
    Some(Recipe::Construct(inputs))
}

/// The recipe that `op` follows already.
fn recipe_of(op: Op<'_>) -> Option<Recipe> {
    let mut inputs = Vec::new();
    for operand in op.operands() {
        let ty = operand.ty();
        inputs.push(match operand.constant() {
            Some(value) if value.ty(op.context()) == Some(ty) => Input::Constant(value, ty),
            _ if Undef::defining(operand).is_some() => Input::Undefined(ty),
            _ => Input::Value(operand.id()),
        });
    }
    match VectorShuffle::of(op) {
        Some(shuffle) => Some(Recipe::Shuffle(
            inputs.try_into().ok()?,
            shuffle.components(),
        )),
        None => CompositeConstruct::of(op).map(|_| Recipe::Construct(inputs)),
    }
}

fn build(rewriter: &mut Rewriter<'_>, recipe: Recipe, ty: Type) -> Option<ValueId> {
    match recipe {
        Recipe::Same(input) => build_input(rewriter, input),
        Recipe::Shuffle([first, second], picks) => {
            let first = build_input(rewriter, first)?;
            let second = build_input(rewriter, second)?;
            Some(VectorShuffle::build(rewriter, first, second, ty, picks))
        }
        Recipe::Construct(inputs) => {
            let mut values = Vec::new();
            for input in inputs {
                values.push(build_input(rewriter, input)?);
            }
            Some(CompositeConstruct::build(rewriter, &values, ty))
        }
    }
}

fn build_input(rewriter: &mut Rewriter<'_>, input: Input) -> Option<ValueId> {
    match input {
        Input::Value(value) => Some(value),
        Input::Constant(value, ty) => build_constant(rewriter, value, ty),
        Input::Undefined(ty) => Some(Undef::build(rewriter, ty)),
    }
}
