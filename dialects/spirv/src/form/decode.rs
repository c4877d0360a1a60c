//! From an op to the operands of its instruction.

use super::layout::{FlagsSlot, Layout, PropertySlot, Slot, storage_class};
use crate::grammar::Kind;
use crate::operand::Operand;
use koine_ir::definition::Arity;
use koine_ir::{Attr, Op, Values};

impl Layout {
    /// Appends the operands of `op`. `None` if its properties and operands do not agree.
    #[inline]
    pub(crate) fn decode(&self, op: Op<'_>, operands: &mut Vec<Operand>) -> Option<()> {
        let context = op.context();
        let mut group = 0;
        let mut declared_values = self.is_declaration.then(|| op.operands());
        // An optional operand can be left out only with all that come after it.
        let mut has_gap = false;
        // A declaration's last operand holds the parameters of an enumerant before it.
        let mut least = 0;
        for slot in &self.slots {
            let before = operands.len();
            match slot {
                Slot::Values(_) => {
                    operands.extend(op.operand_group(group).ids().map(Operand::Value));
                    group += 1;
                }
                Slot::ResultStorageClass => {
                    operands.push(storage_class(context, op.results().types().next()?)?)
                }
                Slot::Constant { name, def } => {
                    let value = op.attr(name)?.as_enum(context, def)?;
                    operands.push(Operand::unsigned(context, value));
                }
                Slot::Property(property) => {
                    decode_property(op, property, declared_values.as_mut(), operands)?;
                    if let (Kind::Enum(rows), &[Operand::Literal(value)]) =
                        (property.kind, &operands[before..])
                    {
                        least = least.max(operands.len() + rows.parameters(value).count());
                    }
                }
                Slot::Flags(flags) => {
                    let ids = flags.has_ids.then(|| op.operand_group(group));
                    group += usize::from(flags.has_ids);
                    decode_flags(op, flags, ids, operands)?;
                }
            }
            if has_gap && operands.len() != before {
                return None;
            }
            has_gap |= operands.len() == before;
        }
        let has_unused_values = declared_values.is_some_and(|values| !values.is_empty());
        if operands.len() < least || has_unused_values {
            return None;
        }
        Some(())
    }
}

/// `values` has what is left of a declaration's operands.
fn decode_property(
    op: Op<'_>,
    slot: &PropertySlot,
    mut values: Option<&mut Values<'_>>,
    operands: &mut Vec<Operand>,
) -> Option<()> {
    let context = op.context();
    let Some(value) = op.attr(&slot.name) else {
        return Some(());
    };
    let items = if slot.arity == Arity::Variadic {
        value.as_array(context)?
    } else {
        std::slice::from_ref(&value)
    };
    for &item in items {
        operands.push(match &mut values {
            Some(values) if item == Attr::UNIT => Operand::Value(values.next()?.id()),
            _ => Operand::from_attr(context, slot.kind, item)?,
        });
    }
    Some(())
}

fn decode_flags(
    op: Op<'_>,
    slot: &FlagsSlot,
    mut ids: Option<Values<'_>>,
    operands: &mut Vec<Operand>,
) -> Option<()> {
    let context = op.context();
    let flags = op
        .attr(&slot.name)
        .and_then(|flags| flags.as_enum(context, slot.rows.def()));
    let mut number = slot.number.as_ref().and_then(|name| op.attr(name));
    if let Some(flags) = flags {
        operands.push(Operand::Literal(flags));
        for parameter in slot.rows.parameters(flags) {
            operands.push(match parameter.kind {
                Kind::Id => Operand::Value(ids.as_mut()?.next()?.id()),
                kind => Operand::from_attr(context, kind, number.take()?)?,
            });
        }
    }
    if number.is_some() || ids.is_some_and(|ids| !ids.is_empty()) {
        return None;
    }
    Some(())
}
