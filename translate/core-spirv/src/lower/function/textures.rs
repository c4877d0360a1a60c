//! Texture functions, as image instructions.

use super::emit::{Emitter, known_number, origin, shape_of};
use super::{composites, conversions, unsupported};
use crate::lower::{constants, types};
use koine_core::builtins::{Resource, TextureOp, TextureOperands};
use koine_core::ops::{Constant, Construct, Load};
use koine_core::types::{Scalar, TextureDimension, TextureKind};
use koine_core::{ConstantValue, Number};
use koine_ir::{Diagnostic, Type, Value, ValueId};
use koine_spirv::grammar::{ImageOperands, Opcode, op};
use koine_spirv::instruction::Operand;
use koine_spirv::types::SampledImage;

pub(super) fn lower(out: &mut Emitter, function: TextureOp) -> Result<(), Diagnostic> {
    let source = out.source;
    let found = TextureOperands::of(source).ok_or_else(|| unsupported(source))?;
    let image = out.value(found.texture)?;
    let value = match function {
        TextureOp::Dimensions | TextureOp::NumLayers => size(out, function, &found)?,
        TextureOp::TexelPointer => texel_pointer(out, &found)?,
        TextureOp::NumLevels => out.apply(op::ImageQueryLevels, Type::I32, &[image]),
        TextureOp::NumSamples => out.apply(op::ImageQuerySamples, Type::I32, &[image]),
        TextureOp::Store => {
            let operands = operands(out, function, &found)?;
            out.act(op::ImageWrite, &operands);
            return Ok(());
        }
        TextureOp::Gather => gather(out, &found)?,
        _ => {
            let opcode =
                reading_opcode(function, found.ty.kind).ok_or_else(|| unsupported(source))?;
            read(out, function, opcode, &found)?
        }
    };
    out.define(source.result(0), value);
    Ok(())
}

fn reading_opcode(function: TextureOp, kind: TextureKind) -> Option<Opcode> {
    Some(match function {
        TextureOp::Load if kind != TextureKind::Storage => op::ImageFetch,
        TextureOp::Load | TextureOp::InputAttachmentLoad => op::ImageRead,
        TextureOp::Sample | TextureOp::SampleBias => op::ImageSampleImplicitLod,
        TextureOp::SampleLevel | TextureOp::SampleGrad => op::ImageSampleExplicitLod,
        TextureOp::SampleCompare => op::ImageSampleDrefImplicitLod,
        TextureOp::SampleCompareLevel | TextureOp::SampleCompareGrad => {
            op::ImageSampleDrefExplicitLod
        }
        TextureOp::GatherCompare => op::ImageDrefGather,
        TextureOp::QueryLod => op::ImageQueryLod,
        _ => return None,
    })
}

/// The image, the coordinates, a depth or a texel, and the image operands.
fn operands(
    out: &mut Emitter,
    function: TextureOp,
    found: &TextureOperands<'_>,
) -> Result<Vec<Operand>, Diagnostic> {
    let mut operands = vec![
        with_sampler(out, found)?.into(),
        coordinates(out, found)?.into(),
    ];
    if let Some(third) = found.reference.or(found.texel) {
        operands.push(out.value(third)?.into());
    }
    let options = Options::of(out, function, found)?;
    if options.flags != ImageOperands::None {
        operands.push(Operand::Literal(options.flags.0));
        operands.extend(options.parameters);
    }
    Ok(operands)
}

/// The image operands of an instruction.
struct Options {
    flags: ImageOperands,
    /// In the order of their flags.
    parameters: Vec<Operand>,
}

impl Options {
    fn of(
        out: &mut Emitter,
        function: TextureOp,
        found: &TextureOperands<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut options = Self {
            flags: ImageOperands::None,
            parameters: Vec::new(),
        };
        if let Some(bias) = found.bias {
            options.add(ImageOperands::Bias, out.value(bias)?);
        }
        if let Some(level) = found.level {
            options.add(ImageOperands::Lod, out.value(level)?);
        } else if function == TextureOp::SampleCompareLevel {
            options.add(ImageOperands::Lod, out.splat(Scalar::F32.lanes(1), 0));
        }
        if let Some((ddx, ddy)) = found.gradients {
            options.add(ImageOperands::Grad, out.value(ddx)?);
            options.add(ImageOperands::Grad, out.value(ddy)?);
        }
        if let Some(offset) = found.offset {
            if let Some(lanes) = constant_lanes(offset) {
                options.add(
                    ImageOperands::ConstOffset,
                    Operand::Reference(constants::lanes(out.context, &lanes)),
                );
            } else if matches!(function, TextureOp::Gather | TextureOp::GatherCompare) {
                options.add(ImageOperands::Offset, out.value(offset)?);
            } else {
                return Err(out.source.error(
                    "needs a constant offset in Vulkan, where only a gather can compute one",
                ));
            }
        }
        if let Some(sample) = found.sample {
            options.add(ImageOperands::Sample, out.value(sample)?);
        }
        Ok(options)
    }

    fn add(&mut self, flag: ImageOperands, parameter: impl Into<Operand>) {
        self.flags = self.flags | flag;
        self.parameters.push(parameter.into());
    }
}

/// The instruction takes the pointer that the texture was loaded from.
fn texel_pointer(out: &mut Emitter, found: &TextureOperands<'_>) -> Result<ValueId, Diagnostic> {
    let Some(load) = Load::defining(origin(found.texture)) else {
        return Err(out
            .source
            .error("needs a texture that this function has loaded, in SPIR-V"));
    };
    let image = out.value(load.pointer())?;
    let ty = out.result_type()?;
    let coordinates = coordinates(out, found)?;
    let texel = out.emit(
        op::ImageTexelPointer,
        ty,
        &[image.into(), coordinates.into(), out.unsigned(0)],
    );
    out.inherit_non_uniform(texel, &[image]);
    Ok(texel)
}

/// The channel goes after the coordinates, and must be a constant.
fn gather(out: &mut Emitter, found: &TextureOperands<'_>) -> Result<ValueId, Diagnostic> {
    let operands = operands(out, TextureOp::Gather, found)?;
    let ty = out.result_type()?;
    let gather_channel = |out: &mut Emitter, channel| {
        let mut operands = operands.clone();
        operands.insert(2, channel);
        out.emit(op::ImageGather, ty, &operands)
    };
    let Some(channel) = found.component else {
        return Ok(gather_channel(out, out.unsigned(0)));
    };
    match known_number(channel).map(Number::as_int) {
        Some(fixed @ 0..4) => Ok(gather_channel(out, out.unsigned(fixed as u32))),
        Some(_) => Err(out.source.error("needs a channel from 0 to 3")),
        None => {
            let channel = conversions::convert(out, channel, Scalar::U32)?;
            Ok(composites::pick_of_four(out, channel, gather_channel))
        }
    }
}

/// A depth that is not compared comes as the first of four channels.
fn read(
    out: &mut Emitter,
    function: TextureOp,
    opcode: Opcode,
    found: &TextureOperands<'_>,
) -> Result<ValueId, Diagnostic> {
    let operands = operands(out, function, found)?;
    let ty = out.result_type()?;
    if ty != Type::F32 || found.reference.is_some() {
        return Ok(out.emit(opcode, ty, &operands));
    }
    let texel = out.emit(opcode, Type::vector(out.context, 4, ty), &operands);
    Ok(out.extract(texel, 0, ty))
}

/// The image, together with its sampler if it has one.
fn with_sampler(out: &mut Emitter, found: &TextureOperands<'_>) -> Result<ValueId, Diagnostic> {
    let image = out.value(found.texture)?;
    let Some(sampler) = found.sampler else {
        return Ok(image);
    };
    if let Some(combined) = taken_from(found.texture, Resource::TextureOf)
        && taken_from(sampler, Resource::SamplerOf) == Some(combined)
    {
        return out.value(combined);
    }
    let ty = SampledImage {
        image: out.type_of(image),
    }
    .to_type(out.context);
    let parts = [image, out.value(sampler)?];
    let both = out.apply(op::SampledImage, ty, &parts);
    out.inherit_non_uniform(both, &parts);
    Ok(both)
}

/// The layer is the last coordinate. An input attachment is read at no distance from the fragment.
fn coordinates(out: &mut Emitter, found: &TextureOperands<'_>) -> Result<ValueId, Diagnostic> {
    let Some(coords) = found.coords else {
        return Ok(out.splat(Scalar::I32.lanes(2), 0));
    };
    let position = out.value(coords)?;
    let Some(layer) = found.layer else {
        return Ok(position);
    };
    let shape = shape_of(coords);
    let layer = conversions::convert(out, layer, shape.scalar)?;
    if found.ty.dimension.is_cube() && found.sampler.is_none() {
        return Ok(face_of_cube(out, position, layer, shape.scalar));
    }
    let ty = types::shape(out.context, shape.scalar.lanes(shape.lanes + 1));
    Ok(out.apply(op::CompositeConstruct, ty, &[position, layer]))
}

/// The faces of all the cubes of a storage texture are counted through.
fn face_of_cube(out: &mut Emitter, position: ValueId, cube: ValueId, scalar: Scalar) -> ValueId {
    let lane = out.type_of(cube);
    let six = out.splat(scalar.lanes(1), 6);
    let first_face = out.apply(op::IMul, lane, &[cube, six]);
    let in_cube = out.extract(position, 2, lane);
    let face = out.apply(op::IAdd, lane, &[first_face, in_cube]);
    out.apply_with_literals(
        op::CompositeInsert,
        out.type_of(position),
        &[face, position],
        &[2],
    )
}

/// One query gives the size and then the number of layers.
fn size(
    out: &mut Emitter,
    function: TextureOp,
    found: &TextureOperands<'_>,
) -> Result<ValueId, Diagnostic> {
    let image = out.value(found.texture)?;
    let ty = out.result_type()?;
    let dimension = found.ty.dimension;
    let lanes = dimension.size_lanes();
    let query_type = types::shape(
        out.context,
        Scalar::U32.lanes(lanes + u32::from(dimension.is_arrayed())),
    );
    let has_levels = matches!(found.ty.kind, TextureKind::Sampled | TextureKind::Depth)
        && dimension != TextureDimension::Buffer;
    let query = if has_levels {
        let level = match found.level {
            Some(level) => out.value(level)?.into(),
            None => out.unsigned(0),
        };
        out.emit(op::ImageQuerySizeLod, query_type, &[image.into(), level])
    } else {
        out.apply(op::ImageQuerySize, query_type, &[image])
    };
    if function == TextureOp::NumLayers {
        Ok(out.extract(query, lanes, ty))
    } else if query_type == ty {
        Ok(query)
    } else if lanes == 1 {
        Ok(out.extract(query, 0, ty))
    } else {
        Ok(out.apply_with_literals(op::VectorShuffle, ty, &[query, query], &[0, 1]))
    }
}

/// The combined texture and sampler that `value` was taken from by `part`.
fn taken_from(value: Value<'_>, part: Resource) -> Option<Value<'_>> {
    let op = origin(value).defining_op()?;
    if Resource::of(op)? != part {
        return None;
    }
    Some(origin(op.operand(0)))
}

/// The lanes of a constant, or of a vector that is constructed from constants.
fn constant_lanes(value: Value<'_>) -> Option<Vec<Number>> {
    let Some(construct) = Construct::defining(origin(value)) else {
        return numbers_of(value);
    };
    let mut lanes = Vec::new();
    for element in construct.elements() {
        lanes.extend(numbers_of(element)?);
    }
    // A single scalar is in every lane.
    lanes.resize(shape_of(value).lanes as usize, *lanes.first()?);
    Some(lanes)
}

fn numbers_of(constant: Value<'_>) -> Option<Vec<Number>> {
    match Constant::defining(origin(constant))?.parts() {
        ConstantValue::Scalar(number) => Some(vec![number]),
        ConstantValue::Vector(numbers) => Some(numbers),
        _ => None,
    }
}
