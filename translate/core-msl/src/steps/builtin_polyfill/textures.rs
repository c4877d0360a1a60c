//! Texture functions become methods. Metal's 1D textures have one level and take no options.

use super::helpers::{Helper, Helpers};
use super::{Metal, left_over};
use koine_core::builtins::{TextureOp, TextureOperands};
use koine_core::ops::{Access, Constant, Let, Load};
use koine_core::types::{AccessMode, Scalar, Texture, TextureDimension};
use koine_core::{Build, Number};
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
        let mut operands = Self {
            ty: found.ty,
            texture: found.texture.id(),
            sampler: found.sampler.map(Value::id),
            coords: found.coords.map(Value::id),
            layer: found.layer.map(Value::id),
            level: found.level.or(found.sample).map(Value::id),
            bias: found.bias.map(Value::id),
            gradients: found.gradients.map(|(x, y)| [x.id(), y.id()]),
            reference: found.reference.map(Value::id),
            offset: found.offset.map(Value::id),
            component: found.component.map(Value::id),
            texel: found.texel.map(Value::id),
        };
        if operands.is_line() {
            operands.level = None;
            operands.bias = None;
            operands.gradients = None;
        }
        operands
    }

    fn is_line(&self) -> bool {
        self.ty.dimension.size_lanes() == 1
    }

    /// The texture and these, which are made unsigned.
    fn with_unsigned(&self, builder: &mut Builder<'_>, values: &[Option<ValueId>]) -> Vec<ValueId> {
        let mut arguments = vec![self.texture];
        for &value in values.iter().flatten() {
            arguments.push(builder.cast(value, Scalar::U32));
        }
        arguments
    }

    /// The texture and the place of one texel in it. The face of a cube is an argument of its own.
    fn with_position(&self, builder: &mut Builder<'_>) -> Vec<ValueId> {
        let mut coords = self.coords;
        let mut face = None;
        if let Some(all) = self.coords
            && self.ty.dimension.is_cube()
        {
            coords = Some(builder.swizzle(all, &[0, 1]));
            face = Some(builder.element(all, 2));
        }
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
    let found = Operands::of(builder, op);
    let value = match kind {
        TextureOp::Dimensions => dimensions(builder, &found),
        TextureOp::NumLayers => builder.call(Function::GetArraySize, &[found.texture]),
        TextureOp::NumLevels => builder.call(Function::GetNumMipLevels, &[found.texture]),
        TextureOp::NumSamples => builder.call(Function::GetNumSamples, &[found.texture]),
        TextureOp::Load => {
            let arguments = found.with_position(builder);
            builder.call(Function::Read, &arguments)
        }
        TextureOp::Store => return store(builder, &found),
        TextureOp::Sample
        | TextureOp::SampleBias
        | TextureOp::SampleLevel
        | TextureOp::SampleGrad
        | TextureOp::SampleCompare
        | TextureOp::SampleCompareLevel
        | TextureOp::SampleCompareGrad => sample(builder, kind, found, helpers),
        TextureOp::Gather | TextureOp::GatherCompare => gather(builder, &found),
        TextureOp::QueryLod => query_lod(builder, &found),
        TextureOp::SampleBaseClampToEdge
        | TextureOp::InputAttachmentLoad
        | TextureOp::TexelPointer => Err(left_over(builder, kind)),
    };
    Ok(vec![value?])
}

fn dimensions(builder: &mut Builder<'_>, found: &Operands) -> Result<ValueId, Diagnostic> {
    let arguments = found.with_unsigned(builder, &[found.level]);
    let lanes = found.ty.dimension.size_lanes();
    let methods = [Function::GetWidth, Function::GetHeight, Function::GetDepth];
    let mut extents = Vec::new();
    for &method in &methods[..lanes as usize] {
        extents.push(builder.call(method, &arguments)?);
    }
    if let [width] = extents[..] {
        return Ok(width);
    }
    let ty = Scalar::U32.lanes(lanes).ty(builder.context());
    Ok(builder.construct(ty, &extents))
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
    if let Some(signed) = layer
        && builder.shape(signed).scalar.is_signed()
    {
        let raised = builder.call_with(Function::Max, signed, 0)?;
        layer = Some(builder.cast(raised, Scalar::U32));
    }
    let mut arguments = vec![found.texture];
    let rest = [found.sampler, found.coords, layer, found.reference];
    arguments.extend(rest.into_iter().flatten());
    Ok(arguments)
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
    if found.is_line()
        && let Some(coords) = found.coords
        && let Some(offset) = found.offset
    {
        let width = builder.call(Function::GetWidth, &[found.texture])?;
        let ratio = [offset, width].map(|texels| builder.cast(texels, Scalar::F32));
        let shift = builder.call(Function::Div, &ratio)?;
        found.coords = Some(builder.call(Function::Add, &[coords, shift])?);
        found.offset = None;
    }
    let mut arguments = sampling_arguments(builder, &found)?;
    if kind == TextureOp::SampleCompareLevel && found.level.is_none() {
        found.level = Some(builder.constant(0.0_f32));
    }
    if let Some(level) = found.level {
        arguments.push(builder.call(Function::Level, &[level])?);
    } else if let Some(bias) = found.bias {
        arguments.push(builder.call(Function::Bias, &[bias])?);
    } else if let Some(gradients) = found.gradients {
        let option = match found.ty.dimension {
            TextureDimension::D3 => Function::Gradient3d,
            TextureDimension::Cube | TextureDimension::CubeArray => Function::GradientCube,
            _ => Function::Gradient2d,
        };
        arguments.push(builder.call(option, &gradients)?);
    }
    arguments.extend(found.offset);
    let method = match found.reference {
        Some(_) => Function::SampleCompare,
        None => Function::Sample,
    };
    builder.call(method, &arguments)
}

fn gather(builder: &mut Builder<'_>, found: &Operands) -> Result<ValueId, Diagnostic> {
    let mut arguments = sampling_arguments(builder, found)?;
    arguments.extend(found.offset);
    if let Some(component) = found.component {
        let name = match Constant::number(builder.value(component)).map(Number::as_int) {
            Some(0) => Name::X,
            Some(1) => Name::Y,
            Some(2) => Name::Z,
            Some(3) => Name::W,
            _ => {
                let rule = "Metal gathers only a constant component, from 0 to 3";
                return Err(Diagnostic::error(builder.location(), rule));
            }
        };
        if found.offset.is_none() && !found.ty.dimension.is_cube() {
            arguments.push(builder.splat_int(Scalar::I32.lanes(2), 0));
        }
        arguments.push(name.insert(builder));
    }
    let method = match found.reference {
        Some(_) => Function::GatherCompare,
        None => Function::Gather,
    };
    builder.call(method, &arguments)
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
