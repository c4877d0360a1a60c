//! Declares constants.

use super::writer::Writer;
use crate::attributes::{ConstantValue, NAME, TypedConstant};
use crate::grammar::{Capability, Opcode, op};
use crate::types;
use crate::types::{check_value, constituent_type};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, AttrKind, Context, Diagnostic, IntBits, Signedness, Type};

/// The most constituents that a splat is spelled out to. Even continued instructions have no use for more.
const MAX_CONSTITUENTS: u64 = 1 << 22;

/// The words of a number. One that is narrower than they are is extended by its signedness.
pub(super) fn number_words(context: &Context, ty: Type, bits: &IntBits) -> Vec<u32> {
    let width = ty.bit_width(context).unwrap_or(32);
    let halves = bits
        .words()
        .iter()
        .flat_map(|&word| [word as u32, (word >> 32) as u32]);
    let mut words: Vec<u32> = halves
        .chain(std::iter::repeat(0))
        .take(width.div_ceil(32) as usize)
        .collect();
    if let Some((_, Signedness::Signed)) = ty.as_integer(context)
        && let Some(last) = words.last_mut()
    {
        let unused = width.wrapping_neg() % 32;
        *last = ((*last << unused) as i32 >> unused) as u32;
    }
    words
}

impl Writer<'_> {
    /// `decorations` is a dictionary.
    pub(super) fn constant_id(
        &mut self,
        constant: TypedConstant,
        decorations: Attr,
    ) -> Result<u32, Diagnostic> {
        if let Some(&id) = self.constants.get(&(constant, decorations)) {
            return Ok(id);
        }
        let context = self.context;
        let id = match ConstantValue::of(context, constant.value) {
            Some(ConstantValue::Symbol) => self.reference_id(constant.value, true)?,
            Some(ConstantValue::Typed(inner)) => with_stack(|| {
                self.constant_id(
                    TypedConstant {
                        names: inner.names.or(constant.names),
                        ..inner
                    },
                    decorations,
                )
            })?,
            _ => {
                let notes = constant.names.map_or(decorations, |names| {
                    decorations.with_entry(context, NAME, Some(names))
                });
                let (opcode, words) = with_stack(|| self.constant_words(constant))?;
                let type_id = self.type_id(constant.ty)?;
                self.declare_once(opcode, Some(type_id), words, notes)?
            }
        };
        self.constants.insert((constant, decorations), id);
        Ok(id)
    }

    /// The opcode and operands of a constant, whose constituents have then been declared.
    pub(super) fn constant_words(
        &mut self,
        constant: TypedConstant,
    ) -> Result<(Opcode, Vec<u32>), Diagnostic> {
        let TypedConstant { value, ty, .. } = constant;
        let context = self.context;
        match ConstantValue::of(context, value) {
            Some(ConstantValue::Null) => return Ok((op::ConstantNull, vec![])),
            Some(ConstantValue::Undef) => return Ok((op::Undef, vec![])),
            Some(ConstantValue::Replicated(part)) => {
                let ids = self.constituent_ids(constant, &[part])?;
                return Ok((op::ConstantCompositeReplicateEXT, ids));
            }
            Some(ConstantValue::Composite(parts)) => {
                return Ok((
                    op::ConstantComposite,
                    self.constituent_ids(constant, parts)?,
                ));
            }
            _ => {}
        }
        match value.kind(context) {
            AttrKind::Integer { .. } if ty == Type::I1 && value == Attr::TRUE => {
                Ok((op::ConstantTrue, vec![]))
            }
            AttrKind::Integer { .. } if ty == Type::I1 => Ok((op::ConstantFalse, vec![])),
            AttrKind::Integer { bits, .. } | AttrKind::Float { bits, .. }
                if value.ty(context) == Some(ty) =>
            {
                Ok((op::Constant, number_words(context, ty, bits)))
            }
            AttrKind::Dense { elements, .. } if check_value(context, value, ty).is_ok() => {
                let scalars: Vec<_> = elements.numbers().collect();
                Ok((
                    op::ConstantComposite,
                    self.dense_constituents(ty, &scalars)?,
                ))
            }
            _ => Err(self.bad_constant(constant)),
        }
    }

    fn constituent_ids(
        &mut self,
        whole: TypedConstant,
        parts: &[Attr],
    ) -> Result<Vec<u32>, Diagnostic> {
        let mut ids = Vec::with_capacity(parts.len());
        for (index, &value) in parts.iter().enumerate() {
            let Some(ty) = constituent_type(self.context, whole.ty, index, value) else {
                return Err(self.bad_constant(whole));
            };
            let part = TypedConstant {
                value,
                ty,
                names: None,
            };
            ids.push(self.constant_id(part, Attr::EMPTY_DICTIONARY)?);
        }
        Ok(ids)
    }

    fn bad_constant(&self, constant: TypedConstant) -> Diagnostic {
        match check_value(self.context, constant.value, constant.ty) {
            Err(mistake) => self.error(format!("this constant {mistake}")),
            Ok(()) => self.error("this constant cannot be written"),
        }
    }

    /// The ids of the constituents of a composite that has these scalars, or this one in every place.
    fn dense_constituents(
        &mut self,
        ty: Type,
        scalars: &[IntBits],
    ) -> Result<Vec<u32>, Diagnostic> {
        let context = self.context;
        let count = types::constituent_count(self.context, ty).unwrap_or(1);
        let limit = if self
            .requirements
            .capabilities
            .contains(&Capability::LongCompositesINTEL)
        {
            MAX_CONSTITUENTS
        } else {
            u16::MAX.into()
        };
        let part = match types::constituent(context, ty, 0) {
            Some(part) if count <= limit && !scalars.is_empty() => part,
            _ => {
                let ty = ty.display(context);
                return Err(self.error(format!(
                    "a constant of type `{ty}` does not fit in an instruction"
                )));
            }
        };
        let mut ids = Vec::new();
        for scalars in scalars.chunks(scalars.len().div_ceil(count as usize)) {
            ids.push(self.dense_constituent(part, scalars)?);
        }
        Ok(ids.into_iter().cycle().take(count as usize).collect())
    }

    fn dense_constituent(&mut self, ty: Type, scalars: &[IntBits]) -> Result<u32, Diagnostic> {
        if types::is_scalar(self.context, ty) {
            let value = Attr::number(self.context, ty, scalars[0].clone());
            let constant = TypedConstant {
                value,
                ty,
                names: None,
            };
            return self.constant_id(constant, Attr::EMPTY_DICTIONARY);
        }
        let words = with_stack(|| self.dense_constituents(ty, scalars))?;
        let type_id = self.type_id(ty)?;
        self.declare_once(
            op::ConstantComposite,
            Some(type_id),
            words,
            Attr::EMPTY_DICTIONARY,
        )
    }
}
