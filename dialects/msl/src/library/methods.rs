//! The signatures of methods, which follow from the texture or the interpolant in the first operand.

use super::signature::{Resolved, thread_pointee};
use crate::types::{Interpolant, TagKind};
use koine_core::types::{AccessMode, CoreType, Scalar, Texture, TextureDimension, TextureKind};
use koine_ir::{Context, Type};

/// The operands of one call that are still to be matched.
struct Call<'a> {
    context: &'a Context,
    texture: Texture,
    rest: &'a [Type],
}

impl<'a> Call<'a> {
    fn on(
        context: &'a Context,
        types: &'a [Type],
        has_method: impl Fn(Texture) -> bool,
    ) -> Option<Self> {
        let (&first, rest) = types.split_first()?;
        Some(Self {
            context,
            texture: Texture::of(context, first).filter(|&texture| has_method(texture))?,
            rest,
        })
    }

    fn take(&mut self, ty: Type) -> Option<()> {
        self.rest = self.rest.strip_prefix(&[ty])?;
        Some(())
    }

    fn sampler(&mut self) -> Option<()> {
        let first = *self.rest.first()?;
        matches!(CoreType::of(self.context, first)?, CoreType::Sampler(_))
            .then(|| self.take(first))?
    }

    fn coordinates(&mut self, scalar: Scalar) -> Option<()> {
        self.take(
            scalar
                .lanes(self.texture.dimension.coordinate_lanes())
                .ty(self.context),
        )
    }

    fn place(&mut self, scalar: Scalar) -> Option<()> {
        if scalar.is_integer() && self.texture.dimension.is_cube() {
            self.take(scalar.lanes(2).ty(self.context))?;
            self.take(Type::UI32)?;
        } else {
            self.coordinates(scalar)?;
        }
        if self.texture.dimension.is_arrayed() {
            self.take(Type::UI32)
        } else {
            Some(())
        }
    }

    /// Takes a bias, a level or gradients and then an offset, where they are given.
    fn options(&mut self) {
        let gradient = match self.texture.dimension {
            TextureDimension::D2 | TextureDimension::D2Array => TagKind::Gradient2d,
            TextureDimension::D3 => TagKind::Gradient3d,
            TextureDimension::Cube | TextureDimension::CubeArray => TagKind::GradientCube,
            _ => return,
        };
        [TagKind::Bias, TagKind::Level, gradient]
            .into_iter()
            .find_map(|kind| self.take(kind.ty(self.context)));
        self.offset();
    }

    /// Whether the place of the offset has been passed. A cube has none.
    fn offset(&mut self) -> bool {
        self.texture.dimension.is_cube() || self.coordinates(Scalar::I32).is_some()
    }

    fn texel(&self) -> Type {
        if self.texture.kind.is_depth() {
            Type::F32
        } else {
            self.quad()
        }
    }

    fn quad(&self) -> Type {
        self.texture.scalar.lanes(4).ty(self.context)
    }

    fn gives(&self, result: impl Into<Option<Type>>) -> Resolved {
        self.rest.is_empty().then_some(result.into())
    }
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

fn sampling<'a>(
    context: &'a Context,
    types: &'a [Type],
    has_method: impl Fn(Texture) -> bool,
) -> Option<Call<'a>> {
    let mut call = Call::on(context, types, has_method)?;
    call.sampler()?;
    call.place(Scalar::F32).map(|()| call)
}

pub(super) fn sample(context: &Context, types: &[Type]) -> Resolved {
    let mut call = sampling(context, types, can_sample)?;
    call.options();
    call.gives(call.texel())
}

pub(super) fn sample_compare(context: &Context, types: &[Type]) -> Resolved {
    let mut call = sampling(context, types, |texture| texture.kind == TextureKind::Depth)?;
    call.take(Type::F32)?;
    call.options();
    call.gives(Type::F32)
}

pub(super) fn gather(context: &Context, types: &[Type]) -> Resolved {
    let mut call = sampling(context, types, can_gather)?;
    if call.offset() && !call.texture.kind.is_depth() {
        call.take(TagKind::Component.ty(context));
    }
    call.gives(call.quad())
}

pub(super) fn gather_compare(context: &Context, types: &[Type]) -> Resolved {
    let mut call = sampling(context, types, |texture| texture.kind == TextureKind::Depth)?;
    call.take(Type::F32)?;
    call.offset();
    call.gives(call.quad())
}

pub(super) fn lod(context: &Context, types: &[Type]) -> Resolved {
    let mut call = Call::on(context, types, |texture| {
        can_sample(texture) && has_levels(texture)
    })?;
    call.sampler()?;
    call.coordinates(Scalar::F32)?;
    call.gives(Type::F32)
}

pub(super) fn read(context: &Context, types: &[Type]) -> Resolved {
    let mut call = Call::on(context, types, |texture| texture.access.can_read())?;
    call.place(Scalar::U32)?;
    if call.texture.kind.is_multisampled() {
        call.take(Type::UI32)?;
    } else if has_levels(call.texture) {
        call.take(Type::UI32);
    }
    call.gives(call.texel())
}

pub(super) fn write(context: &Context, types: &[Type]) -> Resolved {
    let mut call = Call::on(context, types, |texture| texture.access.can_write())?;
    call.take(call.texel())?;
    call.place(Scalar::U32)?;
    call.gives(None)
}

pub(super) fn fence(context: &Context, types: &[Type]) -> Resolved {
    Call::on(context, types, |texture| {
        texture.access.can_read() && texture.access.can_write()
    })?
    .gives(None)
}

fn atomic<'a>(context: &'a Context, types: &'a [Type]) -> Option<Call<'a>> {
    let mut call = Call::on(context, types, |texture| {
        texture.access == AccessMode::ReadWrite
            && texture.scalar.is_integer()
            && !texture.dimension.is_cube()
    })?;
    call.place(Scalar::U32).map(|()| call)
}

pub(super) fn atomic_load(context: &Context, types: &[Type]) -> Resolved {
    atomic(context, types).and_then(|call| call.gives(call.quad()))
}

pub(super) fn atomic_store(context: &Context, types: &[Type]) -> Resolved {
    atomic_update(context, types).map(|_| None)
}

pub(super) fn atomic_update(context: &Context, types: &[Type]) -> Resolved {
    let mut call = atomic(context, types)?;
    call.take(call.quad())?;
    call.gives(call.quad())
}

pub(super) fn atomic_compare_exchange(context: &Context, types: &[Type]) -> Resolved {
    let mut call = atomic(context, types)?;
    call.take(
        *call
            .rest
            .first()
            .filter(|&&expected| thread_pointee(context, expected) == Some(call.quad()))?,
    )?;
    call.take(call.quad())?;
    call.gives(Type::I1)
}

/// A method of an interpolant that takes `arguments`.
pub(super) fn interpolate(context: &Context, types: &[Type], arguments: &[Type]) -> Resolved {
    let (&first, rest) = types.split_first()?;
    Interpolant::of(context, first)
        .filter(|_| rest == arguments)
        .map(|input| Some(input.value))
}

pub(super) fn interpolate_at_offset(context: &Context, types: &[Type]) -> Resolved {
    interpolate(context, types, &[Scalar::F32.lanes(2).ty(context)])
}

/// The size in dimension `AXIS`.
pub(super) fn extent<const AXIS: u32>(context: &Context, types: &[Type]) -> Resolved {
    let mut call = Call::on(context, types, |texture| {
        AXIS < texture.dimension.size_lanes()
    })?;
    if has_levels(call.texture) {
        call.take(Type::UI32);
    }
    call.gives(Type::UI32)
}

pub(super) fn layers(context: &Context, types: &[Type]) -> Resolved {
    Call::on(context, types, |texture| texture.dimension.is_arrayed())?.gives(Type::UI32)
}

pub(super) fn levels(context: &Context, types: &[Type]) -> Resolved {
    Call::on(context, types, can_sample)?.gives(Type::UI32)
}

pub(super) fn samples(context: &Context, types: &[Type]) -> Resolved {
    Call::on(context, types, |texture| texture.kind.is_multisampled())?.gives(Type::UI32)
}
