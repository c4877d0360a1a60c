//! Prints an op by its format.

use super::check::can_be_absent;
use super::{Argument, Element, Group, OpFormat, PropertyStyle, property};
use crate::definition::{
    Arity, Bare, Compiled, Directive, Hooks, PartDef, PrintedPart, Traits, TypedPart,
};
use crate::print::{Hidden, Printer};
use crate::{AttrKind, Op, Values};
use smallvec::SmallVec;

impl OpFormat {
    /// Whether the format can bring `op` back whole. It may have no place for the type of a string.
    #[inline]
    pub(crate) fn fits(&self, compiled: &Compiled, op: Op<'_>) -> bool {
        for &index in &self.plain_strings {
            if let Some(value) = compiled.property(op, index)
                && matches!(
                    value.kind(op.context()),
                    AttrKind::String { ty: Some(_), .. }
                )
            {
                return false;
            }
        }
        true
    }

    pub(crate) fn print(&self, compiled: &Compiled, printer: &mut Printer<'_>, op: Op<'_>) {
        Printing {
            format: self,
            compiled,
            op,
        }
        .elements(printer, &self.elements);
    }
}

struct Printing<'a> {
    format: &'a OpFormat,
    compiled: &'a Compiled,
    op: Op<'a>,
}

/// The regions or successors that stand for `defs[index]`.
fn parts<T>(
    all: impl Iterator<Item = T>,
    defs: &[PartDef],
    index: usize,
) -> impl Iterator<Item = T> {
    all.skip(index).take(if defs[index].arity == Arity::One {
        1
    } else {
        usize::MAX
    })
}

impl<'a> Printing<'a> {
    fn elements(&self, printer: &mut Printer<'_>, elements: &[Element]) {
        let op = self.op;
        let def = &self.compiled.def;
        for element in elements {
            match *element {
                Element::Token(ref token) => printer.token(token),
                Element::Space => printer.text(" "),
                Element::Glue => continue,
                Element::Newline => printer.newline(),
                Element::Operands(Group::One(TypedPart::Operand(index)))
                    if self.format.is_fixed =>
                {
                    printer.value(op.operand(index))
                }
                Element::Types(Group::One(TypedPart::Result(index))) if self.format.is_fixed => {
                    printer.ty(op.result(index).ty())
                }
                Element::Types(Group::One(TypedPart::Operand(index))) if self.format.is_fixed => {
                    printer.ty(op.operand(index).ty())
                }
                Element::Operands(group) => printer.values(self.values(group)),
                Element::Types(group) => printer.types(self.values(group).types()),
                Element::FunctionalType(inputs, results) => {
                    printer.function_type(self.values(inputs).types(), self.values(results).types())
                }
                Element::Region(index) => {
                    let hidden = if def.terminator().is_some() {
                        Hidden::TERMINATOR
                    } else {
                        Hidden::empty()
                    };
                    let regions = parts(op.regions(), def.region_defs(), index);
                    printer.list(regions, |printer, region| {
                        printer.region_hiding(region, hidden)
                    })
                }
                Element::PropDict => printer.some_properties(op, &self.format.dict_properties),
                Element::Clauses(ref clauses) => {
                    for clause in clauses {
                        if clause.iter().any(|element| self.is_given(element)) {
                            self.elements(printer, clause);
                        }
                    }
                    continue;
                }
                Element::Custom(directive, ref arguments) => {
                    self.custom(printer, directive, arguments);
                    continue;
                }
                Element::Successor(index) => printer.list(
                    parts(op.successors(), def.successor_defs(), index),
                    Printer::successor,
                ),
                Element::AttrDict { .. } if self.has_only_defaults() => continue,
                Element::AttrDict { has_keyword: false } => {
                    printer.remaining_attrs(op, &self.format.shown, " ")
                }
                Element::AttrDict { has_keyword: true } => {
                    printer.remaining_attrs(op, &self.format.shown, " attributes ")
                }
                Element::Property(index, style) => {
                    let property = &def.property_defs()[index];
                    printer.optional(self.compiled.property(op, index), |printer, value| {
                        match (style, property.constraint.bare) {
                            (
                                PropertyStyle::Bare,
                                Bare::Nothing | Bare::String | Bare::Everything,
                            ) if def.has(Traits::CONSTANT) => printer.attr_or_alias(value),
                            (style, bare) => property::print(printer, value, bare, style),
                        }
                    })
                }
                Element::SignatureOr(_) if !self.has_usual_types() => printer
                    .text(" ")
                    .function_type(op.operands().types(), op.results().types()),
                Element::SignatureOr(ref inside) => {
                    self.elements(printer, inside);
                    continue;
                }
                Element::Optional(ref group) => {
                    if self.is_present(&group.anchor) {
                        self.elements(printer, &group.present);
                    } else {
                        self.elements(printer, &group.absent);
                    }
                    continue;
                }
            };
        }
    }

    fn custom(&self, printer: &mut Printer<'_>, directive: &Directive, arguments: &[Argument]) {
        let mut parts = SmallVec::<[PrintedPart<'_>; 2]>::new();
        for argument in arguments {
            let mut part = PrintedPart {
                values: self.op.operands().slice(0..0),
                attr: None,
            };
            match argument.part {
                Element::Operands(group) | Element::Types(group) => {
                    part.values = self.values(group)
                }
                Element::Property(index, _) => part.attr = self.compiled.property(self.op, index),
                _ => {}
            }
            parts.push(part);
        }
        match directive.hooks {
            Hooks::Parts(_, print) => print(printer, self.op, &parts),
            Hooks::Property(_, print) => {
                if let Some(attr) = parts[0].attr {
                    print(printer, attr);
                }
            }
        }
    }

    fn has_only_defaults(&self) -> bool {
        self.compiled.default_attributes.get() == Some(&self.op.attributes())
    }

    /// Whether `element` is there, though it need not be.
    fn is_given(&self, element: &Element) -> bool {
        can_be_absent(&self.compiled.def, element) && self.is_present(element)
    }

    #[inline(always)]
    fn values(&self, group: Group) -> Values<'a> {
        match group {
            Group::One(TypedPart::Operand(index)) if self.format.is_fixed => {
                self.op.operands().slice(index..index + 1)
            }
            Group::One(TypedPart::Result(index)) if self.format.is_fixed => {
                self.op.results().slice(index..index + 1)
            }
            Group::One(part) => part.values_in(self.op),
            Group::Operands => self.op.operands(),
            Group::Results => self.op.results(),
        }
    }

    fn has_usual_types(&self) -> bool {
        for link in &self.compiled.links {
            if link.is_enforced {
                continue;
            }
            let usual = link.source.type_in(&self.compiled.def, self.op);
            let mut types = link.target.values_in(self.op).types();
            if types.any(|ty| Some(ty) != usual) {
                return false;
            }
        }
        true
    }

    fn is_present(&self, anchor: &Element) -> bool {
        let op = self.op;
        let def = &self.compiled.def;
        match *anchor {
            Element::Operands(group) | Element::Types(group) => !self.values(group).is_empty(),
            Element::Region(index) => {
                parts(op.regions(), def.region_defs(), index).any(|region| region.entry().is_some())
            }
            Element::Successor(index) => op.successors().len() > index,
            Element::Property(index, _) => {
                let Some(value) = self.compiled.property(op, index) else {
                    return false;
                };
                let default = def.property_defs()[index].default;
                default.is_none_or(|default| default(op.context()) != value)
            }
            Element::Custom(_, ref arguments) => arguments
                .iter()
                .any(|argument| !argument.is_reference && self.is_given(&argument.part)),
            _ => true,
        }
    }
}
