//! An index must be in bounds. For shaders that cannot be trusted with that, this clamps every one.

use super::support::{check_input, rewrite_ops};
use crate::Build;
use crate::attributes::Capabilities;
use crate::builtins::{Binary, Math, Resource, TextureOp, TextureOperands};
use crate::ops::{Constant, CoreOp, Override, OverrideValue, PointerAt};
use crate::types::{CoreType, Length, Scalar, Struct, element, element_count, pointee};
use koine_ir::transform::{Pass, PassOptions, Rewriter};
use koine_ir::{Attr, Builder, Diagnostic, Module, OpId, Type, Value, ValueId};

/// `--robustness`
pub static ROBUSTNESS: Pass = Pass::new(
    "robustness",
    "Clamps indices, byte offsets and texel positions to what they index.",
    run,
);

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let found = check_input(module, Capabilities::NONE)?;
    if let Some(cast) = found.find_ops_of(|def| def == PointerAt::DEF).first() {
        let why = "cannot be made robust, since nothing says where the memory at an address ends";
        return Err(cast.error(why).into());
    }
    rewrite_ops(module, |rewriter, op| match CoreOp::of(rewriter.op(op)) {
        Some(CoreOp::Access(access)) => {
            let count = access.indices().len();
            clamp_indices(rewriter, op, count);
        }
        Some(CoreOp::LoadElement(_) | CoreOp::StoreElement(_)) => clamp_indices(rewriter, op, 1),
        Some(CoreOp::LoadBytes(load)) => {
            let value = load.value().id();
            clamp_offset(rewriter, op, value);
        }
        Some(CoreOp::StoreBytes(store)) => {
            let value = store.value().id();
            clamp_offset(rewriter, op, value);
        }
        Some(CoreOp::Builtin(_)) => clamp_texel(rewriter, op),
        _ => {}
    })
}

/// The type of `base`, or what it points to.
fn indexed(builder: &Builder<'_>, base: ValueId) -> Type {
    let ty = builder.type_of(base);
    pointee(builder.context(), ty).unwrap_or(ty)
}

/// Clamps the `count` indices that follow the first operand of `op`.
fn clamp_indices(rewriter: &mut Rewriter<'_>, op: OpId, count: usize) {
    let context = rewriter.context();
    let mut operands = rewriter.operands(op);
    let mut ty = indexed(rewriter, operands[0]);
    for position in 1..=count {
        let known = Constant::number(rewriter.value(operands[position]))
            .and_then(|index| u32::try_from(index.as_int()).ok());
        let is_inside = match (known, element_count(context, ty)) {
            (Some(index), Some(count)) => index < count,
            _ => false,
        };
        if !is_inside && let Some(last) = last_index(rewriter, ty, &operands[..position]) {
            operands[position] = at_most(rewriter, operands[position], last);
        }
        let member = match known {
            Some(member) if Struct::of(context, ty).is_some() => member,
            _ => 0,
        };
        ty = element(context, ty, member)
            .expect("the access verifies")
            .ty;
    }
    rewriter.set_operands(op, &operands);
}

/// The last index of `ty`, to which `path`, a base and its indices, leads. Only the host knows that of an
/// array of resources with no length.
fn last_index(rewriter: &mut Rewriter<'_>, ty: Type, path: &[ValueId]) -> Option<ValueId> {
    let context = rewriter.context();
    let length = match CoreType::of(context, ty) {
        Some(CoreType::Array(array)) => array.length,
        Some(CoreType::BindingArray(array)) if array.length != Length::Runtime => array.length,
        _ => Length::Fixed(element_count(context, ty)?),
    };
    let count = match length {
        Length::Fixed(count) => return Some(rewriter.constant(count - 1)),
        Length::Runtime => {
            let array = rewriter.access(path[0], &path[1..]);
            rewriter.builtin(Resource::ArrayLength, &[array])
        }
        Length::Override(name) => {
            let source = rewriter
                .scope()
                .resolve(rewriter.owner()?, Attr::symbol(context, name))
                .ok()?;
            let count = OverrideValue::build(rewriter, Override::of(source)?.value_type(), name);
            rewriter.convert(count, Scalar::U32)
        }
    };
    Some(less(rewriter, count, 1))
}

/// `count - amount`, but not below 0.
fn less(builder: &mut Builder<'_>, count: ValueId, amount: i128) -> ValueId {
    let raised = builder.apply_int(Math::Max, count, amount);
    builder.apply_int(Binary::Sub, raised, amount)
}

/// The lesser of `index` and the `ui32` `last`. A negative index counts as a great one.
fn at_most(builder: &mut Builder<'_>, index: ValueId, last: ValueId) -> ValueId {
    let scalar = if builder.shape(index).scalar.width() == 64 {
        Scalar::U64
    } else {
        Scalar::U32
    };
    let [index, last] = [index, last].map(|value| builder.convert(value, scalar));
    builder.apply(Math::Min, index, last)
}

fn clamp_offset(rewriter: &mut Rewriter<'_>, op: OpId, value: ValueId) {
    let buffer = rewriter.op(op).operand(0).id();
    let offset = rewriter.op(op).operand(1).id();
    let words = rewriter.shape(value).width().div_ceil(32);
    let ty = indexed(rewriter, buffer);
    let Some(last) = last_index(rewriter, ty, &[buffer]) else {
        return;
    };
    let last = if words == 1 {
        last
    } else {
        less(rewriter, last, (words - 1).into())
    };
    let first_byte = rewriter.apply_int(Binary::Shl, last, 2);
    let last_byte = rewriter.apply_int(Binary::Or, first_byte, 3);
    let clamped = at_most(rewriter, offset, last_byte);
    rewriter.set_operand(op, 1, clamped);
}

/// Sampling clamps by itself. The ops that name a texel or a level by integers do not.
fn clamp_texel(rewriter: &mut Rewriter<'_>, op: OpId) {
    let Some(found) = TextureOperands::of(rewriter.op(op)) else {
        return;
    };
    if found.sampler.is_some() || found.ty.kind.is_attachment() {
        return;
    }
    let is_cube = found.ty.dimension.is_cube();
    let texture = found.texture.id();
    let texel = found.texel.map(Value::id);
    let mut coords = found.coords.map(Value::id);
    let mut layer = found.layer.map(Value::id);
    let mut level = found.level.map(Value::id);
    let mut sample = found.sample.map(Value::id);
    // The size depends on the level, so that is clamped first.
    if let Some(level) = &mut level {
        let count = rewriter.builtin(TextureOp::NumLevels, &[texture]);
        *level = below(rewriter, *level, count);
    }
    if let Some(coords) = &mut coords {
        let size = texture_size(rewriter, texture, level, is_cube);
        *coords = below(rewriter, *coords, size);
    }
    if let Some(layer) = &mut layer {
        let count = rewriter.builtin(TextureOp::NumLayers, &[texture]);
        *layer = below(rewriter, *layer, count);
    }
    if let Some(sample) = &mut sample {
        let count = rewriter.builtin(TextureOp::NumSamples, &[texture]);
        *sample = below(rewriter, *sample, count);
    }
    let mut operands = vec![texture];
    operands.extend([coords, layer, level, sample, texel].into_iter().flatten());
    rewriter.set_operands(op, &operands);
}

/// The bound of each coordinate. The third of a cube is its face.
fn texture_size(
    builder: &mut Builder<'_>,
    texture: ValueId,
    level: Option<ValueId>,
    is_cube: bool,
) -> ValueId {
    let mut operands = vec![texture];
    operands.extend(level);
    let size = builder.builtin(TextureOp::Dimensions, &operands);
    if !is_cube {
        return size;
    }
    let faces = builder.constant(6_u32);
    let ty = Scalar::U32.lanes(3).ty(builder.context());
    builder.construct(ty, &[size, faces])
}

/// `index`, but less than `count`, which is at least 1.
fn below(builder: &mut Builder<'_>, index: ValueId, count: ValueId) -> ValueId {
    let last = builder.apply_int(Binary::Sub, count, 1);
    at_most(builder, index, last)
}
