//! The words that Metal's overloads need beside [core's](koine_core::overloads::patterns).

use crate::types::{AddressSpace, Interpolant, TagKind};
use koine_core::overloads::patterns::{I32S, S, T};
use koine_core::overloads::{Pattern, Scalars, TextureRole};
use koine_core::types::{
    AccessMode, CoreType, Pointer, Scalar, Texture, TextureDimension, TextureKind,
};
use koine_ir::{Context, Type};

pub(super) const SHORT_NUMBER: Scalars = |scalar| !scalar.is_bool() && scalar.width() <= 32;
pub(super) const SHORT_INTEGER: Scalars = |scalar| scalar.is_integer() && scalar.width() <= 32;
pub(super) const ONLY_U64: Scalars = |scalar| scalar == Scalar::U64;

pub(super) const T_REFERENCE: Pattern = Pattern::Around(thread_pointee, &T);
pub(super) const I32S_REFERENCE: Pattern = Pattern::Around(thread_pointee, &I32S);
pub(super) const EXPECTED: Pattern = Pattern::Around(thread_pointee, &S);
pub(super) const EXPECTED_QUAD: Pattern = Pattern::Around(thread_pointee, &QUAD);
pub(super) const ATOMIC: Pattern = Pattern::Around(written_atomic, &S);
pub(super) const READ_ATOMIC: Pattern = Pattern::Around(atomic, &S);
pub(super) const INTERPOLANT: Pattern = Pattern::Holder(interpolated);
pub(super) const ITS_VALUE: Pattern = Pattern::Held;

pub(super) const ORDER: Pattern = Pattern::Only(|context| TagKind::MemoryOrder.ty(context));
pub(super) const FLAGS: Pattern = Pattern::Only(|context| TagKind::MemFlags.ty(context));
pub(super) const SCOPE: Pattern = Pattern::Only(|context| TagKind::ThreadScope.ty(context));
pub(super) const VOTE: Pattern = Pattern::Only(|context| TagKind::SimdVote.ty(context));
pub(super) const COMPONENT: Pattern = Pattern::Only(|context| TagKind::Component.ty(context));
pub(super) const BIAS: Pattern = Pattern::Only(|context| TagKind::Bias.ty(context));
pub(super) const LEVEL: Pattern = Pattern::Only(|context| TagKind::Level.ty(context));
pub(super) const GRADIENT_2D: Pattern = Pattern::Only(|context| TagKind::Gradient2d.ty(context));
pub(super) const GRADIENT_3D: Pattern = Pattern::Only(|context| TagKind::Gradient3d.ty(context));
pub(super) const GRADIENT_CUBE: Pattern =
    Pattern::Only(|context| TagKind::GradientCube.ty(context));

pub(super) const TEXTURE: Pattern = Pattern::Texture(|_| true);
pub(super) const PLANE: Pattern = Pattern::Texture(|texture| texture.dimension.size_lanes() > 1);
pub(super) const VOLUME: Pattern = Pattern::Texture(|texture| texture.dimension.size_lanes() > 2);
pub(super) const ARRAYED: Pattern = Pattern::Texture(|texture| texture.dimension.is_arrayed());
pub(super) const MULTISAMPLED: Pattern = Pattern::Texture(|texture| texture.kind.is_multisampled());
pub(super) const SAMPLED: Pattern = Pattern::Texture(can_sample);
pub(super) const MIPPED: Pattern =
    Pattern::Texture(|texture| can_sample(texture) && has_levels(texture));
pub(super) const DEPTH: Pattern = Pattern::Texture(|texture| texture.kind == TextureKind::Depth);
pub(super) const MIPPED_DEPTH: Pattern =
    Pattern::Texture(|texture| texture.kind == TextureKind::Depth && has_levels(texture));
pub(super) const GATHERED: Pattern = Pattern::Texture(can_gather);
pub(super) const GATHERED_COLOR: Pattern =
    Pattern::Texture(|texture| can_gather(texture) && !texture.kind.is_depth());
pub(super) const READABLE: Pattern = Pattern::Texture(|texture| texture.access.can_read());
pub(super) const WRITABLE: Pattern = Pattern::Texture(|texture| texture.access.can_write());
pub(super) const READ_WRITE: Pattern =
    Pattern::Texture(|texture| texture.access == AccessMode::ReadWrite);
pub(super) const WORDS: Pattern = Pattern::Texture(has_atomics);

pub(super) const SAMPLER: Pattern = Pattern::Role(TextureRole::ComparisonSampler);
pub(super) const COORDS: Pattern = Pattern::Role(TextureRole::Coords);
pub(super) const TEXEL: Pattern = Pattern::Role(TextureRole::Texel);
pub(super) const QUAD: Pattern = Pattern::Role(TextureRole::Quad);
pub(super) const POSITION: Pattern = Pattern::ForTexture(position);
pub(super) const FACE: Pattern =
    Pattern::ForTexture(|_, texture| index_if(texture.dimension.is_cube()));
pub(super) const LAYER: Pattern =
    Pattern::ForTexture(|_, texture| index_if(texture.dimension.is_arrayed()));
pub(super) const SAMPLE: Pattern =
    Pattern::ForTexture(|_, texture| index_if(texture.kind.is_multisampled()));
pub(super) const LOD: Pattern = Pattern::Optional(&Pattern::ForTexture(|_, texture| {
    index_if(has_levels(texture))
}));
pub(super) const GRADIENT: Pattern = Pattern::ForTexture(gradient);
pub(super) const GIVEN_OFFSET: Pattern = Pattern::ForTexture(offset);
pub(super) const OFFSET: Pattern = Pattern::Optional(&GIVEN_OFFSET);

fn thread_pointee(context: &Context, ty: Type) -> Option<Type> {
    let pointer = Pointer::of(context, ty)?;
    if AddressSpace::of(pointer.space)? != AddressSpace::Thread || !pointer.access.can_write() {
        return None;
    }
    Some(pointer.pointee)
}

/// The number in the atomic that `ty` points to, if Metal has such an atomic in that address space.
fn atomic(context: &Context, ty: Type) -> Option<Type> {
    let pointer = Pointer::of(context, ty)?;
    let CoreType::Atomic(scalar) = CoreType::of(context, pointer.pointee)? else {
        return None;
    };
    match (AddressSpace::of(pointer.space)?, scalar) {
        (AddressSpace::Device, _) | (AddressSpace::Threadgroup, Scalar::I32 | Scalar::U32) => {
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

fn interpolated(context: &Context, ty: Type) -> Option<Type> {
    Some(Interpolant::of(context, ty)?.value)
}

fn can_sample(texture: Texture) -> bool {
    texture.kind != TextureKind::Storage
        && !texture.kind.is_multisampled()
        && texture.dimension != TextureDimension::Buffer
}

fn has_levels(texture: Texture) -> bool {
    texture.dimension.size_lanes() > 1 && !texture.kind.is_multisampled()
}

fn can_gather(texture: Texture) -> bool {
    can_sample(texture) && texture.dimension.size_lanes() == 2
}

fn has_atomics(texture: Texture) -> bool {
    texture.access == AccessMode::ReadWrite
        && texture.scalar.is_integer()
        && !texture.dimension.is_cube()
}

fn index_if(is_there: bool) -> Option<Type> {
    if is_there { Some(Type::UI32) } else { None }
}

/// In a cube it is the position within one face.
fn position(context: &Context, texture: Texture) -> Option<Type> {
    Some(
        Scalar::U32
            .lanes(texture.dimension.size_lanes())
            .ty(context),
    )
}

fn gradient(context: &Context, texture: Texture) -> Option<Type> {
    let kind = match texture.dimension {
        TextureDimension::D3 => TagKind::Gradient3d,
        TextureDimension::Cube | TextureDimension::CubeArray => TagKind::GradientCube,
        _ => TagKind::Gradient2d,
    };
    Some(kind.ty(context))
}

/// Cubes and 1D textures take none.
fn offset(context: &Context, texture: Texture) -> Option<Type> {
    let lanes = texture.dimension.size_lanes();
    if texture.dimension.is_cube() || lanes == 1 {
        return None;
    }
    Some(Scalar::I32.lanes(lanes).ty(context))
}
