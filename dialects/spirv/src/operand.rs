//! The operands of an instruction, and how each is written as an attribute.

use crate::grammar::{Kind, OperandRow};
use crate::word::{attr_word, word_attr};
use koine_ir::definition::Arity;
use koine_ir::{Attr, Context, Text, Type, ValueId};

/// One operand of an [`Instruction`](crate::instruction::Instruction).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// The id of a value.
    Value(ValueId),
    /// The id of what a [reference](crate::attributes#references) stands for.
    Reference(Attr),
    /// A number or an enumerant.
    Literal(u32),
    /// A string.
    Text(Text),
}

impl From<ValueId> for Operand {
    fn from(value: ValueId) -> Self {
        Self::Value(value)
    }
}

impl Operand {
    /// The id of an unsigned 32-bit constant, which is how a scope or memory semantics is given.
    pub fn unsigned(context: &Context, value: u32) -> Self {
        Self::Reference(word_attr(context, value))
    }

    /// The value, if it is the id of one.
    pub fn as_value(self) -> Option<ValueId> {
        match self {
            Self::Value(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn is_id(self) -> bool {
        matches!(self, Self::Value(_) | Self::Reference(_))
    }

    /// The operand as an attribute, if it is of this kind. A value is `unit`, and goes elsewhere.
    pub(crate) fn to_attr(self, context: &Context, kind: Kind) -> Option<Attr> {
        Some(match (kind, self) {
            (Kind::Id, Self::Value(_)) => Attr::UNIT,
            (Kind::Id, Self::Reference(reference)) => reference,
            (Kind::Integer, Self::Literal(word)) => word_attr(context, word),
            (Kind::Float, Self::Literal(bits)) => Attr::f32(context, f32::from_bits(bits)),
            (Kind::Enum(rows), Self::Literal(value)) if rows.def().holds(value) => {
                Attr::enumerant(context, rows.def(), value)
            }
            (Kind::String, Self::Text(text)) => Attr::text(context, text),
            _ => return None,
        })
    }

    pub(crate) fn from_attr(context: &Context, kind: Kind, attr: Attr) -> Option<Self> {
        match kind {
            Kind::Id => Some(Self::Reference(attr)),
            Kind::Integer => {
                let number = attr.as_int(context)?;
                if number < i32::MIN.into() || number > u32::MAX.into() {
                    return None;
                }
                Some(Self::Literal(number as u32))
            }
            Kind::Float if attr.ty(context) != Some(Type::F32) => None,
            Kind::Float => Some(Self::Literal(attr.as_bits(context)?.low_word() as u32)),
            Kind::Enum(rows) => attr
                .as_enum(context, rows.def())
                .or_else(|| attr_word(context, attr))
                .map(Self::Literal),
            Kind::String => attr.as_text(context).map(Self::Text),
            Kind::Special => None,
        }
    }
}

/// The kind of each operand that `rows` stand for. The last row repeats if it is variadic.
fn kinds<'a>(rows: impl Iterator<Item = &'a OperandRow>) -> impl Iterator<Item = Kind> {
    rows.flat_map(|row| {
        std::iter::repeat_n(
            row.kind,
            if row.arity == Arity::Variadic {
                usize::MAX
            } else {
                1
            },
        )
    })
}

/// `operands`, which the grammar has already allowed for `rows`, as attributes.
pub(crate) fn operands_to_attrs<'a>(
    context: &Context,
    rows: impl Iterator<Item = &'a OperandRow>,
    operands: &[Operand],
) -> Vec<Attr> {
    operands
        .iter()
        .zip(kinds(rows))
        .filter_map(|(operand, kind)| operand.to_attr(context, kind))
        .collect()
}

/// The operands that `attrs` stand for. `None` if they are not what `rows` ask for.
pub(crate) fn attrs_to_operands<'a>(
    context: &Context,
    rows: impl Iterator<Item = &'a OperandRow>,
    attrs: &[Attr],
) -> Option<Vec<Operand>> {
    let rows: Vec<_> = rows.collect();
    let mut kinds = kinds(rows.iter().copied());
    let mut operands = Vec::with_capacity(attrs.len());
    for &attr in attrs {
        operands.push(Operand::from_attr(context, kinds.next()?, attr)?);
    }
    let required = rows.iter().filter(|row| row.arity == Arity::One).count();
    if operands.len() < required {
        return None;
    }
    Some(operands)
}
