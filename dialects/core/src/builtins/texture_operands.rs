//! The operands of texture ops: their patterns, and a view that names them.

use super::overload::Pattern;
use super::{Builtin, TextureOp};
use crate::types::{
    AccessMode, Scalar, Shape, TexelFormat, Texture, TextureDimension, TextureKind,
};
use koine_ir::{Op, Value};

pub(super) type TextureSet = fn(Texture) -> bool;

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
pub(super) const TEXEL_POINTER: Pattern = Pattern::TexelPointer;
pub(super) const COMBINED: Pattern = Pattern::Combined;
pub(super) const ITS_TEXTURE: Pattern = Pattern::Loaded;

fn is_mipped(texture: Texture) -> bool {
    matches!(texture.kind, TextureKind::Sampled | TextureKind::Depth)
        && texture.dimension != TextureDimension::Buffer
}

fn has_quads(texture: Texture) -> bool {
    texture.dimension.size_lanes() == 2
}

macro_rules! roles {
    ($($constant:ident = $variant:ident,)*) => {
        /// What an operand or result of a texture op is for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Role { $($variant),* }

        $(pub(super) const $constant: Pattern = Pattern::Part(Role::$variant);)*
    };
}

roles! {
    SAMPLER = Sampler,
    COMPARISON_SAMPLER = ComparisonSampler,
    COORDS = Coords,
    POSITION = Position,
    LAYER = Layer,
    LOD = Lod,
    LEVEL = Level,
    SAMPLE = Sample,
    BIAS = Bias,
    DDX = Ddx,
    DDY = Ddy,
    REFERENCE = Reference,
    OFFSET = Offset,
    COMPONENT = Component,
    TEXEL = Texel,
    QUAD = Quad,
    SIZE = Size,
}

impl Role {
    /// Only an arrayed texture takes a layer, and an offset is optional.
    pub(super) fn is_left_out(self, texture: Texture, is_at_end: bool) -> bool {
        self == Self::Layer && !texture.dimension.is_arrayed() || self == Self::Offset && is_at_end
    }

    pub(super) fn shape(self, texture: Texture) -> Option<Shape> {
        let lanes = texture.dimension.coordinate_lanes();
        Some(match self {
            Self::Sampler | Self::ComparisonSampler => return None,
            Self::Offset if texture.dimension.is_cube() => return None,
            Self::Coords | Self::Ddx | Self::Ddy => Scalar::F32.lanes(lanes),
            Self::Position | Self::Offset => Scalar::I32.lanes(lanes),
            Self::Layer | Self::Level | Self::Sample | Self::Component => Scalar::I32.lanes(1),
            Self::Lod | Self::Bias | Self::Reference => Scalar::F32.lanes(1),
            Self::Texel => texture
                .scalar
                .lanes(if texture.kind.is_depth() { 1 } else { 4 }),
            Self::Quad => texture.scalar.lanes(4),
            Self::Size => Scalar::U32.lanes(texture.dimension.size_lanes()),
        })
    }

    pub(super) fn allows(self, texture: Texture, found: Shape) -> bool {
        let may_be_unsigned = matches!(
            self,
            Self::Position | Self::Layer | Self::Level | Self::Sample | Self::Component
        );
        self.shape(texture).is_some_and(|wanted| {
            found == wanted || may_be_unsigned && found == wanted.with_scalar(Scalar::U32)
        })
    }
}

/// The operands of a texture op, by what they are for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TextureOperands<'a> {
    /// The type of `texture`.
    pub ty: Texture,
    /// The texture.
    pub texture: Value<'a>,
    /// The sampler.
    pub sampler: Option<Value<'a>>,
    /// The coordinates without the layer: floats where there is a sampler, and else integers.
    pub coords: Option<Value<'a>>,
    /// The layer of an arrayed texture, an integer.
    pub layer: Option<Value<'a>>,
    /// The mip level: a float where there is a sampler, and else an integer.
    pub level: Option<Value<'a>>,
    /// The sample of a multisampled texture.
    pub sample: Option<Value<'a>>,
    /// What is added to the computed mip level.
    pub bias: Option<Value<'a>>,
    /// The derivatives of the coordinates in x and y.
    pub gradients: Option<(Value<'a>, Value<'a>)>,
    /// The depth to compare with.
    pub reference: Option<Value<'a>>,
    /// What is added to the position, in texels.
    pub offset: Option<Value<'a>>,
    /// The channel to gather.
    pub component: Option<Value<'a>>,
    /// The value to store.
    pub texel: Option<Value<'a>>,
}

impl<'a> TextureOperands<'a> {
    /// The operands of `op`, if it is a [`TextureOp`] that takes a texture.
    pub fn of(op: Op<'a>) -> Option<Self> {
        let found =
            Builtin::Texture(TextureOp::of(op)?).resolve(op.context(), op.operands().types())?;
        let find = |wanted: &dyn Fn(Pattern) -> bool| {
            op.operands()
                .get(found.operands.iter().position(|&p| wanted(p))?)
        };
        let part = |wanted: Role| {
            find(&|pattern| matches!(pattern, Pattern::Part(role) if role == wanted))
        };
        Some(Self {
            ty: found.texture?,
            texture: find(&|pattern| matches!(pattern, Pattern::Texture(_)))?,
            sampler: part(Role::Sampler).or(part(Role::ComparisonSampler)),
            coords: part(Role::Coords).or(part(Role::Position)),
            layer: part(Role::Layer),
            level: part(Role::Lod).or(part(Role::Level)),
            sample: part(Role::Sample),
            bias: part(Role::Bias),
            gradients: part(Role::Ddx).zip(part(Role::Ddy)),
            reference: part(Role::Reference),
            offset: part(Role::Offset),
            component: part(Role::Component),
            texel: part(Role::Texel),
        })
    }
}
