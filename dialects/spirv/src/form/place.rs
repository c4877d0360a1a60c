//! From the operands of an instruction to the operands and properties of its op.

use super::layout::{FlagsSlot, Layout, PropertySlot, Slot, storage_class};
use crate::grammar::{Kind, Opcode};
use crate::operand::Operand;
use crate::word::attr_word;
use koine_ir::definition::Arity;
use koine_ir::{Attr, Context, NewOp, Type, ValueId};
use smallvec::SmallVec;
use std::ops::Range;

/// An instruction that is about to become an op.
pub(crate) struct NewInstruction<'a> {
    pub(crate) opcode: Opcode,
    pub(crate) result_type: Option<Type>,
    pub(crate) operands: &'a [Operand],
    /// Whether its result or an operand has a type that the families' rules know nothing of.
    pub(crate) has_regular_type: bool,
    /// Whether something uses its result, though that is `void`.
    pub(crate) keeps_void_result: bool,
}

/// The homes that a layout has found for the operands of one instruction.
pub(crate) struct Placement<'l> {
    /// Positions among the instruction's operands.
    groups: SmallVec<[Range<usize>; 4]>,
    properties: SmallVec<[(&'l str, Attr); 4]>,
    is_declaration: bool,
}

impl Layout {
    /// Finds a home for each operand of `instruction`. `None` if one has none.
    #[inline]
    pub(crate) fn place(
        &self,
        context: &Context,
        instruction: &NewInstruction<'_>,
    ) -> Option<Placement<'_>> {
        let operands = instruction.operands;
        let mut placement = Placement {
            groups: SmallVec::new(),
            properties: SmallVec::new(),
            is_declaration: self.is_declaration,
        };
        let mut next = 0;
        for slot in &self.slots {
            let rest = &operands[next..];
            next += match slot {
                Slot::Values(arity) => {
                    let count = taken(*arity, rest.len())?;
                    if !rest[..count].iter().all(|operand| operand.is_id()) {
                        return None;
                    }
                    placement.groups.push(next..next + count);
                    count
                }
                Slot::Property(property) => placement.add_property(context, property, rest)?,
                Slot::ResultStorageClass => {
                    if *rest.first()? != storage_class(context, instruction.result_type?)? {
                        return None;
                    }
                    1
                }
                Slot::Constant { name, def } => {
                    let Operand::Reference(reference) = *rest.first()? else {
                        return None;
                    };
                    let value = attr_word(context, reference).filter(|&value| def.holds(value))?;
                    placement
                        .properties
                        .push((name, Attr::enumerant(context, def, value)));
                    1
                }
                Slot::Flags(flags) => {
                    let ids = placement.add_flags(context, flags, rest)?;
                    if flags.has_ids {
                        placement.groups.push(next + ids.start..next + ids.end);
                    } else if !ids.is_empty() {
                        return None;
                    }
                    ids.end
                }
            };
        }
        (next == operands.len()).then_some(placement)
    }
}

/// How many of the `available` operands a slot takes.
fn taken(arity: Arity, available: usize) -> Option<usize> {
    match arity {
        Arity::One if available == 0 => None,
        Arity::One | Arity::Optional => Some(available.min(1)),
        Arity::Variadic => Some(available),
    }
}

impl<'l> Placement<'l> {
    /// Places the first operands of `rest`, and says how many.
    fn add_property(
        &mut self,
        context: &Context,
        slot: &'l PropertySlot,
        rest: &[Operand],
    ) -> Option<usize> {
        let count = taken(slot.arity, rest.len())?;
        let mut attrs = SmallVec::<[Attr; 4]>::new();
        for operand in &rest[..count] {
            if operand.as_value().is_some() && !self.is_declaration {
                return None;
            }
            attrs.push(operand.to_attr(context, slot.kind)?);
        }
        if slot.arity == Arity::Variadic && (count > 0 || !slot.is_optional) {
            self.properties
                .push((&slot.name, Attr::array(context, attrs)));
        } else if let Some(&attr) = attrs.first() {
            self.properties.push((&slot.name, attr));
        }
        Some(count)
    }

    /// Places flags and their number, and returns where their ids are in `rest`. Those come last.
    fn add_flags(
        &mut self,
        context: &Context,
        slot: &'l FlagsSlot,
        rest: &[Operand],
    ) -> Option<Range<usize>> {
        let Some(&first) = rest.first() else {
            return slot.is_optional.then_some(0..0);
        };
        let Operand::Literal(flags) = first else {
            return None;
        };
        self.properties
            .push((&slot.name, first.to_attr(context, Kind::Enum(slot.rows))?));
        let mut ids = 1..1;
        for parameter in slot.rows.parameters(flags) {
            let operand = *rest.get(ids.end)?;
            match parameter.kind {
                Kind::Id if operand.is_id() => ids.end += 1,
                kind if ids == (1..1) => {
                    self.properties
                        .push((slot.number.as_ref()?, operand.to_attr(context, kind)?));
                    ids = 2..2;
                }
                _ => return None,
            }
        }
        Some(ids)
    }

    /// `materialize` gives a value for the reference at a position among the operands.
    #[inline]
    pub(crate) fn fill(
        self,
        op: &mut NewOp<'_>,
        operands: &[Operand],
        materialize: &mut dyn FnMut(usize, Attr) -> ValueId,
    ) {
        if self.is_declaration {
            op.operands(operands.iter().filter_map(|operand| operand.as_value()));
        }
        for group in self.groups {
            op.operands(group.filter_map(|position| match operands[position] {
                Operand::Value(value) => Some(value),
                Operand::Reference(reference) => Some(materialize(position, reference)),
                Operand::Literal(_) | Operand::Text(_) => None,
            }));
        }
        for (name, value) in self.properties {
            op.attr(name, value);
        }
    }
}
