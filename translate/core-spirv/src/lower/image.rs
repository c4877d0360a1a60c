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
    match format {
        TexelFormat::R8Unorm => ImageFormat::R8,
        TexelFormat::R8Snorm => ImageFormat::R8Snorm,
        TexelFormat::R8Uint => ImageFormat::R8ui,
        TexelFormat::R8Sint => ImageFormat::R8i,
        TexelFormat::Rg8Unorm => ImageFormat::Rg8,
        TexelFormat::Rg8Snorm => ImageFormat::Rg8Snorm,
        TexelFormat::Rg8Uint => ImageFormat::Rg8ui,
        TexelFormat::Rg8Sint => ImageFormat::Rg8i,
        TexelFormat::Rgba8Unorm | TexelFormat::Bgra8Unorm => ImageFormat::Rgba8,
        TexelFormat::Rgba8Snorm => ImageFormat::Rgba8Snorm,
        TexelFormat::Rgba8Uint => ImageFormat::Rgba8ui,
        TexelFormat::Rgba8Sint => ImageFormat::Rgba8i,
        TexelFormat::R16Unorm => ImageFormat::R16,
        TexelFormat::R16Snorm => ImageFormat::R16Snorm,
        TexelFormat::R16Uint => ImageFormat::R16ui,
        TexelFormat::R16Sint => ImageFormat::R16i,
        TexelFormat::R16Float => ImageFormat::R16f,
        TexelFormat::R32Uint => ImageFormat::R32ui,
        TexelFormat::R32Sint => ImageFormat::R32i,
        TexelFormat::R32Float => ImageFormat::R32f,
        TexelFormat::Rg16Unorm => ImageFormat::Rg16,
        TexelFormat::Rg16Snorm => ImageFormat::Rg16Snorm,
        TexelFormat::Rg16Uint => ImageFormat::Rg16ui,
        TexelFormat::Rg16Sint => ImageFormat::Rg16i,
        TexelFormat::Rg16Float => ImageFormat::Rg16f,
        TexelFormat::Rg32Uint => ImageFormat::Rg32ui,
        TexelFormat::Rg32Sint => ImageFormat::Rg32i,
        TexelFormat::Rg32Float => ImageFormat::Rg32f,
        TexelFormat::Rgba16Unorm => ImageFormat::Rgba16,
        TexelFormat::Rgba16Snorm => ImageFormat::Rgba16Snorm,
        TexelFormat::Rgba16Uint => ImageFormat::Rgba16ui,
        TexelFormat::Rgba16Sint => ImageFormat::Rgba16i,
        TexelFormat::Rgba16Float => ImageFormat::Rgba16f,
        TexelFormat::Rgba32Uint => ImageFormat::Rgba32ui,
        TexelFormat::Rgba32Sint => ImageFormat::Rgba32i,
        TexelFormat::Rgba32Float => ImageFormat::Rgba32f,
        TexelFormat::Rgb10a2Uint => ImageFormat::Rgb10a2ui,
        TexelFormat::Rgb10a2Unorm => ImageFormat::Rgb10A2,
        TexelFormat::Rg11b10Ufloat => ImageFormat::R11fG11fB10f,
    }
}
