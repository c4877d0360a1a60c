//! The words in which the overloads on memory and textures are written.

use crate::overloads::patterns::{S, T};
use crate::overloads::{Pattern, TextureRole};
use crate::types::{
    AccessMode, AddressSpace, Array, CoreType, Length, Pointer, Scalar, TexelFormat, Texture,
    TextureDimension, TextureKind,
};
use koine_ir::{Context, Type};

pub(super) const ATOMIC: Pattern = Pattern::Around(written_atomic, &S);
pub(super) const READ_ATOMIC: Pattern = Pattern::Around(atomic, &S);
pub(super) const INPUT: Pattern = Pattern::Around(input, &T);
pub(super) const RUNTIME_ARRAY: Pattern = Pattern::Holder(runtime_element);
pub(super) const WORKGROUP_POINTER: Pattern = Pattern::Holder(workgroup_value);
pub(super) const POINTEE: Pattern = Pattern::Held;
pub(super) const COMBINED: Pattern = Pattern::Holder(combined_texture);
pub(super) const ITS_TEXTURE: Pattern = Pattern::Held;
pub(super) const TEXEL_POINTER: Pattern = Pattern::ForTexture(texel_pointer);

pub(super) const TEXTURE: Pattern = Pattern::Texture(|texture| !texture.kind.is_attachment());
pub(super) const ARRAYED: Pattern = Pattern::Texture(|texture| texture.dimension.is_arrayed());
pub(super) const MIPPED: Pattern = Pattern::Texture(is_mipped);
pub(super) const FILTERED: Pattern =
    Pattern::Texture(|texture| is_mipped(texture) && texture.scalar.is_float());
pub(super) const DEPTH: Pattern = Pattern::Texture(|texture| texture.kind == TextureKind::Depth);
pub(super) const MULTISAMPLED: Pattern =
    Pattern::Texture(|texture| texture.kind.is_multisampled() && !texture.kind.is_attachment());
pub(super) const MIPPED_GRID: Pattern =
    Pattern::Texture(|texture| is_mipped(texture) && !texture.dimension.is_cube());
pub(super) const READABLE: Pattern = Pattern::Texture(|texture| match texture.kind {
    TextureKind::Storage => texture.access.can_read(),
    kind => kind == TextureKind::External || texture.dimension == TextureDimension::Buffer,
});
pub(super) const WRITABLE: Pattern = Pattern::Texture(|texture| texture.access.can_write());
pub(super) const GATHERED: Pattern =
    Pattern::Texture(|texture| texture.kind == TextureKind::Sampled && has_quads(texture));
pub(super) const GATHERED_DEPTH: Pattern =
    Pattern::Texture(|texture| texture.kind == TextureKind::Depth && has_quads(texture));
pub(super) const VIDEO_FRAME: Pattern = Pattern::Texture(|texture| {
    matches!(texture.kind, TextureKind::Sampled | TextureKind::External)
        && (texture.dimension, texture.scalar) == (TextureDimension::D2, Scalar::F32)
});
pub(super) const ATTACHMENT: Pattern =
    Pattern::Texture(|texture| texture.kind == TextureKind::InputAttachment);
pub(super) const MULTISAMPLED_ATTACHMENT: Pattern =
    Pattern::Texture(|texture| texture.kind == TextureKind::MultisampledInputAttachment);
pub(super) const WORDS: Pattern = Pattern::Texture(|texture| {
    use TexelFormat::{R32Float, R32Sint, R32Uint};
    texture.access == AccessMode::ReadWrite
        && matches!(texture.format, Some(R32Uint | R32Sint | R32Float))
});

pub(super) const SAMPLER: Pattern = Pattern::Role(TextureRole::Sampler);
pub(super) const COMPARISON_SAMPLER: Pattern = Pattern::Role(TextureRole::ComparisonSampler);
pub(super) const COORDS: Pattern = Pattern::Role(TextureRole::Coords);
pub(super) const POSITION: Pattern = Pattern::Role(TextureRole::Position);
pub(super) const LAYER: Pattern = Pattern::Role(TextureRole::Layer);
pub(super) const LOD: Pattern = Pattern::Role(TextureRole::Lod);
pub(super) const LEVEL: Pattern = Pattern::Role(TextureRole::Level);
pub(super) const SAMPLE: Pattern = Pattern::Role(TextureRole::Sample);
pub(super) const BIAS: Pattern = Pattern::Role(TextureRole::Bias);
pub(super) const DDX: Pattern = Pattern::Role(TextureRole::Ddx);
pub(super) const DDY: Pattern = Pattern::Role(TextureRole::Ddy);
pub(super) const REFERENCE: Pattern = Pattern::Role(TextureRole::Reference);
pub(super) const OFFSET: Pattern = Pattern::Optional(&Pattern::Role(TextureRole::Offset));
pub(super) const COMPONENT: Pattern = Pattern::Role(TextureRole::Component);
pub(super) const TEXEL: Pattern = Pattern::Role(TextureRole::Texel);
pub(super) const QUAD: Pattern = Pattern::Role(TextureRole::Quad);
pub(super) const SIZE: Pattern = Pattern::Role(TextureRole::Size);

/// The number behind a pointer to an atomic or plain one that invocations share.
fn atomic(context: &Context, ty: Type) -> Option<Type> {
    let pointer = Pointer::of(context, ty)?;
    if !pointer.space.is_shared_for_writing() && pointer.space != AddressSpace::Texel {
        return None;
    }
    match CoreType::of(context, pointer.pointee)? {
        CoreType::Atomic(scalar) | CoreType::Scalar(scalar) if scalar.width() >= 32 => {
            Some(scalar.ty(context))
        }
        _ => None,
    }
}

fn written_atomic(context: &Context, ty: Type) -> Option<Type> {
    if !Pointer::of(context, ty)?.access.can_write() {
        return None;
    }
    atomic(context, ty)
}

fn pointee_in(context: &Context, ty: Type, space: AddressSpace) -> Option<Type> {
    let pointer = Pointer::of(context, ty)?;
    if pointer.space != space {
        return None;
    }
    Some(pointer.pointee)
}

fn input(context: &Context, ty: Type) -> Option<Type> {
    pointee_in(context, ty, AddressSpace::In)
}

fn runtime_element(context: &Context, ty: Type) -> Option<Type> {
    let array = Array::of(context, pointee_in(context, ty, AddressSpace::Storage)?)?;
    if array.length != Length::Runtime {
        return None;
    }
    Some(array.element)
}

/// What a load through a pointer to workgroup memory gives.
fn workgroup_value(context: &Context, ty: Type) -> Option<Type> {
    let pointee = pointee_in(context, ty, AddressSpace::Workgroup)?;
    match CoreType::of(context, pointee) {
        Some(CoreType::Atomic(scalar)) => Some(scalar.ty(context)),
        _ => Some(pointee),
    }
}

fn combined_texture(context: &Context, ty: Type) -> Option<Type> {
    match CoreType::of(context, ty)? {
        CoreType::Combined(texture) => Some(texture.ty(context)),
        _ => None,
    }
}

fn texel_pointer(context: &Context, texture: Texture) -> Option<Type> {
    Some(Pointer::new(AddressSpace::Texel, texture.scalar.ty(context)).ty(context))
}

fn is_mipped(texture: Texture) -> bool {
    matches!(texture.kind, TextureKind::Sampled | TextureKind::Depth)
        && texture.dimension != TextureDimension::Buffer
}

fn has_quads(texture: Texture) -> bool {
    texture.dimension.size_lanes() == 2
}
