//! Where each operand of an instruction is kept in its op.

use super::{Operand, Shape};
use crate::grammar::{Enumeration, Kind, OperandRow, StorageClass};
use crate::types::Pointer;
use koine_ir::definition::{Arity, EnumDef, OpDef, PropertyDef};
use koine_ir::{Attr, Context, NewOp, Op, Type, ValueId};
use smallvec::SmallVec;
use std::ops::{Range, RangeInclusive};

/// The home of one operand of the grammar. Operand groups are used in the order of the definition.
#[derive(Debug)]
enum Slot {
    /// Ids, as the next group of operands.
    Values(Arity),
    /// A property. If it is of ids, `unit` in it stands for the op's next operand.
    Property {
        def: &'static PropertyDef,
        kind: Kind,
        arity: Arity,
    },
    /// The id of an unsigned constant, as an enumerant.
    Constant {
        name: &'static str,
        def: &'static EnumDef,
    },
    /// Flags, a property for their one number, and the next group of operands for their ids.
    Flags {
        def: &'static PropertyDef,
        rows: &'static Enumeration,
        number: Option<&'static str>,
        has_ids: bool,
    },
    /// A storage class that the result's type already gives.
    ResultStorageClass,
}

#[derive(Debug)]
pub(crate) struct Layout {
    slots: Vec<Slot>,
    /// Whether every id is a property, and the op's one group of operands holds those that are values.
    is_declaration: bool,
}

pub(super) fn has_number(rows: &Enumeration) -> bool {
    rows.has_parameter(|kind| !matches!(kind, Kind::Id))
}

pub(super) fn has_ids(rows: &Enumeration) -> bool {
    rows.has_parameter(|kind| matches!(kind, Kind::Id))
}

impl Layout {
    /// Matches `rows` to the operands and properties of `def`, in order. An id takes an operand,
    /// unless its position is in `property_ids`.
    pub(super) fn new(
        def: &'static OpDef,
        rows: &[OperandRow],
        property_ids: &[usize],
        is_declaration: bool,
    ) -> Self {
        let mut groups = def.operand_defs().iter();
        let mut properties = def.property_defs().iter();
        let slot = |(position, row): (usize, &OperandRow)| {
            if matches!(row.kind, Kind::Id) && !is_declaration && !property_ids.contains(&position)
            {
                return groups.next().map(|group| Slot::Values(group.arity()));
            }
            let Some(def) = properties.next() else {
                return matches!(row.kind, Kind::Enum(rows) if rows.def() == StorageClass::DEF)
                    .then_some(Slot::ResultStorageClass);
            };
            Some(match (row.kind, def.constraint().enum_def()) {
                (Kind::Id, Some(enum_def)) => Slot::Constant {
                    name: def.name(),
                    def: enum_def,
                },
                (Kind::Enum(rows), _) if !is_declaration && (has_number(rows) || has_ids(rows)) => {
                    let number = if has_number(rows) {
                        properties.next().map(PropertyDef::name)
                    } else {
                        None
                    };
                    Slot::Flags {
                        def,
                        rows,
                        number,
                        has_ids: has_ids(rows) && groups.next().is_some(),
                    }
                }
                (kind, _) => Slot::Property {
                    def,
                    kind,
                    arity: row.arity,
                },
            })
        };
        Self {
            slots: rows.iter().enumerate().map_while(slot).collect(),
            is_declaration,
        }
    }

    pub(crate) fn is_declaration(&self) -> bool {
        self.is_declaration
    }

    /// How many ids an instruction may have, and nothing else, for its op to have no properties.
    pub(super) fn counts_of_values(&self) -> Option<RangeInclusive<usize>> {
        let mut least = 0;
        let mut most = 0;
        let mut is_open = !self.is_declaration;
        for slot in &self.slots {
            match *slot {
                Slot::Values(Arity::One) if is_open && least == most => {
                    (least, most) = (least + 1, most + 1)
                }
                Slot::Values(Arity::Optional) if is_open && least == most => most += 1,
                Slot::Values(Arity::Variadic) if is_open && least == most => most = usize::MAX,
                Slot::Property { def, .. }
                | Slot::Flags {
                    def,
                    has_ids: false,
                    ..
                } if def.is_optional() => is_open = false,
                Slot::Flags { def, .. } if def.is_optional() && least == most => is_open = false,
                _ => return None,
            }
        }
        (!self.is_declaration).then_some(least..=most)
    }

    /// Finds a home for each of `operands`. `None` if one has none.
    #[inline]
    pub(super) fn place(
        &self,
        context: &Context,
        &Shape {
            operands,
            result_type,
            ..
        }: &Shape<'_>,
    ) -> Option<Placement> {
        let mut placement = Placement {
            groups: SmallVec::new(),
            properties: SmallVec::new(),
            is_declaration: self.is_declaration,
        };
        let mut next = 0;
        for slot in &self.slots {
            let rest = &operands[next..];
            next += match *slot {
                Slot::Values(arity) => {
                    let count = taken(arity, rest.len())
                        .filter(|&count| rest[..count].iter().all(|operand| operand.is_id()))?;
                    placement.groups.push(next..next + count);
                    count
                }
                Slot::Property { def, kind, arity } => {
                    self.place_property(context, (def, kind, arity), rest, &mut placement)?
                }
                Slot::ResultStorageClass => {
                    (rest.first() == Some(&storage_class(context, result_type?)?)).then_some(1)?
                }
                Slot::Constant { name, def } => {
                    let Operand::Reference(reference) = *rest.first()? else {
                        return None;
                    };
                    let value =
                        crate::attr_word(context, reference).filter(|&value| def.holds(value))?;
                    placement
                        .properties
                        .push((name, Attr::enumerant(context, def, value)));
                    1
                }
                Slot::Flags {
                    def,
                    rows,
                    number,
                    has_ids,
                } => {
                    let ids = place_flags(context, (def, rows, number), rest, &mut placement)
                        .filter(|ids| has_ids || ids.is_empty())?;
                    if has_ids {
                        placement.groups.push(next + ids.start..next + ids.end);
                    }
                    ids.end
                }
            };
        }
        (next == operands.len()).then_some(placement)
    }

    fn place_property(
        &self,
        context: &Context,
        (def, kind, arity): (&PropertyDef, Kind, Arity),
        rest: &[Operand],
        placement: &mut Placement,
    ) -> Option<usize> {
        let taken = &rest[..taken(arity, rest.len())?];
        let is_allowed =
            |operand: &&Operand| self.is_declaration || !matches!(operand, Operand::Value(_));
        let attrs = taken
            .iter()
            .map(|operand| Some(operand).filter(is_allowed)?.to_attr(context, kind));
        let attrs: SmallVec<[Attr; 4]> = attrs.collect::<Option<_>>()?;
        let value = match arity {
            Arity::Variadic if !attrs.is_empty() || !def.is_optional() => {
                Some(Attr::array(context, attrs))
            }
            _ => attrs.first().copied(),
        };
        placement
            .properties
            .extend(value.map(|value| (def.name(), value)));
        Some(taken.len())
    }

    /// Appends the operands of `op`. `None` if its properties and operands do not agree.
    #[inline]
    pub(crate) fn decode(&self, op: Op<'_>, operands: &mut Vec<Operand>) -> Option<()> {
        let context = op.context();
        let mut group = 0..;
        let mut values = op.operands();
        let mut next_group = || {
            op.operand_group(group.next().unwrap_or(0))
                .ids()
                .map(Operand::Value)
        };
        // An optional operand can be left out only with all that come after it.
        let mut has_gap = false;
        // A declaration's last operand holds the parameters of an enumerant before it.
        let mut least = 0;
        for slot in &self.slots {
            let before = operands.len();
            match *slot {
                Slot::Values(_) => operands.extend(next_group()),
                Slot::ResultStorageClass => {
                    operands.push(storage_class(context, op.results().types().next()?)?)
                }
                Slot::Constant { name, def } => operands.push(Operand::unsigned(
                    context,
                    op.attr(name)?.as_enum(context, def)?,
                )),
                Slot::Property { def, kind, arity } => {
                    let value = op.attr(def.name());
                    let items = if arity == Arity::Variadic {
                        value.map_or(Some(&[][..]), |list| list.as_array(context))?
                    } else {
                        value.as_slice()
                    };
                    for &item in items {
                        let is_value = item == Attr::UNIT && self.is_declaration;
                        operands.push(if is_value {
                            Operand::Value(values.next()?.id())
                        } else {
                            Operand::from_attr(context, kind, item)?
                        });
                    }
                    if let (Kind::Enum(rows), &[Operand::Literal(value)]) =
                        (kind, &operands[before..])
                    {
                        least = least.max(operands.len() + rows.parameters(value).count());
                    }
                }
                Slot::Flags {
                    def,
                    rows,
                    number,
                    has_ids,
                } => {
                    let flags = op
                        .attr(def.name())
                        .and_then(|flags| flags.as_enum(context, rows.def()));
                    let mut number = number.and_then(|name| op.attr(name));
                    let mut ids = has_ids.then(&mut next_group).into_iter().flatten();
                    operands.extend(flags.map(Operand::Literal));
                    for parameter in flags.into_iter().flat_map(|flags| rows.parameters(flags)) {
                        operands.push(match parameter.kind {
                            Kind::Id => ids.next()?,
                            kind => Operand::from_attr(context, kind, number.take()?)?,
                        });
                    }
                    (number.is_none() && ids.next().is_none()).then_some(())?;
                }
            }
            if has_gap && operands.len() != before {
                return None;
            }
            has_gap |= operands.len() == before;
        }
        (operands.len() >= least && (!self.is_declaration || values.is_empty())).then_some(())
    }
}

fn storage_class(context: &Context, pointer: Type) -> Option<Operand> {
    Pointer::of(context, pointer).map(|pointer| Operand::Literal(pointer.storage_class.0))
}

fn taken(arity: Arity, available: usize) -> Option<usize> {
    match arity {
        Arity::One => (available > 0).then_some(1),
        Arity::Optional => Some(available.min(1)),
        Arity::Variadic => Some(available),
    }
}

/// Places flags and their number, and returns where their ids are in `rest`. Those come last.
fn place_flags(
    context: &Context,
    (def, rows, number): (&PropertyDef, &'static Enumeration, Option<&'static str>),
    rest: &[Operand],
    placement: &mut Placement,
) -> Option<Range<usize>> {
    let Some(&first) = rest.first() else {
        return def.is_optional().then_some(0..0);
    };
    let Operand::Literal(flags) = first else {
        return None;
    };
    placement
        .properties
        .push((def.name(), first.to_attr(context, Kind::Enum(rows))?));
    let mut ids = 1..1;
    for parameter in rows.parameters(flags) {
        let operand = *rest.get(ids.end)?;
        match parameter.kind {
            Kind::Id if operand.is_id() => ids.end += 1,
            kind if ids == (1..1) => {
                placement
                    .properties
                    .push((number?, operand.to_attr(context, kind)?));
                ids = 2..2;
            }
            _ => return None,
        }
    }
    Some(ids)
}

/// The homes that a layout has found for the operands of one instruction.
pub(super) struct Placement {
    groups: SmallVec<[Range<usize>; 4]>,
    properties: SmallVec<[(&'static str, Attr); 4]>,
    is_declaration: bool,
}

impl Placement {
    #[inline]
    pub(super) fn fill(
        self,
        op: &mut NewOp<'_>,
        operands: &[Operand],
        materialize: &mut dyn FnMut(usize, Attr) -> ValueId,
    ) {
        if self.is_declaration {
            op.operands(operands.iter().filter_map(|operand| {
                if let Operand::Value(value) = *operand {
                    Some(value)
                } else {
                    None
                }
            }));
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
