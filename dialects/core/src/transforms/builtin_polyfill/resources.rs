//! Polyfills of functions on textures and shared memory.

use super::Site;
use crate::Build;
use crate::builtins::{Atomic, Barrier, Binary, Builtin, TextureOp};
use crate::types::{CoreType, Pointer, Scalar, Texture, TextureKind};
use koine_ir::{Builder, ValueId};

/// An external texture has no levels to sample at, so that is left to the target.
pub(super) fn sample_clamp_to_edge(builder: &mut Builder<'_>, site: &Site<'_>) -> Option<ValueId> {
    let (Builtin::Texture(TextureOp::SampleBaseClampToEdge), &[texture, sampler, coords]) =
        (site.builtin, site.operands)
    else {
        return None;
    };
    if Texture::of(builder.context(), builder.type_of(texture))?.kind == TextureKind::External {
        return None;
    }
    let size = builder.builtin(TextureOp::Dimensions, &[texture]);
    let size = builder.convert(size, Scalar::F32);
    let [half, one] = [0.5, 1.0].map(|value| builder.splat_float(Scalar::F32.lanes(2), value));
    let low = builder.apply(Binary::Div, half, size);
    let high = builder.apply(Binary::Sub, one, low);
    let inside = builder.between(coords, low, high);
    let level = builder.constant(0.0_f32);
    Some(builder.builtin(TextureOp::SampleLevel, &[texture, sampler, inside, level]))
}

pub(super) fn workgroup_uniform_load(
    builder: &mut Builder<'_>,
    site: &Site<'_>,
) -> Option<ValueId> {
    let (Builtin::Barrier(Barrier::WorkgroupUniformLoad), &[pointer]) =
        (site.builtin, site.operands)
    else {
        return None;
    };
    let pointee = Pointer::of(builder.context(), builder.type_of(pointer))?.pointee;
    builder.builtin_op(Barrier::Workgroup, &[]);
    let value = match CoreType::of(builder.context(), pointee) {
        Some(CoreType::Atomic(_)) => builder.builtin(Atomic::Load, &[pointer]),
        _ => builder.load(pointer),
    };
    builder.builtin_op(Barrier::Workgroup, &[]);
    Some(value)
}
