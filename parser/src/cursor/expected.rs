//! What could stand at a place in the text.

use super::quote;
use crate::grammar::{A_BLOCK, A_SYMBOL, A_TYPE, A_VALUE, AN_ATTRIBUTE, AN_OP};
use koine_ir::definition::EnumDef;

/// A keyword or punctuation. One that is too long for this is read, but never suggested.
pub type ShortToken = arrayvec::ArrayString<44>;

/// Something that could stand at a place in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expected {
    /// This keyword or punctuation.
    Token(ShortToken),
    /// A case of this enumeration.
    Enumerant(&'static EnumDef),
    /// A type.
    Type,
    /// An attribute.
    Attribute,
    /// `%name`
    Value,
    /// `^name`
    Block,
    /// `@name`
    Symbol,
    /// An op.
    Op,
}

impl Expected {
    pub(super) fn described(self) -> String {
        match self {
            Self::Token(token) => quote(&token),
            Self::Enumerant(def) => def.summary().into(),
            Self::Type => A_TYPE.into(),
            Self::Attribute => AN_ATTRIBUTE.into(),
            Self::Value => A_VALUE.into(),
            Self::Block => A_BLOCK.into(),
            Self::Symbol => A_SYMBOL.into(),
            Self::Op => AN_OP.into(),
        }
    }
}
