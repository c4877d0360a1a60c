//! The parts of an op that can have a type, by position.

use super::{Arity, OpDef, ValueDef};
use crate::{Attr, Context, Op, Type, Values};

/// An operand, result or property of a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TypedPart {
    Operand(usize),
    Result(usize),
    Property(usize),
}

impl TypedPart {
    pub(crate) fn named(def: &OpDef, name: &str) -> Option<Self> {
        let among = |values: &[ValueDef]| values.iter().position(|value| value.name == name);
        if let Some(index) = among(def.operand_defs()) {
            return Some(Self::Operand(index));
        }
        if let Some(index) = among(def.result_defs()) {
            return Some(Self::Result(index));
        }
        let mut properties = def.property_defs().iter();
        let index = properties.position(|property| property.name == name)?;
        Some(Self::Property(index))
    }

    /// Every operand and result, with its definition.
    pub(crate) fn values(def: &OpDef) -> impl Iterator<Item = (Self, &ValueDef<'_>)> {
        let operands = (0..).map(Self::Operand).zip(def.operand_defs());
        let results = (0..).map(Self::Result).zip(def.result_defs());
        operands.chain(results)
    }

    pub(crate) fn name(self, def: &OpDef) -> &str {
        match self {
            Self::Operand(index) => def.operand_defs()[index].name,
            Self::Result(index) => def.result_defs()[index].name,
            Self::Property(index) => def.property_defs()[index].name,
        }
    }

    pub(crate) fn arity(self, def: &OpDef) -> Arity {
        match self {
            Self::Operand(index) => def.operand_defs()[index].arity,
            Self::Result(index) => def.result_defs()[index].arity,
            Self::Property(index) if def.property_defs()[index].is_optional => Arity::Optional,
            Self::Property(_) => Arity::One,
        }
    }

    /// The operands or results that stand here. A property has none.
    #[inline]
    pub(crate) fn values_in(self, op: Op<'_>) -> Values<'_> {
        match self {
            Self::Operand(index) => op.operand_group(index),
            Self::Result(index) => op.result_group(index),
            Self::Property(_) => op.results().slice(0..0),
        }
    }

    #[inline]
    pub(crate) fn type_in(self, def: &OpDef, op: Op<'_>) -> Option<Type> {
        match self {
            Self::Property(index) => {
                Self::property_type(op.context(), op.attr(def.property_defs()[index].name)?)
            }
            _ => self.values_in(op).types().next(),
        }
    }

    /// The type that a property holds, or else the type that it has.
    pub(crate) fn property_type(context: &Context, value: Attr) -> Option<Type> {
        value.as_type(context).or_else(|| value.ty(context))
    }
}
