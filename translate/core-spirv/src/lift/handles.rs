//! The core types of images and samplers. They depend on what the shader does with them.

use crate::lift::layout::element_type;
use crate::lift::refusal::{Refusal, invalid, lacks, lacks_named};
use crate::lift::types::{checked, shape_of};
use koine_core::types::{AccessMode, Sampler, TexelFormat, Texture, TextureDimension, TextureKind};
use koine_ir::{Context, Type};
use koine_spirv::grammar::{Dim, ImageFormat, op};
use koine_spirv::types::{
    Image, ImageArrayed, ImageSamplerUse, ImageSampling, SampledImage, opcode_of,
};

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
    opcode_of(context, ty) == Some(op::TypeSampler)
}

/// Whether `ty` is an image, a sampler or both, or an array of those.
pub(super) fn is_handle(context: &Context, ty: Type) -> bool {
    if ty.as_dialect(context).is_none() {
        return false;
    }
    let ty = element_type(context, ty).unwrap_or(ty);
    Image::of(context, ty).is_some()
        || SampledImage::of(context, ty).is_some()
        || is_sampler(context, ty)
}

/// The core type of one image, sampler or sampled image.
pub(super) fn lift(context: &Context, ty: Type, usage: Usage) -> Result<Type, Refusal> {
    if is_sampler(context, ty) {
        return Ok(Sampler::Plain.ty(context));
    }
    let sampled = SampledImage::of(context, ty);
    let Some(image) = Image::of(context, sampled.map_or(ty, |sampled| sampled.image)) else {
        return Err(invalid("a resource is no image or sampler"));
    };
    let texture = texture(context, image, usage)?;
    let plain = checked(context, texture.ty(context))?;
    // A texel buffer has no sampler, though GLSL gives it the type of one that has.
    if sampled.is_some() && texture.dimension != TextureDimension::Buffer {
        return checked(context, texture.combined(context));
    }
    Ok(plain)
}

fn texture(context: &Context, image: Image, usage: Usage) -> Result<Texture, Refusal> {
    let dimension = dimension(image)?;
    let kind = kind(image, usage)?;
    let scalar = match shape_of(context, image.sampled_type) {
        Some(shape) if shape.scalar.width() == 32 => shape.scalar,
        _ => {
            return Err(lacks(format_args!(
                "images of `{}`",
                image.sampled_type.display(context)
            )));
        }
    };
    let mut texture = Texture::new(kind, dimension, scalar);
    if kind != TextureKind::Storage {
        return Ok(texture);
    }
    texture.access = match (usage.reads, usage.writes) {
        (_, false) => AccessMode::Read,
        (false, true) => AccessMode::Write,
        (true, true) => AccessMode::ReadWrite,
    };
    texture.format = texel_format(image.format)?;
    // The format decides how integers are extended, whatever the signedness of the image's type.
    if let Some(format) = texture.format
        && format.scalar().is_float() == scalar.is_float()
    {
        texture.scalar = format.scalar();
    }
    Ok(texture)
}

fn dimension(image: Image) -> Result<TextureDimension, Refusal> {
    let is_arrayed = image.arrayed == ImageArrayed::Arrayed;
    Ok(match (image.dim, is_arrayed) {
        (Dim::Dim1D, false) => TextureDimension::D1,
        (Dim::Dim1D, true) => TextureDimension::D1Array,
        (Dim::Dim2D | Dim::SubpassData, false) => TextureDimension::D2,
        (Dim::Dim2D, true) => TextureDimension::D2Array,
        (Dim::Dim3D, false) => TextureDimension::D3,
        (Dim::Cube, false) => TextureDimension::Cube,
        (Dim::Cube, true) => TextureDimension::CubeArray,
        (Dim::Buffer, false) => TextureDimension::Buffer,
        (dim, _) => return Err(lacks_named("kind of image", dim)),
    })
}

fn kind(image: Image, usage: Usage) -> Result<TextureKind, Refusal> {
    let is_attachment = image.dim == Dim::SubpassData;
    let is_storage = image.sampler_use == ImageSamplerUse::NoSampler;
    if image.sampling == ImageSampling::MultiSampled {
        if is_attachment {
            Ok(TextureKind::MultisampledInputAttachment)
        } else if is_storage {
            Err(lacks("multisampled storage images"))
        } else {
            Ok(TextureKind::Multisampled)
        }
    } else if is_attachment {
        Ok(TextureKind::InputAttachment)
    } else if is_storage {
        Ok(TextureKind::Storage)
    } else if !usage.compares {
        Ok(TextureKind::Sampled)
    } else if matches!(image.dim, Dim::Dim3D | Dim::Buffer) {
        Err(invalid(
            "a 3D image or a texel buffer is sampled with a depth comparison",
        ))
    } else {
        Ok(TextureKind::Depth)
    }
}

/// The first format of core that is lowered to `wanted`.
fn texel_format(wanted: ImageFormat) -> Result<Option<TexelFormat>, Refusal> {
    if wanted == ImageFormat::Unknown {
        return Ok(None);
    }
    for case in TexelFormat::DEF.cases() {
        if let Some(format) = TexelFormat::from_value(case.value())
            && crate::lower::image::format(format) == wanted
        {
            return Ok(Some(format));
        }
    }
    Err(lacks_named("image format", wanted))
}
