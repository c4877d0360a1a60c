//! The path that a `getelementptr` takes through a type.

use super::refusal::Refusal;
use crate::shape::Shape;
use crate::tree::{Instruction, Operand};
use crate::types::{Ty, Types};

pub(super) enum Step<'u> {
    Member { index: u32, offset: u64 },
    Element { index: &'u Operand, stride: u64 },
}

impl Step<'_> {
    /// The bytes that it moves by, if they are constant. Like all offsets, they wrap.
    pub(super) fn offset(&self) -> Option<u64> {
        match *self {
            Self::Member { offset, .. } => Some(offset),
            Self::Element { index, stride } => {
                let count = index.ty.shape()?.signed(index.bits()?);
                Some(count.cast_unsigned().wrapping_mul(stride))
            }
        }
    }
}

pub(super) struct Path<'u> {
    /// One for each index.
    pub(super) steps: Vec<Step<'u>>,
    /// The type that they lead to.
    pub(super) end: Ty,
}

impl<'u> Path<'u> {
    pub(super) fn of(types: &Types, instruction: &'u Instruction) -> Result<Self, Refusal> {
        let mut steps = Vec::new();
        let mut ty = instruction.ty;
        for index in &instruction.operands[1..] {
            if !index.ty.shape().is_some_and(Shape::is_one_int) {
                return Err(Refusal::new(format!(
                    "an index must be one integer, not {}",
                    types.describe(index.ty)
                )));
            }
            if steps.is_empty() {
                steps.push(Step::Element {
                    index,
                    stride: types.layout(ty).size,
                });
            } else if let Some(elements) = types.elements(ty) {
                ty = elements.ty;
                steps.push(Step::Element {
                    index,
                    stride: types.layout(ty).size,
                });
            } else if let Some(position) = index.bits()
                && let Some(member) = types.member(ty, position)
            {
                ty = member.ty;
                steps.push(Step::Member {
                    index: position as u32,
                    offset: member.offset,
                });
            } else {
                return Err(Refusal::new(format!(
                    "this index leads to no part of {}",
                    types.describe(ty)
                )));
            }
        }
        Ok(Self { steps, end: ty })
    }
}

/// The bytes that a `getelementptr` moves by, if they are constant.
pub(super) fn fixed_offset(types: &Types, instruction: &Instruction) -> Option<u64> {
    let mut sum = 0_u64;
    for step in Path::of(types, instruction).ok()?.steps {
        sum = sum.wrapping_add(step.offset()?);
    }
    Some(sum & types.size.mask())
}
