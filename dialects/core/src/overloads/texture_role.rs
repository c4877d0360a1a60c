//! What the operands and results of core's texture ops are for, and which types they have.

use crate::types::{CoreType, Sampler, Scalar, Shape, Texture};
use koine_ir::{Context, Type};

/// What an operand or result of a texture op is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`koine doc core` has the table of them")]
pub enum TextureRole {
    Sampler,
    ComparisonSampler,
    Coords,
    Position,
    Layer,
    Lod,
    Level,
    Sample,
    Bias,
    Ddx,
    Ddy,
    Reference,
    Offset,
    Component,
    Texel,
    Quad,
    Size,
}

impl TextureRole {
    /// The type of a result that has this role.
    pub(super) fn ty(self, context: &Context, texture: Option<Texture>) -> Option<Type> {
        if self == Self::Sampler {
            return Some(Sampler::Plain.ty(context));
        }
        Some(self.shape(texture?)?.ty(context))
    }

    /// Whether an operand of the type `ty` can have this role.
    pub(super) fn allows(self, context: &Context, texture: Option<Texture>, ty: Type) -> bool {
        if let Some(CoreType::Sampler(sampler)) = CoreType::of(context, ty) {
            return self == Self::ComparisonSampler
                || (self == Self::Sampler && sampler == Sampler::Plain);
        }
        let Some(wanted) = texture.and_then(|texture| self.shape(texture)) else {
            return false;
        };
        let may_be_unsigned = matches!(
            self,
            Self::Position | Self::Layer | Self::Level | Self::Sample | Self::Component
        );
        let found = Shape::of(context, ty);
        found == Some(wanted) || (may_be_unsigned && found == Some(wanted.unsigned()))
    }

    fn shape(self, texture: Texture) -> Option<Shape> {
        let lanes = texture.dimension.coordinate_lanes();
        Some(match self {
            Self::Sampler | Self::ComparisonSampler => return None,
            Self::Offset if texture.dimension.is_cube() => return None,
            Self::Coords | Self::Ddx | Self::Ddy => Scalar::F32.lanes(lanes),
            Self::Position | Self::Offset => Scalar::I32.lanes(lanes),
            Self::Layer | Self::Level | Self::Sample | Self::Component => Scalar::I32.lanes(1),
            Self::Lod | Self::Bias | Self::Reference => Scalar::F32.lanes(1),
            Self::Texel if texture.kind.is_depth() => texture.scalar.lanes(1),
            Self::Texel | Self::Quad => texture.scalar.lanes(4),
            Self::Size => Scalar::U32.lanes(texture.dimension.size_lanes()),
        })
    }
}
