//! What the types of an op's results are worked out from.

use crate::declare::{Key, Property};
use crate::{Context, NamedAttr, Op, Type};
use smallvec::SmallVec;

/// The operands' types and the attributes of an op, for its [`infer_results`](super::OpDef::infer_results).
///
/// While the op is being read nothing has checked them, so they may break its constraints.
#[derive(Debug)]
pub struct Inputs<'a> {
    context: &'a Context,
    types: SmallVec<[Type; 8]>,
    /// For each operand of the definition, where its types end.
    ends: SmallVec<[usize; 8]>,
    attrs: &'a [NamedAttr],
}

impl<'a> Inputs<'a> {
    pub(crate) fn new(context: &'a Context, attrs: &'a [NamedAttr]) -> Self {
        Self {
            context,
            types: SmallVec::new(),
            ends: SmallVec::new(),
            attrs,
        }
    }

    /// The inputs of an op that has the `count` operands of its definition.
    pub(crate) fn of(op: Op<'a>, count: usize) -> Self {
        let mut inputs = Self::new(op.context(), op.attrs());
        for index in 0..count {
            inputs.add_operand(op.operand_group(index).types());
        }
        inputs
    }

    pub(crate) fn add_operand(&mut self, types: impl IntoIterator<Item = Type>) {
        self.types.extend(types);
        self.ends.push(self.types.len());
    }

    /// The context of the types.
    pub fn context(&self) -> &'a Context {
        self.context
    }

    /// The types of the values that stand for operand `index` of the definition.
    pub fn operand_types(&self, index: usize) -> &[Type] {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        &self.types[start..self.ends[index]]
    }

    /// The type of operand `index` of the definition, which is one value.
    pub fn operand_type(&self, index: usize) -> Type {
        self.operand_types(index)
            .first()
            .copied()
            .unwrap_or(Type::NONE)
    }

    /// The value of a property.
    pub fn property<T: Property>(&self, key: Key<T>) -> Result<T::Value, String> {
        let name = key.name();
        let entry = self
            .attrs
            .iter()
            .find(|entry| entry.name.as_str(self.context) == name);
        T::read(self.context, entry.map(|entry| entry.value))
            .ok_or_else(|| format!("needs `{name}` to be {}", T::CONSTRAINT.description()))
    }
}
