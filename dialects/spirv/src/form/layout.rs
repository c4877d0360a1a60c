//! Where each operand of an instruction is kept in its op.

use crate::grammar::{Enumeration, Kind, OperandRow, StorageClass};
use crate::operand::Operand;
use crate::types::Pointer;
use koine_ir::definition::{Arity, EnumDef, OpParts, PropertyDef};
use koine_ir::{Context, Type};
use std::ops::RangeInclusive;

/// Which of an instruction's ids are kept as properties rather than operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IdHomes {
    /// Those at these positions among the grammar's operands.
    PropertiesAt(&'static [usize]),
    /// All of them, so that the op can stand outside a function. Its one group of operands holds those that are values.
    Declaration,
}

/// The home of one operand of the grammar. Operand groups are used in the order of the definition.
#[derive(Debug)]
pub(super) enum Slot {
    /// Ids, as the next group of operands.
    Values(Arity),
    Property(PropertySlot),
    /// The id of an unsigned constant, as an enumerant.
    Constant {
        name: String,
        def: &'static EnumDef,
    },
    Flags(FlagsSlot),
    /// A storage class that the result's type already gives.
    ResultStorageClass,
}

/// A property. If it is of ids, `unit` in it stands for the op's next operand.
#[derive(Debug)]
pub(super) struct PropertySlot {
    pub(super) name: String,
    pub(super) is_optional: bool,
    pub(super) kind: Kind,
    pub(super) arity: Arity,
}

/// Flags whose cases take parameters.
#[derive(Debug)]
pub(super) struct FlagsSlot {
    pub(super) name: String,
    pub(super) is_optional: bool,
    pub(super) rows: &'static Enumeration,
    /// The property for their one number.
    pub(super) number: Option<String>,
    /// Whether the next group of operands holds their ids.
    pub(super) has_ids: bool,
}

/// A slot for each operand of the grammar, as far as the op has one.
#[derive(Debug)]
pub(crate) struct Layout {
    pub(super) slots: Vec<Slot>,
    pub(super) is_declaration: bool,
}

pub(crate) fn has_number(rows: &Enumeration) -> bool {
    rows.has_parameter(|kind| !matches!(kind, Kind::Id))
}

pub(crate) fn has_ids(rows: &Enumeration) -> bool {
    rows.has_parameter(|kind| matches!(kind, Kind::Id))
}

impl Layout {
    /// Matches `rows` to the operands and properties of a definition, in order.
    pub(super) fn new(parts: &OpParts<'_>, rows: &[OperandRow], homes: IdHomes) -> Self {
        let is_declaration = homes == IdHomes::Declaration;
        let mut groups = parts.operands.iter();
        let mut properties = parts.properties.iter();
        let mut slots = Vec::new();
        for (position, row) in rows.iter().enumerate() {
            let is_operand = match (row.kind, homes) {
                (Kind::Id, IdHomes::PropertiesAt(positions)) => !positions.contains(&position),
                _ => false,
            };
            if is_operand {
                let Some(group) = groups.next() else { break };
                slots.push(Slot::Values(group.arity()));
                continue;
            }
            let Some(property) = properties.next() else {
                if matches!(row.kind, Kind::Enum(rows) if rows.def() == StorageClass::DEF) {
                    slots.push(Slot::ResultStorageClass);
                    continue;
                }
                break;
            };
            let name = property.name().to_owned();
            let is_optional = property.is_optional();
            slots.push(match (row.kind, property.constraint().enum_def()) {
                (Kind::Id, Some(def)) => Slot::Constant { name, def },
                (Kind::Enum(rows), _) if !is_declaration && (has_number(rows) || has_ids(rows)) => {
                    let number = if has_number(rows) {
                        properties.next()
                    } else {
                        None
                    };
                    let number = number.map(PropertyDef::name).map(str::to_owned);
                    let has_ids = has_ids(rows) && groups.next().is_some();
                    Slot::Flags(FlagsSlot {
                        name,
                        is_optional,
                        rows,
                        number,
                        has_ids,
                    })
                }
                (kind, _) => Slot::Property(PropertySlot {
                    name,
                    is_optional,
                    kind,
                    arity: row.arity,
                }),
            });
        }
        Self {
            slots,
            is_declaration,
        }
    }

    pub(crate) fn is_declaration(&self) -> bool {
        self.is_declaration
    }

    /// How many ids an instruction may have, and nothing else, for its op to have no properties.
    pub(super) fn counts_of_values(&self) -> Option<RangeInclusive<usize>> {
        if self.is_declaration {
            return None;
        }
        let mut least = 0;
        let mut most = 0;
        let mut takes_values = true;
        for slot in &self.slots {
            let is_fixed = least == most;
            match slot {
                Slot::Values(arity) if takes_values && is_fixed => match arity {
                    Arity::One => {
                        least += 1;
                        most += 1;
                    }
                    Arity::Optional => most += 1,
                    Arity::Variadic => most = usize::MAX,
                },
                Slot::Property(property) if property.is_optional => takes_values = false,
                Slot::Flags(flags) if flags.is_optional && (!flags.has_ids || is_fixed) => {
                    takes_values = false
                }
                _ => return None,
            }
        }
        Some(least..=most)
    }
}

/// The operand that [`Slot::ResultStorageClass`] stands for.
pub(super) fn storage_class(context: &Context, pointer: Type) -> Option<Operand> {
    Pointer::of(context, pointer).map(|pointer| Operand::Literal(pointer.storage_class.0))
}
