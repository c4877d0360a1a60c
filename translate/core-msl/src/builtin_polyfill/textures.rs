//! Texture functions become methods. Metal's 1D textures have one level and take no options.

use super::helpers::{Helper, Helpers};
use super::{Metal, left_over};
use koine_core::Build;
use koine_core::builtins::{TextureOp, TextureOperands};
use koine_core::ops::{Access, Constant, Let, Load};
use koine_core::types::{AccessMode, Scalar, Texture, TextureDimension};
use koine_ir::{Builder, Diagnostic, OpId, Value, ValueId};
use koine_msl::Function;
use koine_msl::ops::Name;

/// [`TextureOperands`], kept across edits.
struct Operands {
    ty: Texture,
    texture: ValueId,
    sampler: Option<ValueId>,
    coords: Option<ValueId>,
    layer: Option<ValueId>,
    /// The mip level, or the sample.
    level: Option<ValueId>,
    bias: Option<ValueId>,
    gradients: Option<[ValueId; 2]>,
    reference: Option<ValueId>,
    offset: Option<ValueId>,
    component: Option<ValueId>,
    texel: Option<ValueId>,
}

impl Operands {
    fn of(builder: &Builder<'_>, op: OpId) -> Self {
        let found = TextureOperands::of(builder.op(op)).expect("the op has been verified");
        let is_line = found.ty.dimension.size_lanes() == 1;
        let id = |value: Option<Value<'_>>| value.map(Value::id);
        let option = |value| id(value).filter(|_| !is_line);
        Self {
            ty: found.ty,
            texture: found.texture.id(),
            sampler: id(found.sampler),
            coords: id(found.coords),
            layer: id(found.layer),
            level: option(found.level.or(found.sample)),
            bias: option(found.bias),
            gradients: found
                .gradients
                .filter(|_| !is_line)
                .map(|(x, y)| [x.id(), y.id()]),
            reference: id(found.reference),
            offset: id(found.offset),
            component: id(found.component),
            texel: id(found.texel),
        }
    }

    fn is_line(&self) -> bool {
        self.ty.dimension.size_lanes() == 1
    }

    /// The texture and these, which are made unsigned.
    fn with_unsigned(&self, builder: &mut Builder<'_>, values: &[Option<ValueId>]) -> Vec<ValueId> {
        [self.texture]
            .into_iter()
            .chain(
                values
                    .iter()
                    .flatten()
                    .map(|&value| builder.cast(value, Scalar::U32)),
            )
            .collect()
    }

    /// The texture and the place of one texel in it. The face of a cube is an argument of its own.
    fn with_position(&self, builder: &mut Builder<'_>) -> Vec<ValueId> {
        let (coords, face) = match self.coords.filter(|_| self.ty.dimension.is_cube()) {
            Some(all) => (
                Some(builder.swizzle(all, &[0, 1])),
                Some(builder.element(all, 2)),
            ),
            None => (self.coords, None),
        };
        self.with_unsigned(builder, &[coords, face, self.layer, self.level])
    }
}

/// The arguments by which a method finds the texel that the `core.texel_pointer` `op` points to.
pub(super) fn texel_arguments(builder: &mut Builder<'_>, op: OpId) -> Vec<ValueId> {
    Operands::of(builder, op).with_position(builder)
}

pub(super) fn texture(
    builder: &mut Builder<'_>,
    op: OpId,
    kind: TextureOp,
    helpers: &Helpers,
) -> Result<Vec<ValueId>, Diagnostic> {
    use TextureOp::*;
    let found = Operands::of(builder, op);
    let value = match kind {
        Dimensions => dimensions(builder, &found),
        NumLayers => builder.call(Function::GetArraySize, &[found.texture]),
        NumLevels => builder.call(Function::GetNumMipLevels, &[found.texture]),
        NumSamples => builder.call(Function::GetNumSamples, &[found.texture]),
        Load => {
            let arguments = found.with_position(builder);
            builder.call(Function::Read, &arguments)
        }
        Store => return store(builder, &found),
        Sample | SampleBias | SampleLevel | SampleGrad | SampleCompare | SampleCompareLevel
        | SampleCompareGrad => sample(builder, kind, found, helpers),
        Gather | GatherCompare => gather(builder, &found),
        QueryLod => query_lod(builder, &found),
        SampleBaseClampToEdge | InputAttachmentLoad | TexelPointer => Err(left_over(builder, kind)),
    };
    Ok(vec![value?])
}

fn dimensions(builder: &mut Builder<'_>, found: &Operands) -> Result<ValueId, Diagnostic> {
    let arguments = found.with_unsigned(builder, &[found.level]);
    let lanes = found.ty.dimension.size_lanes();
    let methods = [Function::GetWidth, Function::GetHeight, Function::GetDepth]
        .into_iter()
        .take(lanes as usize);
    let extents = methods
        .map(|method| builder.call(method, &arguments))
        .collect::<Result<Vec<_>, Diagnostic>>()?;
    Ok(if lanes == 1 {
        extents[0]
    } else {
        builder.construct(Scalar::U32.lanes(lanes).ty(builder.context()), &extents)
    })
}

/// Without a fence, even the same invocation need not read what it wrote.
fn store(builder: &mut Builder<'_>, found: &Operands) -> Result<Vec<ValueId>, Diagnostic> {
    let mut arguments = found.with_position(builder);
    arguments.splice(1..1, found.texel);
    builder.act(Function::Write, &arguments)?;
    if found.ty.access != AccessMode::ReadWrite {
        return Ok(Vec::new());
    }
    // `fence` changes the handle, and one in an argument buffer is `const`. It is called on a copy.
    let loaded = Load::defining(builder.value(found.texture));
    let is_element = loaded.is_some_and(|load| Access::defining(load.pointer()).is_some());
    let texture = if is_element {
        Let::build(builder, found.texture)
    } else {
        found.texture
    };
    builder.act(Function::Fence, &[texture])
}

/// The arguments that every sampling method starts with. A negative layer means the first.
fn sampling_arguments(
    builder: &mut Builder<'_>,
    found: &Operands,
) -> Result<Vec<ValueId>, Diagnostic> {
    let mut layer = found.layer;
    if let Some(signed) = layer.filter(|&layer| builder.shape(layer).scalar.is_signed()) {
        let raised = builder.call_with(Function::Max, signed, 0)?;
        layer = Some(builder.cast(raised, Scalar::U32));
    }
    Ok([
        Some(found.texture),
        found.sampler,
        found.coords,
        layer,
        found.reference,
    ]
    .into_iter()
    .flatten()
    .collect())
}

fn sample(
    builder: &mut Builder<'_>,
    kind: TextureOp,
    mut found: Operands,
    helpers: &Helpers,
) -> Result<ValueId, Diagnostic> {
    if let (Some(direction), Some(gradients)) = (found.coords, &mut found.gradients)
        && found.ty.dimension.is_cube()
    {
        for gradient in gradients {
            *gradient = helpers.call(builder, Helper::CubeGradient, &[direction, *gradient])?;
        }
    }
    if let Some((coords, offset)) = found.coords.zip(found.offset).filter(|_| found.is_line()) {
        let width = builder.call(Function::GetWidth, &[found.texture])?;
        let ratio = [offset, width].map(|texels| builder.cast(texels, Scalar::F32));
        let shift = builder.call(Function::Div, &ratio)?;
        found.coords = Some(builder.call(Function::Add, &[coords, shift])?);
        found.offset = None;
    }
    let mut arguments = sampling_arguments(builder, &found)?;
    let level = found
        .level
        .or_else(|| (kind == TextureOp::SampleCompareLevel).then(|| builder.constant(0.0_f32)));
    let gradient = match found.ty.dimension {
        TextureDimension::D3 => Function::Gradient3d,
        dimension if dimension.is_cube() => Function::GradientCube,
        _ => Function::Gradient2d,
    };
    let options = [
        (Function::Level, level.as_slice()),
        (Function::Bias, found.bias.as_slice()),
        (
            gradient,
            found.gradients.as_ref().map_or(&[], |both| both.as_slice()),
        ),
    ];
    if let Some((option, operands)) = options
        .into_iter()
        .find(|(_, operands)| !operands.is_empty())
    {
        arguments.push(builder.call(option, operands)?);
    }
    arguments.extend(found.offset);
    builder.call(
        if found.reference.is_some() {
            Function::SampleCompare
        } else {
            Function::Sample
        },
        &arguments,
    )
}

fn gather(builder: &mut Builder<'_>, found: &Operands) -> Result<ValueId, Diagnostic> {
    let mut arguments = sampling_arguments(builder, found)?;
    arguments.extend(found.offset);
    if let Some(component) = found.component {
        let channel = Constant::number(builder.value(component))
            .and_then(|number| usize::try_from(number.as_int()).ok());
        let name = channel.and_then(|channel| {
            [Name::X, Name::Y, Name::Z, Name::W]
                .into_iter()
                .nth(channel)
        });
        let name = name.ok_or_else(|| {
            Diagnostic::error(
                builder.location(),
                "Metal gathers only a constant component, from 0 to 3",
            )
        })?;
        if found.offset.is_none() && !found.ty.dimension.is_cube() {
            arguments.push(builder.splat_int(Scalar::I32.lanes(2), 0));
        }
        arguments.push(name.insert(builder));
    }
    builder.call(
        if found.reference.is_some() {
            Function::GatherCompare
        } else {
            Function::Gather
        },
        &arguments,
    )
}

fn query_lod(builder: &mut Builder<'_>, found: &Operands) -> Result<ValueId, Diagnostic> {
    let pair = Scalar::F32.lanes(2);
    let arguments = sampling_arguments(builder, found)?;
    if found.is_line() {
        return Ok(builder.splat_int(pair, 0));
    }
    let levels = [
        builder.call(Function::CalculateClampedLod, &arguments)?,
        builder.call(Function::CalculateUnclampedLod, &arguments)?,
    ];
    Ok(builder.construct(pair.ty(builder.context()), &levels))
}
