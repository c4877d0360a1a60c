//! Vectors that are made of the lanes of others.
//!
//! Compilers take a vector apart lane by lane to build another, or insert one lane after another. Each lane is
//! traced to where it comes from, so that `vec4(v, 1)` is one op again.

use super::Lifter;
use crate::lift::Lifted;
use koine_core::Build;
use koine_core::ops::{Construct, Extract, Swizzle};
use koine_ir::ValueId;
use smallvec::SmallVec;

/// The lane of `OpVectorShuffle` that may be anything.
const UNDEFINED_LANE: u32 = u32::MAX;

/// Through how many ops a lane is traced. What this module builds is never more than two from its sources.
const TRACE_LIMIT: usize = 4;

/// A lane of a vector, or lane 0 of a scalar.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Lane {
    value: ValueId,
    index: u32,
}

type Lanes = SmallVec<[Lane; 4]>;

impl Lifter<'_, '_> {
    /// The lane that `lane` is a copy of.
    fn copied_from(&self, Lane { value, mut index }: Lane) -> Option<Lane> {
        let op = self.builder.value(value).defining_op()?;
        if let Some(extract) = Extract::of(op) {
            extract.composite().ty().as_vector(self.context)?;
            return Some(Lane {
                value: extract.composite().id(),
                index: *extract.indices().first()?,
            });
        } else if let Some(swizzle) = Swizzle::of(op) {
            return Some(Lane {
                value: swizzle.vector().id(),
                index: *swizzle.lanes().get(index as usize)?,
            });
        }
        // A single scalar is in every lane.
        for part in Construct::of(op)?.elements().ids().cycle().take(4) {
            let lanes = self.builder.shape_of(part)?.lanes;
            if index < lanes {
                return Some(Lane { value: part, index });
            }
            index -= lanes;
        }
        None
    }

    /// Where each lane of a scalar or a vector comes from.
    fn traced(&self, value: ValueId) -> Lifted<Lanes> {
        let origin = |index| {
            let first = Lane { value, index };
            std::iter::successors(Some(first), |&lane| self.copied_from(lane))
                .take(TRACE_LIMIT)
                .last()
                .unwrap_or(first)
        };
        Ok((0..self.shape(value)?.lanes).map(origin).collect())
    }

    /// The scalar or the vector that has `lanes`.
    fn assemble(&mut self, lanes: &[Lane]) -> Lifted<ValueId> {
        let first = *self.expect(
            lanes.first().filter(|_| lanes.len() <= 4),
            "a vector has no size that core allows",
        )?;
        let shape = self.shape(first.value)?;
        if shape.lanes == 1 && lanes.iter().all(|&lane| lane == first) {
            return Ok(self.builder.broadcast(first.value, lanes.len() as u32));
        }
        let mut parts = SmallVec::<[ValueId; 4]>::new();
        for run in lanes.chunk_by(|a, b| a.value == b.value) {
            let value = run[0].value;
            let picked = run.iter().map(|lane| lane.index);
            match self.shape(value)?.lanes {
                1 => parts.extend(picked.map(|_| value)),
                all if picked.clone().eq(0..all) => parts.push(value),
                _ => parts.push(
                    self.builder
                        .swizzle(value, &SmallVec::<[u32; 4]>::from_iter(picked)),
                ),
            }
        }
        let ty = || shape.scalar.lanes(lanes.len() as u32).ty(self.context);
        Ok(if let [only] = *parts {
            only
        } else {
            self.builder.construct(ty(), &parts)
        })
    }

    /// `count` lanes of a scalar or a vector, from `first` on.
    pub(super) fn lanes(&mut self, value: ValueId, first: u32, count: u32) -> Lifted<ValueId> {
        if (first, count) == (0, self.shape(value)?.lanes) {
            return Ok(value);
        }
        let all = self.traced(value)?;
        let picked = all
            .get(first as usize..)
            .and_then(|rest| rest.get(..count as usize));
        self.assemble(self.expect(picked, "an operand has too few components")?)
    }

    fn traced_all(&self, parts: &[ValueId]) -> Lifted<Lanes> {
        parts.iter().try_fold(Lanes::new(), |mut all, &part| {
            self.traced(part)
                .map(|lanes| all.extend(lanes))
                .map(|()| all)
        })
    }

    /// The vector of the lanes of `parts`.
    pub(super) fn join(&mut self, parts: &[ValueId]) -> Lifted<ValueId> {
        self.assemble(&self.traced_all(parts)?)
    }

    /// `value`, cut or filled with zeros to `lanes`.
    pub(super) fn padded(&mut self, value: ValueId, lanes: u32) -> Lifted<ValueId> {
        let own = self.shape(value)?;
        if own.lanes >= lanes {
            return self.lanes(value, 0, lanes);
        }
        let zeros = self
            .builder
            .splat_int(own.scalar.lanes(lanes - own.lanes), 0);
        self.join(&[value, zeros])
    }

    /// `vector` with `value` in lane `index`.
    pub(super) fn with_lane(
        &mut self,
        vector: ValueId,
        index: u32,
        value: ValueId,
    ) -> Lifted<ValueId> {
        let mut lanes = self.traced(vector)?;
        let new = self.traced(value)?[0];
        *self.expect(lanes.get_mut(index as usize), "an index is out of bounds")? = new;
        self.assemble(&lanes)
    }

    pub(super) fn shuffle(&mut self) -> Lifted<ValueId> {
        let all = self.values::<2>().and_then(|both| self.traced_all(&both))?;
        let any = self
            .literals(2)
            .find(|&index| index != UNDEFINED_LANE)
            .unwrap_or(0);
        let pick = |index| {
            all.get(if index == UNDEFINED_LANE { any } else { index } as usize)
                .copied()
        };
        let picked = self.literals(2).map(pick).collect::<Option<Lanes>>();
        self.assemble(&self.expect(picked, "an index is out of bounds")?)
    }
}
