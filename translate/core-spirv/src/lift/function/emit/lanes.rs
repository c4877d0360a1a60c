//! Vectors that are made of the lanes of others.
//!
//! Compilers take a vector apart lane by lane to build another, or insert one lane after another. Each lane is
//! traced to where it comes from, so that `vec4(v, 1)` is one op again.

use super::Emitter;
use koine_core::Build;
use koine_core::ops::{Construct, Extract, Swizzle};
use koine_ir::{Diagnostic, ValueId};
use smallvec::SmallVec;

/// The lane of `OpVectorShuffle` that may be anything.
const UNDEFINED_LANE: u32 = u32::MAX;

/// Through how many ops a lane is traced. What this module builds is never more than two from its sources.
const TRACE_LIMIT: usize = 3;

/// A lane of a vector, or lane 0 of a scalar.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Lane {
    value: ValueId,
    index: u32,
}

type Lanes = SmallVec<[Lane; 4]>;

/// `count` lanes of a scalar or a vector, from `first` on.
pub(crate) fn slice(
    out: &mut Emitter,
    value: ValueId,
    first: u32,
    count: u32,
) -> Result<ValueId, Diagnostic> {
    if count == out.shape(value)?.lanes && first == 0 {
        return Ok(value);
    }
    let all = trace(out, &[value])?;
    let range = first as usize..first as usize + count as usize;
    let picked = out.expect(all.get(range), "an operand has too few components")?;
    assemble(out, picked)
}

pub(crate) fn lane(out: &mut Emitter, value: ValueId, index: u32) -> Result<ValueId, Diagnostic> {
    slice(out, value, index, 1)
}

/// The vector of the lanes of `parts`.
pub(crate) fn join(out: &mut Emitter, parts: &[ValueId]) -> Result<ValueId, Diagnostic> {
    let lanes = trace(out, parts)?;
    assemble(out, &lanes)
}

/// `value`, cut or filled with zeros to `lanes`.
pub(crate) fn resize(out: &mut Emitter, value: ValueId, lanes: u32) -> Result<ValueId, Diagnostic> {
    let own = out.shape(value)?;
    if own.lanes >= lanes {
        return slice(out, value, 0, lanes);
    }
    let zeros = out
        .builder
        .splat_int(own.scalar.lanes(lanes - own.lanes), 0);
    join(out, &[value, zeros])
}

/// `vector` with `value` in lane `index`.
pub(crate) fn replace(
    out: &mut Emitter,
    vector: ValueId,
    index: u32,
    value: ValueId,
) -> Result<ValueId, Diagnostic> {
    let mut lanes = trace(out, &[vector])?;
    let new = trace(out, &[value])?[0];
    let old = out.expect(lanes.get_mut(index as usize), "an index is out of bounds")?;
    *old = new;
    assemble(out, &lanes)
}

/// The lanes at `indices`, which count through all of `vectors`.
pub(crate) fn shuffle(
    out: &mut Emitter,
    vectors: &[ValueId],
    indices: &[u32],
) -> Result<ValueId, Diagnostic> {
    let all = trace(out, vectors)?;
    let any_defined = indices.iter().find(|&&index| index != UNDEFINED_LANE);
    let stand_in = any_defined.copied().unwrap_or(0);
    let mut picked = Lanes::new();
    for &index in indices {
        let index = if index == UNDEFINED_LANE {
            stand_in
        } else {
            index
        };
        picked.push(*out.expect(all.get(index as usize), "an index is out of bounds")?);
    }
    assemble(out, &picked)
}

/// Where each lane of some scalars and vectors comes from.
fn trace(out: &Emitter, values: &[ValueId]) -> Result<Lanes, Diagnostic> {
    let mut lanes = Lanes::new();
    for &value in values {
        for index in 0..out.shape(value)?.lanes {
            let mut lane = Lane { value, index };
            for _ in 0..TRACE_LIMIT {
                match copied_from(out, lane) {
                    Some(earlier) => lane = earlier,
                    None => break,
                }
            }
            lanes.push(lane);
        }
    }
    Ok(lanes)
}

/// The lane that `lane` is a copy of.
fn copied_from(out: &Emitter, lane: Lane) -> Option<Lane> {
    let op = out.builder.value(lane.value).defining_op()?;
    if let Some(extract) = Extract::of(op) {
        let vector = extract.composite();
        vector.ty().as_vector(out.context)?;
        return Some(Lane {
            value: vector.id(),
            index: *extract.indices().first()?,
        });
    }
    if let Some(swizzle) = Swizzle::of(op) {
        let index = *swizzle.lanes().get(lane.index as usize)?;
        return Some(Lane {
            value: swizzle.vector().id(),
            index,
        });
    }
    // A single scalar is in every lane.
    let mut index = lane.index;
    for part in Construct::of(op)?.elements().ids().cycle().take(4) {
        let lanes = out.builder.shape_of(part)?.lanes;
        if index < lanes {
            return Some(Lane { value: part, index });
        }
        index -= lanes;
    }
    None
}

/// The scalar or the vector that has `lanes`.
fn assemble(out: &mut Emitter, lanes: &[Lane]) -> Result<ValueId, Diagnostic> {
    if !(1..=4).contains(&lanes.len()) {
        return Err(out.invalid("a vector has no size that core allows"));
    }
    let count = lanes.len() as u32;
    let first = lanes[0];
    let shape = out.shape(first.value)?;
    if shape.lanes == 1 && lanes.iter().all(|&lane| lane == first) {
        return Ok(out.builder.broadcast(first.value, count));
    }
    let mut parts = SmallVec::<[ValueId; 4]>::new();
    for run in lanes.chunk_by(|a, b| a.value == b.value) {
        let value = run[0].value;
        let indices: SmallVec<[u32; 4]> = run.iter().map(|lane| lane.index).collect();
        let own_lanes = out.shape(value)?.lanes;
        if own_lanes == 1 {
            parts.extend(std::iter::repeat_n(value, run.len()));
        } else if indices.iter().copied().eq(0..own_lanes) {
            parts.push(value);
        } else {
            parts.push(out.builder.swizzle(value, &indices));
        }
    }
    if let [only] = *parts {
        return Ok(only);
    }
    let ty = shape.scalar.lanes(count).ty(out.context);
    Ok(out.builder.construct(ty, &parts))
}
