//! The path that a `getelementptr` takes through a type.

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
            Self::Element { index, stride } => Some(
                index
                    .ty
                    .shape()?
                    .signed(index.bits()?)
                    .cast_unsigned()
                    .wrapping_mul(stride),
            ),
        }
    }
}

/// A step for each index, and the type that they lead to.
pub(super) fn steps<'u>(
    types: &Types,
    instruction: &'u Instruction,
) -> Result<(Vec<Step<'u>>, Ty), String> {
    let mut steps = Vec::new();
    let mut ty = instruction.ty;
    for index in &instruction.operands[1..] {
        if !index
            .ty
            .shape()
            .is_some_and(|shape| shape.lanes == 1 && !shape.is_float())
        {
            return Err(format!(
                "an index must be one integer, not {}",
                types.describe(index.ty)
            ));
        }
        let element = if steps.is_empty() {
            Some(ty)
        } else {
            types.elements(ty).map(|(element, _)| element)
        };
        let member = index
            .bits()
            .and_then(|position| Some((position as u32, types.member(ty, position)?)));
        let (step, part) = match (element, member) {
            (Some(element), _) => (
                Step::Element {
                    index,
                    stride: types.layout(element).size,
                },
                element,
            ),
            (_, Some((index, (member, offset)))) => (Step::Member { index, offset }, member),
            _ => {
                return Err(format!(
                    "this index leads to no part of {}",
                    types.describe(ty)
                ));
            }
        };
        steps.push(step);
        ty = part;
    }
    Ok((steps, ty))
}

/// The bytes that a `getelementptr` moves by, if they are constant.
pub(super) fn fixed_offset(types: &Types, instruction: &Instruction) -> Option<u64> {
    let (steps, _) = steps(types, instruction).ok()?;
    steps.iter().try_fold(0_u64, |sum, step| {
        Some(sum.wrapping_add(step.offset()?) & types.size.mask())
    })
}
