//! Reads constants.

use super::resolver::Resolver;
use crate::attributes::{ConstantValue, TypedConstant};
use crate::binary::{Fault, Inst};
use crate::evaluate::compose;
use crate::grammar::op;
use crate::names;
use crate::read::globals::{Global, Referent};
use crate::read::numbers::bits;
use crate::types;
use koine_ir::{Attr, Type};

/// A constant made of more constants than this becomes a symbol, so that each use does not repeat it.
const INLINE_LIMIT: u32 = 1024;

impl<'a> Resolver<'a> {
    /// Reads a constant that has no decorations.
    pub(crate) fn read_constant(&mut self, inst: Inst<'a>) -> Result<Referent, Fault> {
        let (mut constant, size) = self.constant(inst)?;
        if size > INLINE_LIMIT {
            let symbol = self.name_symbol(inst)?;
            self.declare(inst, symbol.reference, None)?;
            return Ok(symbol);
        }
        let notes = self.notes(inst.id)?;
        if !notes.names.is_empty() {
            constant.names = Some(names::to_attr(self.context, &notes.names));
        }
        Ok(Referent {
            global: Global::Constant(constant, size),
            reference: constant.to_reference(self.context),
        })
    }

    /// The value of a constant or of a scalar spec constant, and how many constants it is made of.
    pub(crate) fn constant(&mut self, inst: Inst<'a>) -> Result<(TypedConstant, u32), Fault> {
        let context = self.context;
        let ty = self.ty(inst, inst.type_id)?;
        let mut size = 1;
        let value = match inst.opcode {
            op::Constant | op::SpecConstant => {
                Attr::number(context, ty, bits(context, inst, ty, inst.operands)?)
            }
            op::ConstantComposite | op::ConstantCompositeReplicateEXT => {
                let ids =
                    self.index
                        .continued(inst, inst.operands, op::ConstantCompositeContinuedINTEL);
                let mut parts = Vec::with_capacity(ids.len());
                for (index, id) in ids.into_iter().enumerate() {
                    parts.push(self.constituent(inst, ty, index, id, &mut size)?);
                }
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
        let Referent { global, reference } = self.resolve(inst, id)?;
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
            match TypedConstant::of(context, reference) {
                Some(constant) => Ok(constant.to_attr(context)),
                None => Ok(reference),
            }
        } else {
            Err(inst.fault(format_args!(
                "%{id} is not of the type of constituent {index}"
            )))
        }
    }
}
