//! A view of a texture op that names its operands.

use super::TextureOp;
use crate::overloads::{Match, Pattern, TextureRole};
use crate::types::Texture;
use koine_ir::{Op, Type, Value};
use smallvec::SmallVec;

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
        let overloads = TextureOp::of(op)?.overloads();
        let types: SmallVec<[Type; 8]> = op.operands().types().collect();
        let found = Match::find(op.context(), overloads, &types)?;
        let is_texture = |pattern: &&Pattern| matches!(pattern, Pattern::Texture(_));
        let texture = op.operand(found.operands.iter().position(is_texture)?);
        let part = |role| operand_for(op, &found, role);
        Some(Self {
            ty: found.texture?,
            texture,
            sampler: part(TextureRole::Sampler).or(part(TextureRole::ComparisonSampler)),
            coords: part(TextureRole::Coords).or(part(TextureRole::Position)),
            layer: part(TextureRole::Layer),
            level: part(TextureRole::Lod).or(part(TextureRole::Level)),
            sample: part(TextureRole::Sample),
            bias: part(TextureRole::Bias),
            gradients: part(TextureRole::Ddx).zip(part(TextureRole::Ddy)),
            reference: part(TextureRole::Reference),
            offset: part(TextureRole::Offset),
            component: part(TextureRole::Component),
            texel: part(TextureRole::Texel),
        })
    }
}

fn operand_for<'a>(op: Op<'a>, found: &Match<'_>, wanted: TextureRole) -> Option<Value<'a>> {
    for (operand, pattern) in op.operands().zip(&found.operands) {
        if let Pattern::Role(role) = pattern
            && *role == wanted
        {
            return Some(operand);
        }
    }
    None
}
