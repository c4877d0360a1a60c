//! Images with a sampler.

use super::Lifter;
use super::images::Options;
use super::items::Item;
use crate::lift::Lifted;
use crate::lift::refusal::lacks;
use crate::lift::survey::compares;
use koine_core::Build;
use koine_core::builtins::{Binary, Compare, Math, Resource, TextureOp};
use koine_core::types::{Scalar, Texture};
use koine_ir::ValueId;

/// The operands that every way of sampling starts with.
struct Lookup {
    ty: Texture,
    texture: ValueId,
    sampler: ValueId,
    coords: ValueId,
    layer: Option<ValueId>,
    reference: Option<ValueId>,
}

impl Lookup {
    fn operands(&self, more: &[ValueId], offset: Option<ValueId>) -> Vec<ValueId> {
        let rest = self
            .layer
            .into_iter()
            .chain(self.reference)
            .chain(more.iter().copied())
            .chain(offset);
        [self.texture, self.sampler, self.coords]
            .into_iter()
            .chain(rest)
            .collect()
    }

    /// `plain`, or `comparing` if there is a depth to compare with.
    fn choose(&self, plain: TextureOp, comparing: TextureOp) -> TextureOp {
        if self.reference.is_some() {
            comparing
        } else {
            plain
        }
    }
}

impl Lifter<'_, '_> {
    fn texture_and_sampler(&mut self) -> Lifted<((ValueId, Texture), ValueId)> {
        if let Item::Sampled(_, sampler) = self.item(0)? {
            return Ok((self.texture(0)?, self.load_place(&self.place_of(sampler))?));
        }
        let both = self.place(0).and_then(|place| self.load_place(&place))?;
        Ok((
            self.texture_of(both)?,
            self.apply(Resource::SamplerOf, &[both]),
        ))
    }

    fn lookup(&mut self, is_projective: bool) -> Lifted<Lookup> {
        let ((texture, ty), sampler) = self.texture_and_sampler()?;
        let all = self.value_as(1, Scalar::F32)?;
        let lanes = ty.dimension.coordinate_lanes();
        let mut coords = self.lanes(all, 0, lanes)?;
        let mut reference = compares(self.current.opcode)
            .then(|| self.value_as(2, Scalar::F32))
            .transpose()?;
        if is_projective {
            let divisor = self.lanes(all, lanes, 1)?;
            let divisors = self.builder.broadcast(divisor, lanes);
            coords = self.apply(Binary::Div, &[coords, divisors]);
            reference = reference.map(|reference| self.apply(Binary::Div, &[reference, divisor]));
        }
        let layer = ty
            .dimension
            .is_arrayed()
            .then(|| self.layer(all, lanes))
            .transpose()?;
        Ok(Lookup {
            ty,
            texture,
            sampler,
            coords,
            layer,
            reference,
        })
    }

    fn layer(&mut self, coords: ValueId, lane: u32) -> Lifted<ValueId> {
        let exact = self.lanes(coords, lane, 1)?;
        let nearest = self.apply(Math::Round, &[exact]);
        Ok(self.convert(nearest, Scalar::I32))
    }

    fn floats(&mut self, index: Option<usize>) -> Lifted<Option<ValueId>> {
        index
            .map(|index| self.value_as(index, Scalar::F32))
            .transpose()
    }

    fn offset(&mut self, options: Options) -> Lifted<Option<ValueId>> {
        options
            .offset
            .map(|index| self.value_as(index, Scalar::I32))
            .transpose()
    }

    pub(super) fn sample(&mut self, is_projective: bool) -> Lifted<ValueId> {
        use TextureOp::*;
        let lookup = self.lookup(is_projective)?;
        let options = self.options(2 + usize::from(lookup.reference.is_some()))?;
        let offset = self.offset(options)?;
        let bias = self.floats(options.bias)?;
        let gradients = self
            .floats(options.gradients)?
            .zip(self.floats(options.gradients.map(|first| first + 1))?);
        let (function, more) = match (self.floats(options.level)?, gradients, bias) {
            (Some(level), ..) => (lookup.choose(SampleLevel, SampleCompareLevel), vec![level]),
            (_, Some((ddx, ddy)), _) => {
                (lookup.choose(SampleGrad, SampleCompareGrad), vec![ddx, ddy])
            }
            (.., Some(bias)) => (lookup.choose(SampleBias, SampleCompare), vec![bias]),
            _ => (lookup.choose(Sample, SampleCompare), Vec::new()),
        };
        let mut texel = self.apply(function, &lookup.operands(&more, offset));
        if let Some(least) = self.floats(options.least_level)? {
            if gradients.is_some() {
                return Err(self.error(lacks("a least level of detail together with gradients")));
            }
            // Taking the larger level for a single lookup would lose anisotropic filtering.
            let levels = self.apply(QueryLod, &[lookup.texture, lookup.sampler, lookup.coords]);
            let unbiased = self.lanes(levels, 1, 1)?;
            let level = bias.map_or(unbiased, |bias| self.apply(Binary::Add, &[unbiased, bias]));
            let is_too_fine = self.apply(Compare::Lt, &[level, least]);
            let coarser = self.apply(
                lookup.choose(SampleLevel, SampleCompareLevel),
                &lookup.operands(&[least], offset),
            );
            texel = self.apply(Math::Select, &[is_too_fine, coarser, texel]);
        }
        self.texel_result(texel)
    }

    pub(super) fn gather(&mut self) -> Lifted<ValueId> {
        let lookup = self.lookup(false)?;
        let options = self.options(3)?;
        if options.bias.or(options.level).is_some() {
            return Err(self.error(lacks("a gather at another level of detail")));
        }
        let component = match (lookup.reference, lookup.ty.kind.is_depth()) {
            (None, false) => Some(self.integer_32(2)?),
            (None, true) if self.word(2)? != 0 => {
                return Err(self.error(lacks("a gather of a depth image's other channels")));
            }
            _ => None,
        };
        let gather = |this: &mut Self, offset| {
            let operands =
                Vec::from_iter(component.into_iter().chain(lookup.operands(&[], offset)));
            this.apply(
                lookup.choose(TextureOp::Gather, TextureOp::GatherCompare),
                &operands,
            )
        };
        let Some(offsets) = options.offsets else {
            return self
                .offset(options)
                .map(|offset| gather(self, offset))
                .and_then(|texels| self.as_result(texels));
        };
        // Each offset picks one texel: the one that a gather at that offset gives last.
        let (offsets, ty) = self.typed(offsets)?;
        let mut texels = Vec::new();
        for index in 0..4 {
            let offset = self
                .constituent_item(offsets, ty, index)
                .and_then(|offset| self.converted(offset, Scalar::I32))?;
            let quad = gather(self, Some(offset));
            texels.push(self.lanes(quad, 3, 1)?);
        }
        self.join(&texels).and_then(|texels| self.as_result(texels))
    }

    pub(super) fn query_lod(&mut self) -> Lifted<ValueId> {
        let ((texture, ty), sampler) = self.texture_and_sampler()?;
        let all = self.value_as(1, Scalar::F32)?;
        let coords = self.lanes(all, 0, ty.dimension.coordinate_lanes())?;
        let levels = self.apply(TextureOp::QueryLod, &[texture, sampler, coords]);
        self.as_result(levels)
    }
}
