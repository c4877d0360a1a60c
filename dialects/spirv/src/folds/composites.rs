//! Sees through the ops that build composites and take them apart.

use super::{build_constant, can_rewrite, constant_of};
use crate::attributes::copy_line;
use crate::evaluate::constituents;
use crate::ops::{
    CompositeConstruct, CompositeExtract, CompositeInsert, Undef, VectorExtractDynamic,
    VectorShuffle,
};
use crate::types::{constituent, constituent_count};
use koine_ir::definition::Traits;
use koine_ir::transform::Rewriter;
use koine_ir::{Op, OpId, Value, ValueId};

/// How many ops one rewrite looks through.
const MOST_STEPS: usize = 512;

/// Inserts into a composite with more parts than this stay inserts.
const MOST_PARTS: u64 = 16;

/// What some indices lead to in a value.
pub(super) struct Part<'a> {
    pub(super) whole: Value<'a>,
    pub(super) indices: Vec<u32>,
}

impl<'a> Part<'a> {
    /// Follows the part back to the earliest value that holds it. `None` if that is too far, since
    /// going there in stages would make a long row of inserts cost the square of its length.
    pub(super) fn trace(mut self) -> Option<Self> {
        for _ in 0..MOST_STEPS {
            if self.indices.is_empty() || self.step().is_none() {
                return Some(self);
            }
        }
        None
    }

    fn step(&mut self) -> Option<()> {
        let source = self.whole.defining_op().filter(|&op| can_rewrite(op))?;
        if let Some(insert) = CompositeInsert::of(source) {
            let inserted = insert.indices();
            if self.indices.starts_with(&inserted) {
                self.whole = insert.object();
                self.indices.drain(..inserted.len());
            } else if inserted.starts_with(&self.indices) {
                return None;
            } else {
                self.whole = insert.composite();
            }
        } else if let Some(extract) = CompositeExtract::of(source) {
            self.whole = extract.composite();
            self.indices.splice(..0, extract.indices());
        } else if let Some(shuffle) = VectorShuffle::of(source) {
            let pick = *shuffle.components().get(self.indices[0] as usize)?;
            self.pick_lane(source, pick)?;
        } else if CompositeConstruct::of(source).is_none() {
            return None;
        } else if self.whole.ty().as_vector(source.context()).is_some() {
            self.pick_lane(source, self.indices[0])?;
        } else if constituent_count(source.context(), self.whole.ty())?
            == source.operands().len() as u64
        {
            self.whole = source.operands().get(self.indices[0] as usize)?;
            self.indices.remove(0);
        } else {
            return None;
        }
        Some(())
    }

    /// Goes to lane `lane` of the operands of `op`, as if those were joined.
    fn pick_lane(&mut self, op: Op<'a>, mut lane: u32) -> Option<()> {
        for operand in op.operands() {
            let vector = operand.ty().as_vector(op.context());
            let length = vector.map_or(1, |(length, _)| length);
            if lane < length {
                self.whole = operand;
                self.indices = Vec::from_iter(vector.map(|_| lane));
                return Some(());
            }
            lane -= length;
        }
        None
    }
}

pub(super) fn extract_from_source(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let extract = CompositeExtract::of(rewriter.op(id)).filter(|op| can_rewrite(**op))?;
    let ty = extract.result().ty();
    let whole = extract.composite();
    let part = Part {
        whole,
        indices: extract.indices(),
    }
    .trace()?;
    let source = part.whole.defining_op();
    if source.is_some_and(|source| source.is(Undef::DEF)) {
        let undefined = Undef::build(rewriter, ty);
        rewriter.replace(id, [undefined]);
        return Some(());
    }
    if part.whole == whole
        || part.whole == extract.result()
        || source.is_some_and(|source| source.has(Traits::BLOCK_LOCAL))
    {
        return None;
    }
    let Part { whole, indices } = part;
    let is_whole = indices.is_empty();
    if is_whole && whole.ty() != ty {
        return None;
    }
    let whole = whole.id();
    if is_whole {
        rewriter.replace(id, [whole]);
    } else {
        rewriter.set_operand(id, 0, whole);
        CompositeExtract::INDICES_KEY.set(rewriter, id, indices);
    }
    Some(())
}

/// An insert into a composite whose parts are all at hand builds a new one of those.
pub(super) fn insert_as_construct(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let context = rewriter.context();
    let insert = CompositeInsert::of(rewriter.op(id)).filter(|op| can_rewrite(**op))?;
    let ty = insert.result().ty();
    let count = constituent_count(context, ty).filter(|&count| count <= MOST_PARTS)?;
    let [index] = insert.indices()[..] else {
        return None;
    };
    let object = insert.object().id();
    let base = insert.composite();
    let source = base.defining_op()?;
    let mut parts: Vec<ValueId> = Vec::new();
    if CompositeConstruct::of(source).is_some() && source.operands().len() as u64 == count {
        parts.extend(source.operands().ids());
    } else if source.is(Undef::DEF) {
        for index in 0..count {
            parts.push(Undef::build(rewriter, constituent(context, ty, index)?));
        }
    } else {
        for (value, index) in constituents(context, constant_of(base)?)?
            .into_iter()
            .zip(0..)
        {
            parts.push(build_constant(
                rewriter,
                value,
                constituent(context, ty, index)?,
            )?);
        }
    }
    *parts.get_mut(index as usize)? = object;
    let whole = CompositeConstruct::build(rewriter, &parts, ty);
    copy_line(rewriter, id, whole);
    rewriter.replace(id, [whole]);
    Some(())
}

/// An insert need not start from one whose part it replaces.
pub(super) fn skip_overwritten(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let insert = CompositeInsert::of(rewriter.op(id))?;
    let earlier = CompositeInsert::defining(insert.composite())?;
    if earlier.composite() == earlier.result()
        || !can_rewrite(*insert)
        || !earlier.indices().starts_with(&insert.indices())
    {
        return None;
    }
    let base = earlier.composite().id();
    rewriter.set_operand(id, 1, base);
    Some(())
}

/// A composite that is built from all the parts of another, in order, is that one.
pub(super) fn reuse_whole(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = rewriter.op(id);
    let context = op.context();
    let ty = op.result(0).ty();
    let first = CompositeExtract::defining(op.operands().next()?)?;
    let mut path = first.indices();
    for (operand, index) in op.operands().zip(0..) {
        let extract = CompositeExtract::defining(operand)?;
        *path.last_mut()? = index;
        if extract.composite() != first.composite() || extract.indices() != path {
            return None;
        }
    }
    path.pop();
    let mut found = first.composite().ty();
    for &index in &path {
        found = constituent(context, found, index.into())?;
    }
    if found != ty
        || constituent_count(context, ty)? != op.operands().len() as u64
        || !can_rewrite(op)
    {
        return None;
    }
    let mut whole = first.composite().id();
    if !path.is_empty() {
        whole = CompositeExtract::build(rewriter, whole, ty, path);
        copy_line(rewriter, id, whole);
    }
    rewriter.replace(id, [whole]);
    Some(())
}

/// A dynamic extract or insert at a constant index is a plain one.
pub(super) fn use_constant_index(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = rewriter.op(id);
    let (length, _) = op.operand(0).ty().as_vector(op.context())?;
    let index = op
        .operands()
        .next_back()?
        .constant()?
        .as_bits(op.context())?
        .low_word();
    let index = u32::try_from(index)
        .ok()
        .filter(|&index| index < length && can_rewrite(op))?;
    let ty = op.result(0).ty();
    let operands = rewriter.operands(id);
    let new = if VectorExtractDynamic::of(op).is_some() {
        CompositeExtract::build(rewriter, operands[0], ty, vec![index])
    } else {
        CompositeInsert::build(rewriter, operands[1], operands[0], vec![index])
    };
    copy_line(rewriter, id, new);
    rewriter.replace(id, [new]);
    Some(())
}
