//! An index must be in bounds. For shaders that cannot be trusted with that, this clamps every one.

use super::support::{check_input, rewrite_ops};
use crate::Build;
use crate::attributes::Capabilities;
use crate::builtins::{Binary, Math, Resource, TextureOp, TextureOperands};
use crate::ops::{Constant, CoreOp, Override, OverrideValue, PointerAt};
use crate::types::{CoreType, Length, Pointer, Scalar, Struct, element, element_count};
use koine_ir::transform::{Pass, PassOptions, Rewriter};
use koine_ir::{Attr, Builder, Diagnostic, Module, OpId, Type, ValueId};

/// `--robustness`
pub static ROBUSTNESS: Pass = Pass::new(
    "robustness",
    "Clamps indices, byte offsets and texel positions to what they index.",
    run,
);

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    if let Some(cast) = check_input(module, Capabilities::NONE)?
        .find_ops(|op| op.is(PointerAt::DEF))
        .first()
    {
        return Err(vec![cast.error(
            "cannot be made robust, since nothing says where the memory at an address ends",
        )]);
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
        Some(CoreOp::Builtin(_)) => {
            clamp_texel(rewriter, op);
        }
        _ => {}
    })
}

/// The type of `base`, or what it points to.
fn indexed(builder: &Builder<'_>, base: ValueId) -> Type {
    let ty = builder.type_of(base);
    Pointer::of(builder.context(), ty).map_or(ty, |pointer| pointer.pointee)
}

/// Clamps the `count` indices that follow the first operand of `op`.
fn clamp_indices(rewriter: &mut Rewriter<'_>, op: OpId, count: usize) {
    let context = rewriter.context();
    let mut operands = rewriter.operands(op);
    let mut ty = indexed(rewriter, operands[0]);
    for position in 1..=count {
        let known = Constant::number(rewriter.value(operands[position]))
            .and_then(|index| u32::try_from(index.as_int()).ok());
        let is_inside = known
            .zip(element_count(context, ty))
            .is_some_and(|(index, count)| index < count);
        if !is_inside && let Some(last) = last_index(rewriter, ty, &operands[..position]) {
            operands[position] = at_most(rewriter, operands[position], last);
        }
        let member = Struct::of(context, ty).and(known).unwrap_or(0);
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
    let [buffer, offset] = [0, 1].map(|index| rewriter.op(op).operand(index).id());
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
fn clamp_texel(rewriter: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    let found = TextureOperands::of(rewriter.op(op))
        .filter(|found| found.sampler.is_none() && !found.ty.kind.is_attachment())?;
    let texture = found.texture.id();
    let is_cube = found.ty.dimension.is_cube();
    let [coords, layer, level, sample, texel] = [
        found.coords,
        found.layer,
        found.level,
        found.sample,
        found.texel,
    ]
    .map(|part| part.map(|part| part.id()));
    let mut below = |index: Option<ValueId>, query: TextureOp, level: Option<ValueId>| {
        let index = index?;
        let mut count =
            rewriter.builtin(query, &Vec::from_iter([texture].into_iter().chain(level)));
        if is_cube && query == TextureOp::Dimensions {
            let faces = rewriter.constant(6_u32);
            let ty = Scalar::U32.lanes(3).ty(rewriter.context());
            count = rewriter.construct(ty, &[count, faces]);
        }
        let last = rewriter.apply_int(Binary::Sub, count, 1);
        Some(at_most(rewriter, index, last))
    };
    let level = below(level, TextureOp::NumLevels, None);
    let coords = below(coords, TextureOp::Dimensions, level);
    let layer = below(layer, TextureOp::NumLayers, None);
    let sample = below(sample, TextureOp::NumSamples, None);
    rewriter.set_operands(
        op,
        &Vec::from_iter(
            [Some(texture), coords, layer, level, sample, texel]
                .into_iter()
                .flatten(),
        ),
    );
    Some(())
}
