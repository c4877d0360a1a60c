//! `!spirv.image<...>` and `!spirv.sampled_image<...>`.

use crate::grammar::{AccessQualifier, Dim, ImageFormat, enumerant_text};
use koine_ir::definition::{DataDef, EnumCase, EnumDef, ParamDef, ParamKind};
use koine_ir::{Context, Param, Signedness, Type};

macro_rules! image_enums {
    ($($(#[$doc:meta])* $name:ident = $attribute:literal, $summary:literal { $($(#[$case_doc:meta])* $case:ident,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($(#[$case_doc])* $case),* }

        impl $name {
            pub(crate) const DEF: &'static EnumDef =
                &EnumDef::new($attribute, $summary, &[$(EnumCase::new(stringify!($case), Self::$case as u32)),*]);

            fn from_value(value: u32) -> Option<Self> {
                [$(Self::$case),*].get(value as usize).copied()
            }
        }
    )*};
}

image_enums! {
    /// Whether an image holds depths.
    ImageDepth = "spirv.image_depth_info", "whether the image holds depths" {
        /// It does not.
        NoDepth,
        /// It does.
        IsDepth,
        /// The type does not say.
        DepthUnknown,
    }
    /// Whether an image has layers.
    ImageArrayed = "spirv.image_arrayed_info", "whether the image has layers" {
        /// It does not.
        NonArrayed,
        /// It does.
        Arrayed,
    }
    /// How many samples a texel has.
    ImageSampling = "spirv.image_sampling_info", "whether the image is multisampled" {
        /// One.
        SingleSampled,
        /// Several.
        MultiSampled,
    }
    /// Whether an image is used with a sampler.
    ImageSamplerUse = "spirv.image_sampler_use_info", "whether the image is used with a sampler" {
        /// It is known only at run time.
        SamplerUnknown,
        /// It is.
        NeedSampler,
        /// It is a storage image.
        NoSampler,
    }
}

const fn enum_param(name: &'static str, def: &'static EnumDef) -> ParamDef<'static> {
    ParamDef::new(name, ParamKind::Enum(def))
}

/// The parameters are the operands of `OpTypeImage`, in order.
pub(super) static IMAGE: DataDef = DataDef::new("spirv.image", "an image")
    .params(&[
        ParamDef::new("sampled_type", ParamKind::Type),
        enum_param("dim", Dim::DEF),
        enum_param("depth", ImageDepth::DEF),
        enum_param("arrayed", ImageArrayed::DEF),
        enum_param("sampling", ImageSampling::DEF),
        enum_param("sampler_use", ImageSamplerUse::DEF),
        enum_param("format", ImageFormat::DEF),
        enum_param("access", AccessQualifier::DEF).optional(),
    ])
    .verify(|context, params| match params[0].as_type() {
        Some(ty) if ty != Type::NONE && !super::is_scalar(context, ty) => {
            Err("an image's texels must be of a scalar type".into())
        }
        _ => Ok(()),
    })
    .alias(alias);

pub(super) static SAMPLED_IMAGE: DataDef =
    DataDef::new("spirv.sampled_image", "an image with its sampler")
        .params(&[ParamDef::new("image", ParamKind::Type)])
        .verify(|context, params| {
            match params[0].as_type().and_then(|ty| Image::of(context, ty)) {
                Some(_) => Ok(()),
                None => Err("a sampled image must hold a `!spirv.image`".into()),
            }
        });

/// `!spirv.image`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "these are the operands of `OpTypeImage`")]
pub struct Image {
    pub sampled_type: Type,
    pub dim: Dim,
    pub depth: ImageDepth,
    pub arrayed: ImageArrayed,
    pub sampling: ImageSampling,
    pub sampler_use: ImageSamplerUse,
    pub format: ImageFormat,
    pub access: Option<AccessQualifier>,
}

impl Image {
    pub(crate) const DEF: &'static DataDef = &IMAGE;

    /// The parts of `ty`, if it is an image.
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        let [
            sampled_type,
            dim,
            depth,
            arrayed,
            sampling,
            sampler_use,
            format,
            access,
        ] = ty.params_of(context, &IMAGE)?
        else {
            return None;
        };
        Some(Self {
            sampled_type: sampled_type.as_type()?,
            dim: Dim(dim.as_enum()?),
            depth: ImageDepth::from_value(depth.as_enum()?)?,
            arrayed: ImageArrayed::from_value(arrayed.as_enum()?)?,
            sampling: ImageSampling::from_value(sampling.as_enum()?)?,
            sampler_use: ImageSamplerUse::from_value(sampler_use.as_enum()?)?,
            format: ImageFormat(format.as_enum()?),
            access: access.as_enum().map(AccessQualifier),
        })
    }

    /// The type.
    pub fn to_type(self, context: &Context) -> Type {
        let enums = [
            self.dim.0,
            self.depth as u32,
            self.arrayed as u32,
            self.sampling as u32,
            self.sampler_use as u32,
            self.format.0,
        ];
        let access = self
            .access
            .map_or(Param::Absent, |access| Param::Enum(access.0));
        let params = [Param::Type(self.sampled_type)]
            .into_iter()
            .chain(enums.map(Param::Enum))
            .chain([access]);
        Type::dialect(context, &IMAGE, params.collect::<Vec<_>>())
    }
}

/// A name in the manner of GLSL, such as `texture2DArray` or `uimage3D`.
fn alias(context: &Context, ty: Type) -> String {
    let Some(image) = Image::of(context, ty) else {
        return String::new();
    };
    let mut name = String::new();
    match image.sampled_type.as_integer(context) {
        Some((_, Signedness::Signed)) => name.push('i'),
        Some(_) => name.push('u'),
        None => {}
    }
    if image.sampler_use == ImageSamplerUse::NeedSampler {
        name.push_str("texture");
    } else {
        name.push_str("image");
    }
    name.push_str(enumerant_text(Dim::DEF, image.dim.0).trim_start_matches("Dim"));
    if image.sampling == ImageSampling::MultiSampled {
        name.push_str("MS");
    }
    if image.arrayed == ImageArrayed::Arrayed {
        name.push_str("Array");
    }
    if image.depth == ImageDepth::IsDepth {
        name.push_str("Shadow");
    }
    name
}

/// `!spirv.sampled_image`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SampledImage {
    /// The type of the image.
    pub image: Type,
}

impl SampledImage {
    /// The parts of `ty`, if it is a sampled image.
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        Some(Self {
            image: ty.params_of(context, &SAMPLED_IMAGE)?.first()?.as_type()?,
        })
    }

    /// The type.
    pub fn to_type(self, context: &Context) -> Type {
        Type::dialect(context, &SAMPLED_IMAGE, [Param::Type(self.image)])
    }
}
