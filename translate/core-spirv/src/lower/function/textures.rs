//! Texture functions, as image instructions.

use super::emit::{origin, shape_of};
use super::{Lowerer, unsupported};
use crate::lower::{Lowered, constants, types};
use koine_core::builtins::{Resource, TextureOp, TextureOperands};
use koine_core::ops::{self as core, Constant, Construct};
use koine_core::types::{Scalar, TextureDimension, TextureKind};
use koine_core::{ConstantValue, Number};
use koine_ir::{Type, Value, ValueId};
use koine_spirv::grammar::{ImageOperands, Opcode, op};
use koine_spirv::instruction::Operand;
use koine_spirv::types::SampledImage;

impl Lowerer<'_, '_> {
    pub(super) fn texture(&mut self, function: TextureOp) -> Lowered<Option<ValueId>> {
        use TextureOp::*;
        let found = TextureOperands::of(self.op).ok_or_else(|| unsupported(self.op))?;
        let image = self.value(found.texture)?;
        let opcode = match function {
            Dimensions | NumLayers => return self.size(function, &found, image).map(Some),
            TexelPointer => return self.texel_pointer(&found).map(Some),
            NumLevels => return Ok(Some(self.apply(op::ImageQueryLevels, Type::I32, &[image]))),
            NumSamples => return Ok(Some(self.apply(op::ImageQuerySamples, Type::I32, &[image]))),
            Load if found.ty.kind != TextureKind::Storage => op::ImageFetch,
            Load | InputAttachmentLoad => op::ImageRead,
            Store => op::ImageWrite,
            Sample | SampleBias => op::ImageSampleImplicitLod,
            SampleLevel | SampleGrad => op::ImageSampleExplicitLod,
            SampleCompare => op::ImageSampleDrefImplicitLod,
            SampleCompareLevel | SampleCompareGrad => op::ImageSampleDrefExplicitLod,
            Gather => op::ImageGather,
            GatherCompare => op::ImageDrefGather,
            QueryLod => op::ImageQueryLod,
            SampleBaseClampToEdge => return Err(unsupported(self.op)),
        };
        let mut operands = vec![
            self.with_sampler(&found, image)?.into(),
            self.coordinates(&found)?.into(),
        ];
        operands.extend(
            self.all(found.reference.or(found.texel))?
                .into_iter()
                .map(Operand::Value),
        );
        self.add_image_operands(&mut operands, function, &found)?;
        match function {
            Store => self.act(opcode, &operands),
            Gather => return self.gather(&operands, found.component).map(Some),
            _ => return self.read(opcode, &operands, &found).map(Some),
        }
        Ok(None)
    }

    /// The instruction takes the pointer that the texture was loaded from.
    fn texel_pointer(&mut self, found: &TextureOperands<'_>) -> Lowered<ValueId> {
        let load = core::Load::defining(origin(found.texture));
        let load = load.ok_or_else(|| {
            self.op
                .error("needs a texture that this function has loaded, in SPIR-V")
        })?;
        let image = self.value(load.pointer())?;
        let ty = self.result_type()?;
        let operands = [
            image.into(),
            self.coordinates(found)?.into(),
            self.unsigned(0),
        ];
        let texel = self.emit(op::ImageTexelPointer, ty, &operands);
        Ok(self.inherit_non_uniform(texel, &[image]))
    }

    /// The channel goes after the coordinates, and must be a constant.
    fn gather(&mut self, operands: &[Operand], channel: Option<Value<'_>>) -> Lowered<ValueId> {
        let ty = self.result_type()?;
        let (before, after) = operands.split_at(2);
        let gather = |lowerer: &mut Self, channel| {
            lowerer.emit(op::ImageGather, ty, &[before, &[channel], after].concat())
        };
        let Some(channel) = channel else {
            return Ok(gather(self, self.unsigned(0)));
        };
        match Constant::number(origin(channel)).map(Number::as_int) {
            Some(fixed @ 0..4) => Ok(gather(self, self.unsigned(fixed as u32))),
            Some(_) => Err(self.op.error("needs a channel from 0 to 3")),
            None => self
                .converted(channel, Scalar::U32)
                .map(|channel| self.pick_of_four(channel, gather)),
        }
    }

    /// A depth that is not compared comes as the first of four channels.
    fn read(
        &mut self,
        opcode: Opcode,
        operands: &[Operand],
        found: &TextureOperands<'_>,
    ) -> Lowered<ValueId> {
        let ty = self.result_type()?;
        if ty != Type::F32 || found.reference.is_some() {
            return Ok(self.emit(opcode, ty, operands));
        }
        let texel = self.emit(opcode, Type::vector(self.context, 4, ty), operands);
        Ok(self.extract(texel, 0, ty))
    }

    fn with_sampler(&mut self, found: &TextureOperands<'_>, image: ValueId) -> Lowered<ValueId> {
        let Some(sampler) = found.sampler else {
            return Ok(image);
        };
        let combined = part_of(found.texture, Resource::TextureOf);
        if let Some(combined) =
            combined.filter(|_| combined == part_of(sampler, Resource::SamplerOf))
        {
            return self.value(combined);
        }
        let ty = SampledImage {
            image: self.type_of(image),
        }
        .to_type(self.context);
        let parts = [image, self.value(sampler)?];
        let both = self.apply(op::SampledImage, ty, &parts);
        Ok(self.inherit_non_uniform(both, &parts))
    }

    /// The layer is the last coordinate. An input attachment is read at no distance from the fragment.
    fn coordinates(&mut self, found: &TextureOperands<'_>) -> Lowered<ValueId> {
        let Some(coords) = found.coords else {
            return Ok(self.splat(Scalar::I32.lanes(2), 0));
        };
        let position = self.value(coords)?;
        let shape = shape_of(coords);
        let Some(layer) = found.layer else {
            return Ok(position);
        };
        let layer = self.converted(layer, shape.scalar)?;
        if found.ty.dimension.is_cube() && found.sampler.is_none() {
            return Ok(self.face_of_cube(position, layer, shape.scalar));
        }
        Ok(self.apply(
            op::CompositeConstruct,
            types::shape(self.context, shape.scalar.lanes(shape.lanes + 1)),
            &[position, layer],
        ))
    }

    /// The faces of all the cubes of a storage texture are counted through.
    fn face_of_cube(&mut self, position: ValueId, cube: ValueId, scalar: Scalar) -> ValueId {
        let lane = self.type_of(cube);
        let faces = self.splat(scalar.lanes(1), 6);
        let parts = [
            self.apply(op::IMul, lane, &[cube, faces]),
            self.extract(position, 2, lane),
        ];
        let face = self.apply(op::IAdd, lane, &parts);
        self.emit(
            op::CompositeInsert,
            self.type_of(position),
            &[face.into(), position.into(), Operand::Literal(2)],
        )
    }

    fn add_image_operands(
        &mut self,
        operands: &mut Vec<Operand>,
        function: TextureOp,
        found: &TextureOperands<'_>,
    ) -> Lowered {
        // In the order of their flags.
        let mut given: Vec<(ImageOperands, Operand)> = Vec::new();
        let (ddx, ddy) = found.gradients.unzip();
        for (flag, value) in [
            (ImageOperands::Bias, found.bias),
            (ImageOperands::Lod, found.level),
            (ImageOperands::Grad, ddx),
            (ImageOperands::Grad, ddy),
        ] {
            given.extend(
                self.all(value)?
                    .into_iter()
                    .map(|value| (flag, value.into())),
            );
        }
        if function == TextureOp::SampleCompareLevel && found.level.is_none() {
            given.push((
                ImageOperands::Lod,
                self.splat(Scalar::F32.lanes(1), 0).into(),
            ));
        }
        if let Some(offset) = found.offset {
            given.push(match constant_lanes(offset) {
                Some(lanes) => (
                    ImageOperands::ConstOffset,
                    Operand::Reference(constants::lanes(self.context, &lanes)),
                ),
                None if matches!(function, TextureOp::Gather | TextureOp::GatherCompare) => {
                    (ImageOperands::Offset, self.value(offset)?.into())
                }
                None => {
                    return Err(self.op.error(
                        "needs a constant offset in Vulkan, where only a gather can compute one",
                    ));
                }
            });
        }
        given.extend(
            self.all(found.sample)?
                .into_iter()
                .map(|sample| (ImageOperands::Sample, sample.into())),
        );
        operands.extend(
            given
                .iter()
                .map(|&(flag, _)| flag)
                .reduce(|all, flag| all | flag)
                .map(|flags| Operand::Literal(flags.0)),
        );
        operands.extend(given.into_iter().map(|(_, operand)| operand));
        Ok(())
    }

    /// One query gives the size and then the number of layers.
    fn size(
        &mut self,
        function: TextureOp,
        found: &TextureOperands<'_>,
        image: ValueId,
    ) -> Lowered<ValueId> {
        let dimension = found.ty.dimension;
        let ty = self.result_type()?;
        let lanes = dimension.size_lanes();
        let whole = types::shape(
            self.context,
            Scalar::U32.lanes(lanes + u32::from(dimension.is_arrayed())),
        );
        let size = if matches!(found.ty.kind, TextureKind::Sampled | TextureKind::Depth)
            && dimension != TextureDimension::Buffer
        {
            let level = self
                .all(found.level)?
                .first()
                .map_or(self.unsigned(0), |&level| level.into());
            self.emit(op::ImageQuerySizeLod, whole, &[image.into(), level])
        } else {
            self.apply(op::ImageQuerySize, whole, &[image])
        };
        Ok(match lanes {
            _ if function == TextureOp::NumLayers => self.extract(size, lanes, ty),
            _ if whole == ty => size,
            1 => self.extract(size, 0, ty),
            _ => self.emit(
                op::VectorShuffle,
                ty,
                &[
                    size.into(),
                    size.into(),
                    Operand::Literal(0),
                    Operand::Literal(1),
                ],
            ),
        })
    }
}

/// The combined texture and sampler that `value` was taken from by `part`.
fn part_of(value: Value<'_>, part: Resource) -> Option<Value<'_>> {
    origin(value)
        .defining_op()
        .filter(|&op| Resource::of(op) == Some(part))
        .map(|op| origin(op.operand(0)))
}

/// The lanes of a constant, or of a vector that is constructed from constants.
fn constant_lanes(value: Value<'_>) -> Option<Vec<Number>> {
    let lanes = |value| match Constant::defining(origin(value))?.parts() {
        ConstantValue::Scalar(number) => Some(vec![number]),
        ConstantValue::Vector(numbers) => Some(numbers),
        _ => None,
    };
    let Some(construct) = Construct::defining(origin(value)) else {
        return lanes(value);
    };
    let given = construct
        .elements()
        .map(lanes)
        .collect::<Option<Vec<_>>>()?
        .concat();
    Some(
        given
            .into_iter()
            .cycle()
            .take(shape_of(value).lanes as usize)
            .collect(),
    )
}
