//! The image type of a texture.

use koine_core::types::{TexelFormat, Texture, TextureDimension, TextureKind};
use koine_ir::{Context, Type};
use koine_spirv::grammar::{Dim, ImageFormat};
use koine_spirv::types::{Image, ImageArrayed, ImageDepth, ImageSamplerUse, ImageSampling};

pub(crate) fn image(context: &Context, texture: Texture) -> Type {
    let Texture {
        kind, dimension, ..
    } = texture;
    let dim = match dimension {
        _ if kind.is_attachment() => Dim::SubpassData,
        TextureDimension::D1 | TextureDimension::D1Array => Dim::Dim1D,
        TextureDimension::D2 | TextureDimension::D2Array => Dim::Dim2D,
        TextureDimension::D3 => Dim::Dim3D,
        TextureDimension::Cube | TextureDimension::CubeArray => Dim::Cube,
        TextureDimension::Buffer => Dim::Buffer,
    };
    let is_read_directly = kind == TextureKind::Storage || kind.is_attachment();
    let image = Image {
        sampled_type: crate::lower::types::scalar(context, texture.scalar),
        dim,
        depth: if kind.is_depth() {
            ImageDepth::IsDepth
        } else {
            ImageDepth::NoDepth
        },
        arrayed: if dimension.is_arrayed() {
            ImageArrayed::Arrayed
        } else {
            ImageArrayed::NonArrayed
        },
        sampling: if kind.is_multisampled() {
            ImageSampling::MultiSampled
        } else {
            ImageSampling::SingleSampled
        },
        sampler_use: if is_read_directly {
            ImageSamplerUse::NoSampler
        } else {
            ImageSamplerUse::NeedSampler
        },
        format: texture.format.map_or(ImageFormat::Unknown, format),
        access: None,
    };
    image.to_type(context)
}

pub(crate) fn format(format: TexelFormat) -> ImageFormat {
    use TexelFormat::*;
    match format {
        R8Unorm => ImageFormat::R8,
        R8Snorm => ImageFormat::R8Snorm,
        R8Uint => ImageFormat::R8ui,
        R8Sint => ImageFormat::R8i,
        Rg8Unorm => ImageFormat::Rg8,
        Rg8Snorm => ImageFormat::Rg8Snorm,
        Rg8Uint => ImageFormat::Rg8ui,
        Rg8Sint => ImageFormat::Rg8i,
        Rgba8Unorm | Bgra8Unorm => ImageFormat::Rgba8,
        Rgba8Snorm => ImageFormat::Rgba8Snorm,
        Rgba8Uint => ImageFormat::Rgba8ui,
        Rgba8Sint => ImageFormat::Rgba8i,
        R16Unorm => ImageFormat::R16,
        R16Snorm => ImageFormat::R16Snorm,
        R16Uint => ImageFormat::R16ui,
        R16Sint => ImageFormat::R16i,
        R16Float => ImageFormat::R16f,
        R32Uint => ImageFormat::R32ui,
        R32Sint => ImageFormat::R32i,
        R32Float => ImageFormat::R32f,
        Rg16Unorm => ImageFormat::Rg16,
        Rg16Snorm => ImageFormat::Rg16Snorm,
        Rg16Uint => ImageFormat::Rg16ui,
        Rg16Sint => ImageFormat::Rg16i,
        Rg16Float => ImageFormat::Rg16f,
        Rg32Uint => ImageFormat::Rg32ui,
        Rg32Sint => ImageFormat::Rg32i,
        Rg32Float => ImageFormat::Rg32f,
        Rgba16Unorm => ImageFormat::Rgba16,
        Rgba16Snorm => ImageFormat::Rgba16Snorm,
        Rgba16Uint => ImageFormat::Rgba16ui,
        Rgba16Sint => ImageFormat::Rgba16i,
        Rgba16Float => ImageFormat::Rgba16f,
        Rgba32Uint => ImageFormat::Rgba32ui,
        Rgba32Sint => ImageFormat::Rgba32i,
        Rgba32Float => ImageFormat::Rgba32f,
        Rgb10a2Uint => ImageFormat::Rgb10a2ui,
        Rgb10a2Unorm => ImageFormat::Rgb10A2,
        Rg11b10Ufloat => ImageFormat::R11fG11fB10f,
    }
}
