//! The order in which bytecode holds the properties of an op that has a definition.

use super::format::since;
use koine_ir::definition::{OPERAND_SEGMENTS, OpDef, RESULT_SEGMENTS, Traits};

/// The three groups of properties, in the order that they are stored in.
pub(super) struct Layout<'d> {
    /// These are in the order of their names.
    pub(super) slots: Vec<Slot<'d>>,
    /// The names of the properties that are stored as one byte.
    pub(super) flags: Vec<&'d str>,
    pub(super) segments: Vec<Segments>,
}

/// A property that is stored as the index of an attribute.
pub(super) struct Slot<'d> {
    pub(super) name: &'d str,
    pub(super) is_optional: bool,
}

/// The sizes of an op's groups of operands or results.
pub(super) struct Segments {
    pub(super) name: &'static str,
    pub(super) count: usize,
}

impl<'d> Layout<'d> {
    /// That of the ops of `def`, in a `version` of the format.
    pub(super) fn of(def: &'d OpDef, version: u64) -> Self {
        let mut segments = Vec::new();
        if def.has_operand_segments() {
            segments.push(Segments {
                name: OPERAND_SEGMENTS,
                count: def.operand_defs().len(),
            });
        }
        if def.has_result_segments() {
            segments.push(Segments {
                name: RESULT_SEGMENTS,
                count: def.result_defs().len(),
            });
        }
        let mut slots = Vec::new();
        let mut flags = Vec::new();
        for property in def.property_defs() {
            if property.constraint().is_native_flag() {
                flags.push(property.name());
                continue;
            }
            slots.push(Slot {
                name: property.name(),
                is_optional: property.is_optional()
                    || property.has_default() && !def.has(Traits::OWN_DEFAULTS),
            });
        }
        if version < since::INLINE_SEGMENTS {
            for Segments { name, .. } in segments.drain(..) {
                slots.push(Slot {
                    name,
                    is_optional: false,
                });
            }
        }
        slots.sort_unstable_by_key(|slot| slot.name);
        Self {
            slots,
            flags,
            segments,
        }
    }
}
