//! Textures and samplers: `!core.texture<storage, d2, f32, format = rgba8unorm, access = write>`.

use super::{AccessMode, Scalar};
use koine_ir::declare::Parameter;
use koine_ir::definition::{DataDef, ParamDef};
use koine_ir::{Context, Param, Type};

koine_ir::enums! {
    /// A kind of texture.
    pub TextureKind = "core.texture_kind" {
        Sampled as "sampled",
        Depth as "depth",
        Multisampled as "multisampled",
        DepthMultisampled as "depth_multisampled",
        Storage as "storage",
        /// A video frame.
        External as "external",
        InputAttachment as "input_attachment",
        MultisampledInputAttachment as "multisampled_input_attachment",
    }

    /// The dimensions of a texture.
    pub TextureDimension = "core.texture_dimension" {
        D1 as "d1",
        D1Array as "d1_array",
        D2 as "d2",
        D2Array as "d2_array",
        D3 as "d3",
        Cube as "cube",
        CubeArray as "cube_array",
        /// A texel buffer.
        Buffer as "buffer",
    }

    /// A texel format.
    pub TexelFormat = "core.texel_format" {
        R8Unorm as "r8unorm",
        R8Snorm as "r8snorm",
        R8Uint as "r8uint",
        R8Sint as "r8sint",
        Rg8Unorm as "rg8unorm",
        Rg8Snorm as "rg8snorm",
        Rg8Uint as "rg8uint",
        Rg8Sint as "rg8sint",
        Rgba8Unorm as "rgba8unorm",
        Rgba8Snorm as "rgba8snorm",
        Rgba8Uint as "rgba8uint",
        Rgba8Sint as "rgba8sint",
        Bgra8Unorm as "bgra8unorm",
        R16Unorm as "r16unorm",
        R16Snorm as "r16snorm",
        R16Uint as "r16uint",
        R16Sint as "r16sint",
        R16Float as "r16float",
        Rg16Unorm as "rg16unorm",
        Rg16Snorm as "rg16snorm",
        Rg16Uint as "rg16uint",
        Rg16Sint as "rg16sint",
        Rg16Float as "rg16float",
        Rgba16Unorm as "rgba16unorm",
        Rgba16Snorm as "rgba16snorm",
        Rgba16Uint as "rgba16uint",
        Rgba16Sint as "rgba16sint",
        Rgba16Float as "rgba16float",
        R32Uint as "r32uint",
        R32Sint as "r32sint",
        R32Float as "r32float",
        Rg32Uint as "rg32uint",
        Rg32Sint as "rg32sint",
        Rg32Float as "rg32float",
        Rgba32Uint as "rgba32uint",
        Rgba32Sint as "rgba32sint",
        Rgba32Float as "rgba32float",
        Rgb10a2Uint as "rgb10a2uint",
        Rgb10a2Unorm as "rgb10a2unorm",
        Rg11b10Ufloat as "rg11b10ufloat",
    }
}

impl TextureKind {
    /// Whether a texel is one depth.
    pub const fn is_depth(self) -> bool {
        matches!(self, Self::Depth | Self::DepthMultisampled)
    }

    /// Whether a texel has several samples.
    pub const fn is_multisampled(self) -> bool {
        matches!(
            self,
            Self::Multisampled | Self::DepthMultisampled | Self::MultisampledInputAttachment
        )
    }

    /// Whether it is read only at the fragment.
    pub const fn is_attachment(self) -> bool {
        matches!(
            self,
            Self::InputAttachment | Self::MultisampledInputAttachment
        )
    }
}

impl TextureDimension {
    /// Whether it has layers.
    pub const fn is_arrayed(self) -> bool {
        matches!(self, Self::D1Array | Self::D2Array | Self::CubeArray)
    }

    /// Whether its coordinates are a direction.
    pub const fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }

    /// How many coordinates it takes, without the layer.
    pub const fn coordinate_lanes(self) -> u32 {
        if self.is_cube() { 3 } else { self.size_lanes() }
    }

    /// How many numbers give its size, without the layers.
    pub const fn size_lanes(self) -> u32 {
        match self {
            Self::D1 | Self::D1Array | Self::Buffer => 1,
            Self::D2 | Self::D2Array | Self::Cube | Self::CubeArray => 2,
            Self::D3 => 3,
        }
    }
}

impl TexelFormat {
    /// The type in which a shader sees each channel.
    pub fn scalar(self) -> Scalar {
        match Self::DEF.name_of(self.value()) {
            Some(name) if name.ends_with("uint") => Scalar::U32,
            Some(name) if name.ends_with("sint") => Scalar::I32,
            _ => Scalar::F32,
        }
    }
}

pub(super) static TEXTURE: DataDef = DataDef::new("core.texture", "a texture")
    .documented(
        "A texture, as in `!core.texture<sampled, d2_array, f32>`. Only a storage texture has an `access`, \
         and it may have a `format`.",
    )
    .params(&[
        ParamDef::typed::<TextureKind>("kind"),
        ParamDef::typed::<TextureDimension>("dimension"),
        ParamDef::typed::<Type>("scalar"),
        ParamDef::typed::<Option<TexelFormat>>("format"),
        ParamDef::typed::<Option<AccessMode>>("access"),
    ])
    .verify(|context, params| verify(context, params).map_err(String::from));

pub(super) static COMBINED: DataDef =
    DataDef::new("core.combined", "a texture and a sampler at one binding")
        .params(&[ParamDef::typed::<Type>("texture")])
        .verify(|context, params| {
            match params[0].as_type().and_then(|ty| Texture::of(context, ty)) {
                Some(texture) if texture.kind != TextureKind::Storage => Ok(()),
                _ => {
                    Err("a sampler is combined with a texture that is not a storage texture".into())
                }
            }
        });

pub(super) static SAMPLER: DataDef = DataDef::new("core.sampler", "a sampler");
pub(super) static COMPARISON_SAMPLER: DataDef = DataDef::new(
    "core.comparison_sampler",
    "a sampler that only compares depths",
);

/// A texture type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    /// How it is used.
    pub kind: TextureKind,
    /// Its dimensions.
    pub dimension: TextureDimension,
    /// The type of each channel: `f32`, `si32` or `ui32`.
    pub scalar: Scalar,
    /// The format of a storage texture, if the shader knows it.
    pub format: Option<TexelFormat>,
    /// Only a storage texture may be written.
    pub access: AccessMode,
}

impl Texture {
    /// A read-only texture with no format.
    pub const fn new(kind: TextureKind, dimension: TextureDimension, scalar: Scalar) -> Self {
        Self {
            kind,
            dimension,
            scalar,
            format: None,
            access: AccessMode::Read,
        }
    }

    /// The texture that `ty` is, if it is one.
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        Self::from_params(context, ty.params_of(context, &TEXTURE)?)
    }

    pub(super) fn from_params(context: &Context, params: &[Param]) -> Option<Self> {
        let [kind, dimension, scalar, format, access] = params else {
            return None;
        };
        Some(Self {
            kind: Parameter::read(context, kind)?,
            dimension: Parameter::read(context, dimension)?,
            scalar: Scalar::of(context, scalar.as_type()?)?,
            format: Parameter::read(context, format)?,
            access: Parameter::read(context, access).unwrap_or(AccessMode::Read),
        })
    }

    /// The type.
    pub fn ty(self, context: &Context) -> Type {
        let access = if self.kind == TextureKind::Storage {
            Some(self.access)
        } else {
            None
        };
        let params = [
            self.kind.write(context),
            self.dimension.write(context),
            Param::Type(self.scalar.ty(context)),
            self.format.write(context),
            access.write(context),
        ];
        Type::dialect(context, &TEXTURE, params)
    }

    /// The type of this texture together with a sampler.
    pub fn combined(self, context: &Context) -> Type {
        Type::dialect(context, &COMBINED, [Param::Type(self.ty(context))])
    }
}

fn verify(context: &Context, params: &[Param]) -> Result<(), &'static str> {
    let texture = match Texture::from_params(context, params) {
        Some(texture) if matches!(texture.scalar, Scalar::F32 | Scalar::I32 | Scalar::U32) => {
            texture
        }
        _ => return Err("a channel is `f32`, `si32` or `ui32`"),
    };
    if !can_have(texture.kind, texture.dimension) {
        return Err("this kind of texture cannot have these dimensions");
    }
    let holds_floats = texture.kind.is_depth() || texture.kind == TextureKind::External;
    if holds_floats && texture.scalar != Scalar::F32 {
        return Err("this kind of texture holds `f32`");
    }
    let has_access = params[4] != Param::Absent;
    if texture.kind != TextureKind::Storage {
        if has_access || texture.format.is_some() {
            return Err("only a storage texture has a format or an access");
        }
        return Ok(());
    }
    if !has_access {
        return Err("a storage texture needs its `access`");
    }
    if let Some(format) = texture.format
        && format.scalar() != texture.scalar
    {
        return Err("this format has another channel type");
    }
    Ok(())
}

fn can_have(kind: TextureKind, dimension: TextureDimension) -> bool {
    use TextureDimension::{Buffer, D2, D2Array, D3};
    match kind {
        TextureKind::Sampled | TextureKind::Storage => true,
        TextureKind::Depth => !matches!(dimension, D3 | Buffer),
        TextureKind::Multisampled | TextureKind::DepthMultisampled => {
            matches!(dimension, D2 | D2Array)
        }
        TextureKind::External
        | TextureKind::InputAttachment
        | TextureKind::MultisampledInputAttachment => dimension == D2,
    }
}

/// A sampler type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sampler {
    /// `!core.sampler`. It may also compare, as in SPIR-V and Metal.
    Plain,
    /// `!core.comparison_sampler`
    Comparison,
}

impl Sampler {
    /// The type.
    pub fn ty(self, context: &Context) -> Type {
        let def = match self {
            Self::Plain => &SAMPLER,
            Self::Comparison => &COMPARISON_SAMPLER,
        };
        Type::dialect(context, def, [])
    }
}
