//! Reads constants.

use super::globals::{Global, Resolver};
use crate::attributes::{ConstantValue, TypedConstant};
use crate::binary::{Fault, Inst};
use crate::evaluate::compose;
use crate::grammar::{Opcode, op};
use crate::names;
use crate::types;
use koine_ir::{Attr, Context, IntBits, Type};

/// A constant made of more constants than this becomes a symbol, so that each use does not repeat it.
const INLINE_LIMIT: u32 = 1024;

pub(super) fn is_constant(opcode: Opcode) -> bool {
    matches!(
        opcode,
        op::Constant
            | op::ConstantTrue
            | op::ConstantFalse
            | op::ConstantComposite
            | op::ConstantNull
            | op::ConstantCompositeReplicateEXT
            | op::Undef
    )
}

/// The number of type `ty` in `words`.
pub(super) fn bits(
    context: &Context,
    inst: Inst<'_>,
    ty: Type,
    words: &[u32],
) -> Result<IntBits, Fault> {
    let width = ty
        .bit_width(context)
        .filter(|width| ty != Type::I1 && width.div_ceil(32) as usize == words.len());
    let width = width.ok_or_else(|| {
        inst.fault(format_args!(
            "its literal is not a number of type `{}`",
            ty.display(context)
        ))
    })?;
    // Compilers differ on which numbers have their sign extended, so either filling passes.
    let used = width % 32;
    if used != 0
        && words
            .last()
            .is_some_and(|last| ![0, u32::MAX >> used].contains(&(last >> used)))
    {
        return Err(inst.fault(format_args!(
            "its literal does not fit in `{}`",
            ty.display(context)
        )));
    }
    Ok(IntBits::from_words(
        words.chunks(2).map(|pair| {
            pair.iter()
                .rev()
                .fold(0, |high, &word| high << 32 | u64::from(word))
        }),
        width,
    ))
}

impl<'a> Resolver<'a> {
    /// Reads a constant that has no decorations.
    pub(super) fn read_constant(&mut self, inst: Inst<'a>) -> Result<(Global, Attr), Fault> {
        let (mut constant, size) = self.constant(inst)?;
        if size > INLINE_LIMIT {
            let symbol = self.name_symbol(inst)?;
            return self.declare(inst, symbol.1, None).map(|()| symbol);
        }
        let notes = self.notes(inst.id)?;
        constant.names =
            (!notes.names.is_empty()).then(|| names::to_attr(self.context, &notes.names));
        Ok((
            Global::Constant(constant, size),
            constant.to_reference(self.context),
        ))
    }

    /// The value of a constant or of a scalar spec constant, and how many constants it is made of.
    pub(super) fn constant(&mut self, inst: Inst<'a>) -> Result<(TypedConstant, u32), Fault> {
        let context = self.context;
        let ty = self.ty(inst, inst.type_id)?;
        let mut size = 1;
        let value = match inst.opcode {
            op::Constant | op::SpecConstant => {
                Attr::number(context, ty, bits(context, inst, ty, inst.operands)?)
            }
            op::ConstantComposite | op::ConstantCompositeReplicateEXT => {
                let ids = [inst.operands]
                    .into_iter()
                    .chain(
                        self.index
                            .continuations(inst, op::ConstantCompositeContinuedINTEL),
                    )
                    .flatten();
                let parts: Vec<_> = ids
                    .enumerate()
                    .map(|(index, &id)| self.constituent(inst, ty, index, id, &mut size))
                    .collect::<Result<_, _>>()?;
                match *parts {
                    [only] if inst.opcode != op::ConstantComposite => {
                        ConstantValue::replicated(context, only)
                    }
                    _ if inst.opcode != op::ConstantComposite => {
                        return Err(inst.fault("it must have one operand"));
                    }
                    _ => compose(context, ty, parts),
                }
            }
            _ if !inst.operands.is_empty() => return Err(inst.fault("it has too many operands")),
            op::ConstantNull => ConstantValue::null(context),
            op::Undef => ConstantValue::undef(context),
            _ if ty != Type::I1 => return Err(inst.fault("its type is not the boolean")),
            opcode => Attr::bool(matches!(opcode, op::ConstantTrue | op::SpecConstantTrue)),
        };
        Ok((
            TypedConstant {
                value,
                ty,
                names: None,
            },
            size,
        ))
    }

    fn constituent(
        &mut self,
        inst: Inst<'_>,
        composite: Type,
        index: usize,
        id: u32,
        size: &mut u32,
    ) -> Result<Attr, Fault> {
        let context = self.context;
        let (global, reference) = self.resolve(inst, id)?;
        let (found, value, count) = match global {
            Global::Constant(constant, count) => {
                (constant.ty, constant.to_constituent(context), count)
            }
            Global::Variable(ty) | Global::Symbol(Some(ty)) => (ty, reference, 1),
            _ => return Err(inst.fault(format_args!("%{id} is not a constant"))),
        };
        *size = size.saturating_add(count);
        if types::constituent(context, composite, index as u64) == Some(found) {
            Ok(value)
        } else if types::has_open_constituents(context, composite) {
            Ok(TypedConstant::of(context, reference)
                .map_or(reference, |constant| constant.to_attr(context)))
        } else {
            Err(inst.fault(format_args!(
                "%{id} is not of the type of constituent {index}"
            )))
        }
    }
}
