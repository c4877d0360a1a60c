//! Images without a sampler: reads, writes and queries.

use super::Instruction;
use crate::lift::function::emit::{Emitter, lanes};
use crate::lift::function::values::{Item, LvalueId};
use crate::lift::refusal::lacks_named;
use koine_core::Build;
use koine_core::builtins::{Barrier, Binary, Resource, TextureOp};
use koine_core::types::{CoreType, Scalar, Texture, TextureDimension, TextureKind};
use koine_ir::{Diagnostic, ValueId};
use koine_spirv::grammar::{ImageOperands, op};

/// The positions, among an instruction's operands, of its image operands.
#[derive(Clone, Copy, Default)]
pub(super) struct Options {
    pub(super) bias: Option<usize>,
    pub(super) level: Option<usize>,
    pub(super) x_gradient: Option<usize>,
    pub(super) y_gradient: Option<usize>,
    pub(super) offset: Option<usize>,
    pub(super) offsets: Option<usize>,
    pub(super) least_level: Option<usize>,
    sample: Option<usize>,
    is_volatile: bool,
}

impl Options {
    /// Those of `inst`, whose flags are operand `index`.
    pub(super) fn of(inst: &Instruction, index: usize) -> Result<Self, Diagnostic> {
        let mut options = Self::default();
        let mut next = index + 1;
        for flag in ImageOperands::DEF.parts(inst.literal(index).unwrap_or(0)) {
            match ImageOperands(flag) {
                ImageOperands::Bias => options.bias = Some(next),
                ImageOperands::Lod => options.level = Some(next),
                ImageOperands::Grad => {
                    options.x_gradient = Some(next);
                    options.y_gradient = Some(next + 1);
                }
                ImageOperands::ConstOffset | ImageOperands::Offset => options.offset = Some(next),
                ImageOperands::ConstOffsets | ImageOperands::Offsets => {
                    options.offsets = Some(next)
                }
                ImageOperands::Sample => options.sample = Some(next),
                ImageOperands::MinLod => options.least_level = Some(next),
                ImageOperands::VolatileTexel => options.is_volatile = true,
                // The image's type and coherence say as much.
                ImageOperands::None
                | ImageOperands::MakeTexelAvailable
                | ImageOperands::MakeTexelVisible
                | ImageOperands::NonPrivateTexel
                | ImageOperands::SignExtend
                | ImageOperands::ZeroExtend
                | ImageOperands::Nontemporal => {}
                other => return Err(inst.op.error(lacks_named("image operand", other))),
            }
            next += ImageOperands::ROWS.parameters(flag).count();
        }
        Ok(options)
    }
}

/// A texture of the result.
#[derive(Clone, Copy)]
pub(super) struct LoadedTexture {
    pub(super) value: ValueId,
    pub(super) ty: Texture,
}

/// Where the image of operand `index` is. A sampler may be there too.
pub(super) fn image(
    out: &mut Emitter,
    inst: &mut Instruction,
    index: usize,
) -> Result<LvalueId, Diagnostic> {
    match inst.item(out, index)? {
        Item::Sampled { image, .. } => Ok(image),
        _ => inst.lvalue_id(out, index),
    }
}

/// The texture of the image or sampled image that operand `index` is.
pub(super) fn texture(
    out: &mut Emitter,
    inst: &mut Instruction,
    index: usize,
) -> Result<LoadedTexture, Diagnostic> {
    let image = image(out, inst, index)?;
    let handle = inst.values.lvalue(image).load(out)?;
    texture_of(out, handle)
}

pub(super) fn texture_of(out: &mut Emitter, handle: ValueId) -> Result<LoadedTexture, Diagnostic> {
    match CoreType::of(out.context, out.type_of(handle)) {
        Some(CoreType::Texture(ty)) => Ok(LoadedTexture { value: handle, ty }),
        Some(CoreType::Combined(ty)) => Ok(LoadedTexture {
            value: out.apply(Resource::TextureOf, &[handle]),
            ty,
        }),
        _ => Err(out.invalid("an operand is no image")),
    }
}

/// `texture`, then the position and the layer that the second operand gives.
pub(super) fn texel_operands(
    out: &mut Emitter,
    inst: &mut Instruction,
    texture: LoadedTexture,
    offset: Option<usize>,
) -> Result<Vec<ValueId>, Diagnostic> {
    if texture.ty.kind.is_attachment() {
        return Ok(vec![texture.value]);
    }
    let dimension = texture.ty.dimension;
    let all = integer_32(out, inst, 1)?;
    if dimension == TextureDimension::CubeArray {
        // The third coordinate counts faces through all the cubes.
        let on_face = lanes::slice(out, all, 0, 2)?;
        let faces = lanes::lane(out, all, 2)?;
        let face = out.apply_with(Binary::Rem, faces, 6)?;
        let cube = out.apply_with(Binary::Div, faces, 6)?;
        return Ok(vec![
            texture.value,
            lanes::join(out, &[on_face, face])?,
            cube,
        ]);
    }
    let mut position = lanes::slice(out, all, 0, dimension.coordinate_lanes())?;
    if let Some(offset) = offset {
        let offset = inst.value_as(out, offset, out.shape(position)?.scalar)?;
        position = out.apply(Binary::Add, &[position, offset]);
    }
    let mut operands = vec![texture.value, position];
    if dimension.is_arrayed() {
        operands.push(lanes::lane(out, all, dimension.coordinate_lanes())?);
    }
    Ok(operands)
}

/// Operand `index`, as integers of 32 bits and of its own signedness.
pub(super) fn integer_32(
    out: &mut Emitter,
    inst: &mut Instruction,
    index: usize,
) -> Result<ValueId, Diagnostic> {
    let is_signed = inst.operand_shape(out, index)?.scalar.is_signed();
    inst.value_as(
        out,
        index,
        if is_signed { Scalar::I32 } else { Scalar::U32 },
    )
}

/// What core gives for a texel, as the result of `inst`.
pub(super) fn texel_result(
    out: &mut Emitter,
    inst: &Instruction,
    mut texel: ValueId,
) -> Result<ValueId, Diagnostic> {
    let count = inst.result_shape(out)?.lanes;
    if out.shape(texel)?.lanes < count {
        // A depth that is not compared is the red of a color.
        let zero = out.builder.constant(0_f32);
        let one = out.builder.constant(1_f32);
        texel = lanes::join(out, &[texel, zero, zero, one])?;
    }
    let texel = lanes::slice(out, texel, 0, count)?;
    inst.as_result(out, texel)
}

/// No access moves across a fence or merges with one beyond it, which is all that a volatile image asks.
fn fence_if_volatile(
    out: &mut Emitter,
    inst: &mut Instruction,
    options: Options,
    ty: Texture,
) -> Result<(), Diagnostic> {
    let image = image(out, inst, 0)?;
    let is_volatile = options.is_volatile || inst.values.lvalue(image).is_volatile;
    if is_volatile && ty.kind == TextureKind::Storage {
        out.builder.builtin_op(Barrier::TextureFence, &[]);
    }
    Ok(())
}

pub(super) fn read(out: &mut Emitter, inst: &mut Instruction) -> Result<ValueId, Diagnostic> {
    let options = Options::of(inst, 2)?;
    let texture = texture(out, inst, 0)?;
    let ty = texture.ty;
    let mut operands = texel_operands(out, inst, texture, options.offset)?;
    if let Some(sample) = options.sample {
        operands.push(integer_32(out, inst, sample)?);
    } else if let Some(level) = options.level
        && (has_levels(ty) || ty.kind == TextureKind::Storage)
    {
        operands.push(integer_32(out, inst, level)?);
    } else if has_levels(ty) {
        operands.push(out.builder.constant(0_i32));
    }
    fence_if_volatile(out, inst, options, ty)?;
    let function = if ty.kind.is_attachment() {
        TextureOp::InputAttachmentLoad
    } else {
        TextureOp::Load
    };
    let texel = out.apply(function, &operands);
    texel_result(out, inst, texel)
}

pub(super) fn write(out: &mut Emitter, inst: &mut Instruction) -> Result<(), Diagnostic> {
    let options = Options::of(inst, 3)?;
    if options.level.is_some() {
        return Err(out.error(lacks_named("image operand", ImageOperands::Lod)));
    }
    let texture = texture(out, inst, 0)?;
    let mut operands = texel_operands(out, inst, texture, options.offset)?;
    let texel = inst.value_as(out, 2, texture.ty.scalar)?;
    operands.push(lanes::resize(out, texel, 4)?);
    out.builder.builtin_op(TextureOp::Store, &operands);
    fence_if_volatile(out, inst, options, texture.ty)
}

pub(super) fn size(out: &mut Emitter, inst: &mut Instruction) -> Result<ValueId, Diagnostic> {
    let texture = texture(out, inst, 0)?;
    let mut operands = vec![texture.value];
    if inst.operand_count() > 1 && has_levels(texture.ty) {
        operands.push(integer_32(out, inst, 1)?);
    }
    let mut parts = vec![out.apply(TextureOp::Dimensions, &operands)];
    if texture.ty.dimension.is_arrayed() {
        parts.push(out.apply(TextureOp::NumLayers, &[texture.value]));
    }
    let size = lanes::join(out, &parts)?;
    inst.as_result(out, size)
}

/// The number of samples or of levels.
pub(super) fn count(out: &mut Emitter, inst: &mut Instruction) -> Result<ValueId, Diagnostic> {
    let texture = texture(out, inst, 0)?;
    let count = if inst.opcode == op::ImageQuerySamples {
        out.apply(TextureOp::NumSamples, &[texture.value])
    } else if has_levels(texture.ty) {
        out.apply(TextureOp::NumLevels, &[texture.value])
    } else {
        out.builder.constant(1_u32)
    };
    inst.as_result(out, count)
}

fn has_levels(ty: Texture) -> bool {
    matches!(ty.kind, TextureKind::Sampled | TextureKind::Depth)
        && ty.dimension != TextureDimension::Buffer
}
