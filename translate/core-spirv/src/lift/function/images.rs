//! Images without a sampler: reads, writes and queries.

use super::Lifter;
use super::items::Item;
use super::memory::PlaceId;
use crate::lift::Lifted;
use crate::lift::refusal::lacks_named;
use koine_core::Build;
use koine_core::builtins::{Barrier, Binary, Resource, TextureOp};
use koine_core::types::{CoreType, Scalar, Texture, TextureDimension, TextureKind};
use koine_ir::ValueId;
use koine_spirv::grammar::{ImageOperands, op};

/// The positions, among an instruction's operands, of its image operands.
#[derive(Clone, Copy, Default)]
pub(super) struct Options {
    pub(super) bias: Option<usize>,
    pub(super) level: Option<usize>,
    /// The first of the two.
    pub(super) gradients: Option<usize>,
    pub(super) offset: Option<usize>,
    pub(super) offsets: Option<usize>,
    pub(super) sample: Option<usize>,
    pub(super) least_level: Option<usize>,
    pub(super) is_volatile: bool,
}

impl Lifter<'_, '_> {
    /// The image operands, whose flags are operand `index`.
    pub(super) fn options(&self, index: usize) -> Lifted<Options> {
        let mut options = Options::default();
        let mut next = index + 1;
        for flag in ImageOperands::DEF
            .parts(self.literal(index).unwrap_or(0))
            .map(ImageOperands)
        {
            let position = Some(next);
            next += ImageOperands::ROWS.parameters(flag.0).count();
            match flag {
                ImageOperands::Bias => options.bias = position,
                ImageOperands::Lod => options.level = position,
                ImageOperands::Grad => options.gradients = position,
                ImageOperands::ConstOffset | ImageOperands::Offset => options.offset = position,
                ImageOperands::ConstOffsets | ImageOperands::Offsets => options.offsets = position,
                ImageOperands::Sample => options.sample = position,
                ImageOperands::MinLod => options.least_level = position,
                ImageOperands::VolatileTexel => options.is_volatile = true,
                // The image's type and coherence say as much.
                ImageOperands::None
                | ImageOperands::MakeTexelAvailable
                | ImageOperands::MakeTexelVisible
                | ImageOperands::NonPrivateTexel
                | ImageOperands::SignExtend
                | ImageOperands::ZeroExtend
                | ImageOperands::Nontemporal => {}
                other => return Err(self.error(lacks_named("image operand", other))),
            }
        }
        Ok(options)
    }

    /// Where the image of operand `index` is. That place may hold a sampler too.
    pub(super) fn image_place(&mut self, index: usize) -> Lifted<PlaceId> {
        if let Item::Sampled(image, _) = self.item(index)? {
            Ok(image)
        } else {
            self.place_id(index)
        }
    }

    /// The texture of the image or sampled image that operand `index` is.
    pub(super) fn texture(&mut self, index: usize) -> Lifted<(ValueId, Texture)> {
        let place = self.image_place(index).map(|id| self.place_of(id))?;
        let handle = self.load_place(&place)?;
        self.texture_of(handle)
    }

    pub(super) fn texture_of(&mut self, handle: ValueId) -> Lifted<(ValueId, Texture)> {
        match CoreType::of(self.context, self.type_of(handle)) {
            Some(CoreType::Texture(ty)) => Ok((handle, ty)),
            Some(CoreType::Combined(ty)) => Ok((self.apply(Resource::TextureOf, &[handle]), ty)),
            _ => self.expect(None, "an operand is no image"),
        }
    }

    /// The texture of the first operand, then the position and the layer that the second gives.
    pub(super) fn texel_operands(
        &mut self,
        offset: Option<usize>,
    ) -> Lifted<(Vec<ValueId>, Texture)> {
        let (texture, ty) = self.texture(0)?;
        if matches!(
            ty.kind,
            TextureKind::InputAttachment | TextureKind::MultisampledInputAttachment
        ) {
            return Ok((vec![texture], ty));
        }
        let all = self.integer_32(1)?;
        let lanes = ty.dimension.coordinate_lanes();
        if ty.dimension == TextureDimension::CubeArray {
            // The third coordinate counts faces through all the cubes.
            let on_face = self.lanes(all, 0, 2)?;
            let faces = self.lanes(all, 2, 1)?;
            let face = self.apply_with(Binary::Rem, faces, 6)?;
            let cube = self.apply_with(Binary::Div, faces, 6)?;
            return Ok((vec![texture, self.join(&[on_face, face])?, cube], ty));
        }
        let mut position = self.lanes(all, 0, lanes)?;
        if let Some(offset) = offset {
            let offset = self.value_as(offset, self.shape(position)?.scalar)?;
            position = self.apply(Binary::Add, &[position, offset]);
        }
        let layer = ty
            .dimension
            .is_arrayed()
            .then(|| self.lanes(all, lanes, 1))
            .transpose()?;
        Ok(([texture, position].into_iter().chain(layer).collect(), ty))
    }

    /// Operand `index`, as integers of 32 bits and of its own signedness.
    pub(super) fn integer_32(&mut self, index: usize) -> Lifted<ValueId> {
        let is_signed = self.operand_shape(index)?.scalar.is_signed();
        self.value_as(index, if is_signed { Scalar::I32 } else { Scalar::U32 })
    }

    /// What core gives for a texel, as the result of the current instruction.
    pub(super) fn texel_result(&mut self, mut texel: ValueId) -> Lifted<ValueId> {
        let lanes = self.result_shape()?.lanes;
        if self.shape(texel)?.lanes < lanes {
            // A depth that is not compared is the red of a color.
            let [zero, one] = [0_f32, 1_f32].map(|number| self.builder.constant(number));
            texel = self.join(&[texel, zero, zero, one])?;
        }
        self.lanes(texel, 0, lanes)
            .and_then(|texel| self.as_result(texel))
    }

    /// No access moves across a fence or merges with one beyond it, which is all that a volatile image asks.
    fn fence_if_volatile(&mut self, options: Options, ty: Texture) -> Lifted {
        let image = self.image_place(0)?;
        if ty.kind == TextureKind::Storage
            && (options.is_volatile || self.place_of(image).access.is_volatile)
        {
            self.builder.builtin_op(Barrier::TextureFence, &[]);
        }
        Ok(())
    }

    pub(super) fn image_read(&mut self) -> Lifted<ValueId> {
        let options = self.options(2)?;
        let (mut operands, ty) = self.texel_operands(options.offset)?;
        let function = if operands.len() == 1 {
            TextureOp::InputAttachmentLoad
        } else {
            TextureOp::Load
        };
        match options.sample.or(options
            .level
            .filter(|_| has_levels(ty) || ty.kind == TextureKind::Storage))
        {
            Some(index) => operands.push(self.integer_32(index)?),
            None => {
                if has_levels(ty) {
                    operands.push(self.builder.constant(0_i32));
                }
            }
        }
        self.fence_if_volatile(options, ty)?;
        let texel = self.apply(function, &operands);
        self.texel_result(texel)
    }

    pub(super) fn image_write(&mut self) -> Lifted {
        let options = self.options(3)?;
        if options.level.is_some() {
            return Err(self.error(lacks_named("image operand", ImageOperands::Lod)));
        }
        let (mut operands, ty) = self.texel_operands(options.offset)?;
        operands.push(
            self.value_as(2, ty.scalar)
                .and_then(|texel| self.padded(texel, 4))?,
        );
        self.builder.builtin_op(TextureOp::Store, &operands);
        self.fence_if_volatile(options, ty)
    }

    pub(super) fn image_size(&mut self) -> Lifted<ValueId> {
        let (texture, ty) = self.texture(0)?;
        let level = (self.operand_count() > 1 && has_levels(ty))
            .then(|| self.integer_32(1))
            .transpose()?;
        let mut parts = vec![self.apply(
            TextureOp::Dimensions,
            &Vec::from_iter([texture].into_iter().chain(level)),
        )];
        if ty.dimension.is_arrayed() {
            parts.push(self.apply(TextureOp::NumLayers, &[texture]));
        }
        self.join(&parts).and_then(|size| self.as_result(size))
    }

    pub(super) fn image_count(&mut self) -> Lifted<ValueId> {
        let (texture, ty) = self.texture(0)?;
        let count = match self.current.opcode {
            op::ImageQuerySamples => self.apply(TextureOp::NumSamples, &[texture]),
            _ if has_levels(ty) => self.apply(TextureOp::NumLevels, &[texture]),
            _ => self.builder.constant(1_u32),
        };
        self.as_result(count)
    }
}

fn has_levels(ty: Texture) -> bool {
    matches!(ty.kind, TextureKind::Sampled | TextureKind::Depth)
        && ty.dimension != TextureDimension::Buffer
}
