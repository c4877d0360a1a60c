//! Images with a sampler.

use super::Instruction;
use super::images::{self, LoadedTexture, Options};
use crate::lift::function::emit::{Emitter, lanes};
use crate::lift::function::values::Item;
use crate::lift::function::values::composites::constituent_data;
use crate::lift::refusal::lacks;
use crate::lift::survey::compares;
use koine_core::Build;
use koine_core::builtins::{Binary, Compare, Math, Resource, TextureOp};
use koine_core::types::Scalar;
use koine_ir::{Diagnostic, ValueId};

/// What the coordinates are divided by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Projection {
    None,
    ByLastCoordinate,
}

/// The operands that every way of sampling starts with.
struct Lookup {
    texture: LoadedTexture,
    sampler: ValueId,
    coords: ValueId,
    layer: Option<ValueId>,
    /// The depth to compare with.
    reference: Option<ValueId>,
}

impl Lookup {
    fn of(
        out: &mut Emitter,
        inst: &mut Instruction,
        projection: Projection,
    ) -> Result<Self, Diagnostic> {
        let (texture, sampler) = texture_and_sampler(out, inst)?;
        let all = inst.value_as(out, 1, Scalar::F32)?;
        let count = texture.ty.dimension.coordinate_lanes();
        let mut coords = lanes::slice(out, all, 0, count)?;
        let mut reference = None;
        if compares(inst.opcode) {
            reference = Some(inst.value_as(out, 2, Scalar::F32)?);
        }
        if projection == Projection::ByLastCoordinate {
            let divisor = lanes::lane(out, all, count)?;
            let divisors = out.builder.broadcast(divisor, count);
            coords = out.apply(Binary::Div, &[coords, divisors]);
            if let Some(depth) = reference {
                reference = Some(out.apply(Binary::Div, &[depth, divisor]));
            }
        }
        let mut layer = None;
        if texture.ty.dimension.is_arrayed() {
            let exact = lanes::lane(out, all, count)?;
            let nearest = out.apply(Math::Round, &[exact]);
            layer = Some(out.convert(nearest, Scalar::I32));
        }
        Ok(Self {
            texture,
            sampler,
            coords,
            layer,
            reference,
        })
    }

    fn operands(&self, more: &[ValueId], offset: Option<ValueId>) -> Vec<ValueId> {
        let mut operands = vec![self.texture.value, self.sampler, self.coords];
        operands.extend(self.layer);
        operands.extend(self.reference);
        operands.extend(more);
        operands.extend(offset);
        operands
    }

    /// Samples with `plain`, or with its counterpart if there is a depth to compare with.
    fn sample(
        &self,
        out: &mut Emitter,
        plain: TextureOp,
        more: &[ValueId],
        offset: Option<ValueId>,
    ) -> ValueId {
        let function = match plain {
            _ if self.reference.is_none() => plain,
            TextureOp::SampleLevel => TextureOp::SampleCompareLevel,
            TextureOp::SampleGrad => TextureOp::SampleCompareGrad,
            _ => TextureOp::SampleCompare,
        };
        out.apply(function, &self.operands(more, offset))
    }

    fn gather(
        &self,
        out: &mut Emitter,
        channel: Option<ValueId>,
        offset: Option<ValueId>,
    ) -> ValueId {
        let function = if self.reference.is_some() {
            TextureOp::GatherCompare
        } else {
            TextureOp::Gather
        };
        let mut operands = Vec::from_iter(channel);
        operands.extend(self.operands(&[], offset));
        out.apply(function, &operands)
    }
}

fn texture_and_sampler(
    out: &mut Emitter,
    inst: &mut Instruction,
) -> Result<(LoadedTexture, ValueId), Diagnostic> {
    if let Item::Sampled { sampler, .. } = inst.item(out, 0)? {
        let texture = images::texture(out, inst, 0)?;
        return Ok((texture, inst.values.lvalue(sampler).load(out)?));
    }
    let both = inst.lvalue(out, 0)?.load(out)?;
    let texture = images::texture_of(out, both)?;
    Ok((texture, out.apply(Resource::SamplerOf, &[both])))
}

pub(super) fn sample(
    out: &mut Emitter,
    inst: &mut Instruction,
    projection: Projection,
) -> Result<ValueId, Diagnostic> {
    let lookup = Lookup::of(out, inst, projection)?;
    let options = Options::of(inst, if lookup.reference.is_some() { 3 } else { 2 })?;
    let offset = inst.optional_value_as(out, options.offset, Scalar::I32)?;
    let bias = inst.optional_value_as(out, options.bias, Scalar::F32)?;
    let ddx = inst.optional_value_as(out, options.x_gradient, Scalar::F32)?;
    let ddy = inst.optional_value_as(out, options.y_gradient, Scalar::F32)?;
    let level = inst.optional_value_as(out, options.level, Scalar::F32)?;
    let mut texel = if let Some(level) = level {
        lookup.sample(out, TextureOp::SampleLevel, &[level], offset)
    } else if let (Some(ddx), Some(ddy)) = (ddx, ddy) {
        lookup.sample(out, TextureOp::SampleGrad, &[ddx, ddy], offset)
    } else if let Some(bias) = bias {
        lookup.sample(out, TextureOp::SampleBias, &[bias], offset)
    } else {
        lookup.sample(out, TextureOp::Sample, &[], offset)
    };
    if let Some(least) = inst.optional_value_as(out, options.least_level, Scalar::F32)? {
        if ddx.is_some() {
            return Err(out.error(lacks("a least level of detail together with gradients")));
        }
        // Taking the larger level for a single lookup would lose anisotropic filtering.
        let levels = out.apply(
            TextureOp::QueryLod,
            &[lookup.texture.value, lookup.sampler, lookup.coords],
        );
        let mut level = lanes::lane(out, levels, 1)?;
        if let Some(bias) = bias {
            level = out.apply(Binary::Add, &[level, bias]);
        }
        let is_too_fine = out.apply(Compare::Lt, &[level, least]);
        let coarser = lookup.sample(out, TextureOp::SampleLevel, &[least], offset);
        texel = out.apply(Math::Select, &[is_too_fine, coarser, texel]);
    }
    images::texel_result(out, inst, texel)
}

pub(super) fn gather(out: &mut Emitter, inst: &mut Instruction) -> Result<ValueId, Diagnostic> {
    let lookup = Lookup::of(out, inst, Projection::None)?;
    let options = Options::of(inst, 3)?;
    if options.bias.is_some() || options.level.is_some() {
        return Err(out.error(lacks("a gather at another level of detail")));
    }
    let mut channel = None;
    if lookup.reference.is_none() {
        if !lookup.texture.ty.kind.is_depth() {
            channel = Some(images::integer_32(out, inst, 2)?);
        } else if inst.word(out, 2)? != 0 {
            return Err(out.error(lacks("a gather of a depth image's other channels")));
        }
    }
    let Some(offsets) = options.offsets else {
        let offset = inst.optional_value_as(out, options.offset, Scalar::I32)?;
        let texels = lookup.gather(out, channel, offset);
        return inst.as_result(out, texels);
    };
    // Each offset picks one texel: the one that a gather at that offset gives last.
    let ty = inst.typed(out, offsets)?.ty;
    let offsets = inst.data(out, offsets)?;
    let mut texels = Vec::new();
    for index in 0..4 {
        let offset = constituent_data(out, offsets, ty, index)?;
        let offset = out.materialize_as(offset, Scalar::I32)?;
        let quad = lookup.gather(out, channel, Some(offset));
        texels.push(lanes::lane(out, quad, 3)?);
    }
    let texels = lanes::join(out, &texels)?;
    inst.as_result(out, texels)
}

pub(super) fn query_lod(out: &mut Emitter, inst: &mut Instruction) -> Result<ValueId, Diagnostic> {
    let (texture, sampler) = texture_and_sampler(out, inst)?;
    let all = inst.value_as(out, 1, Scalar::F32)?;
    let coords = lanes::slice(out, all, 0, texture.ty.dimension.coordinate_lanes())?;
    let levels = out.apply(TextureOp::QueryLod, &[texture.value, sampler, coords]);
    inst.as_result(out, levels)
}
