//! The effects of one op, where they depend on more than its definition.

use super::{Effects, Interface};
use crate::Op;

/// Gives each op effects of its own, in place of those in its definition: a load may be volatile, say.
#[derive(Clone, Copy, Debug)]
pub struct EffectsOf {
    /// The effects of a verified op.
    pub effects: fn(Op<'_>) -> Effects,
}

impl Interface for EffectsOf {
    fn name(&self) -> &'static str {
        "EffectsOf"
    }
}

impl Op<'_> {
    /// What running the op does, without what is in its regions. One that is not registered may do anything.
    #[inline]
    pub fn effects(self) -> Effects {
        let Some(compiled) = self.op_name().compiled(self.context()) else {
            return Effects::UNKNOWN;
        };
        match compiled.own_effects {
            Some(own) => (own.effects)(self),
            None => compiled.def.all_effects(),
        }
    }
}
