//! The core types of images and samplers. They depend on what the shader does with them.

use crate::lift::Unplaced;
use crate::lift::layout::element_and_stride;
use crate::lift::refusal::{invalid, lacks, lacks_named};
use crate::lift::types::{checked, shape_of};
use koine_core::types::{
    AccessMode, Sampler, Scalar, TexelFormat, Texture, TextureDimension, TextureKind,
};
use koine_ir::{Context, Type};
use koine_spirv::grammar::{Dim, ImageFormat};
use koine_spirv::types::{Image, ImageArrayed, ImageSamplerUse, ImageSampling, SampledImage};

/// What is done with a resource.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Usage {
    /// Vulkan ignores whether an image's type calls it a depth image, so this alone makes it a depth texture.
    pub(super) compares: bool,
    pub(super) reads: bool,
    pub(super) writes: bool,
    /// Whether it, or any member of it, is `Volatile`.
    pub(super) is_volatile: bool,
}

impl Usage {
    pub(super) fn add(&mut self, other: Self) {
        self.compares |= other.compares;
        self.reads |= other.reads;
        self.writes |= other.writes;
    }
}

fn is_sampler(context: &Context, ty: Type) -> bool {
    ty.as_dialect(context)
        .is_some_and(|(def, _)| def.name() == "spirv.sampler")
}

/// Whether `ty` is an image, a sampler or both, or an array of those.
pub(super) fn is_handle(context: &Context, ty: Type) -> bool {
    if ty.as_dialect(context).is_none() {
        return false;
    }
    let ty = element_and_stride(context, ty).map_or(ty, |(element, _)| element);
    Image::of(context, ty).is_some()
        || SampledImage::of(context, ty).is_some()
        || is_sampler(context, ty)
}

/// The core type of one image, sampler or sampled image.
pub(super) fn lift(context: &Context, ty: Type, usage: Usage) -> Unplaced<Type> {
    if is_sampler(context, ty) {
        return Ok(Sampler::Plain.ty(context));
    }
    let sampled = SampledImage::of(context, ty);
    let image = Image::of(context, sampled.map_or(ty, |sampled| sampled.image));
    let texture = texture(
        context,
        image.ok_or_else(|| invalid("a resource is no image or sampler"))?,
        usage,
    )?;
    let plain = checked(context, texture.ty(context))?;
    // A texel buffer has no sampler, though GLSL gives it the type of one that has.
    let is_combined = sampled.is_some() && texture.dimension != TextureDimension::Buffer;
    if is_combined {
        checked(context, texture.combined(context))
    } else {
        Ok(plain)
    }
}

fn texture(context: &Context, image: Image, usage: Usage) -> Unplaced<Texture> {
    use {TextureDimension::*, TextureKind::*};
    let dimension = match (image.dim, image.arrayed == ImageArrayed::Arrayed) {
        (Dim::Dim1D, false) => D1,
        (Dim::Dim1D, true) => D1Array,
        (Dim::Dim2D | Dim::SubpassData, false) => D2,
        (Dim::Dim2D, true) => D2Array,
        (Dim::Dim3D, false) => D3,
        (Dim::Cube, false) => Cube,
        (Dim::Cube, true) => CubeArray,
        (Dim::Buffer, false) => Buffer,
        (dim, _) => return Err(lacks_named("kind of image", dim)),
    };
    let is_storage = image.sampler_use == ImageSamplerUse::NoSampler;
    let is_multisampled = image.sampling == ImageSampling::MultiSampled;
    let kind = match () {
        _ if image.dim == Dim::SubpassData && is_multisampled => MultisampledInputAttachment,
        _ if image.dim == Dim::SubpassData => InputAttachment,
        _ if is_storage && is_multisampled => return Err(lacks("multisampled storage images")),
        _ if is_storage => Storage,
        _ if is_multisampled => Multisampled,
        _ if usage.compares && matches!(dimension, D3 | Buffer) => {
            return Err(invalid(
                "a 3D image or a texel buffer is sampled with a depth comparison",
            ));
        }
        _ if usage.compares => Depth,
        _ => Sampled,
    };
    let scalar = shape_of(context, image.sampled_type)
        .map(|shape| shape.scalar)
        .filter(|scalar| scalar.width() == 32);
    let scalar = scalar.ok_or_else(|| {
        lacks(format_args!(
            "images of `{}`",
            image.sampled_type.display(context)
        ))
    })?;
    let texture = Texture::new(kind, dimension, scalar);
    if kind != Storage {
        return Ok(texture);
    }
    let access = match (usage.reads, usage.writes) {
        (_, false) => AccessMode::Read,
        (false, true) => AccessMode::Write,
        (true, true) => AccessMode::ReadWrite,
    };
    let format = format(image.format)?;
    // The format decides how integers are extended, whatever the signedness of the image's type.
    let scalar = format
        .map(TexelFormat::scalar)
        .filter(|own: &Scalar| own.is_float() == scalar.is_float())
        .unwrap_or(scalar);
    Ok(Texture {
        scalar,
        format,
        access,
        ..texture
    })
}

fn format(wanted: ImageFormat) -> Unplaced<Option<TexelFormat>> {
    let mut all = TexelFormat::DEF
        .cases()
        .iter()
        .filter_map(|case| TexelFormat::from_value(case.value()));
    match all.find(|&format| crate::lower::image::format(format) == wanted) {
        None if wanted != ImageFormat::Unknown => Err(lacks_named("image format", wanted)),
        found => Ok(found),
    }
}
