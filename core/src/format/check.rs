//! Checks that a format can bring back every part of an op.

use super::inference::{InferredType, plan_inferences};
use super::{Element, Group, OptionalGroup};
use crate::definition::{Arity, OPERAND_SEGMENTS, OpDef, RESULT_SEGMENTS, TypeLink, TypedPart};

/// What the elements of a format mention.
#[derive(Default)]
struct Mentions<'d> {
    /// Operands, properties, regions and successors.
    parts: Vec<&'d str>,
    types: Vec<TypedPart>,
    attr_dicts: usize,
    has_prop_dict: bool,
    has_signature: bool,
}

impl<'d> Mentions<'d> {
    fn add(&mut self, def: &'d OpDef, elements: &[Element]) -> Result<(), String> {
        for element in elements {
            match element {
                Element::Token(_) | Element::Space | Element::Glue | Element::Newline => {}
                Element::Operands(Group::Operands) | Element::SignatureOr(_)
                    if def.has_operand_segments() =>
                {
                    return Err("its format must name each operand, because several are optional or variadic".into());
                }
                Element::Operands(group) => self
                    .parts
                    .extend(group.parts(def).map(|part| part.name(def))),
                Element::Property(index, _) => self.parts.push(def.property_defs()[*index].name),
                Element::Region(index) => self.parts.push(def.region_defs()[*index].name),
                Element::Successor(index) => self.parts.push(def.successor_defs()[*index].name),
                Element::Types(group) => self.add_types(def, *group)?,
                Element::FunctionalType(inputs, results) => {
                    self.add_types(def, *inputs)?;
                    self.add_types(def, *results)?;
                }
                Element::AttrDict { .. } => self.attr_dicts += 1,
                Element::PropDict => self.has_prop_dict = true,
                Element::Clauses(clauses) => {
                    for clause in clauses {
                        if !clause.iter().any(|element| can_be_absent(def, element)) {
                            return Err(
                                "each clause of its `oilist` needs a part that can be absent"
                                    .into(),
                            );
                        }
                        self.add(def, clause)?;
                    }
                }
                Element::Custom(_, arguments) => {
                    for argument in arguments {
                        if !argument.is_reference {
                            self.add(def, std::slice::from_ref(&argument.part))?;
                        }
                    }
                }
                Element::SignatureOr(inside) => {
                    self.has_signature = true;
                    self.add(def, inside)?;
                }
                Element::Optional(group) => {
                    check_optional(def, group)?;
                    self.add(def, &group.present)?;
                    self.add(def, &group.absent)?;
                }
            }
        }
        Ok(())
    }

    fn add_types(&mut self, def: &OpDef, group: Group) -> Result<(), String> {
        if group == Group::Results && def.has_result_segments() {
            return Err(
                "its format must name each result, because several are optional or variadic".into(),
            );
        }
        self.types.extend(group.parts(def));
        Ok(())
    }
}

pub(super) fn can_be_absent(def: &OpDef, element: &Element) -> bool {
    match *element {
        Element::Operands(Group::One(part)) | Element::Types(Group::One(part)) => {
            part.arity(def) != Arity::One
        }
        Element::Operands(_) | Element::Types(_) | Element::Region(_) => true,
        Element::Property(index, _) => {
            def.property_defs()[index].is_optional || def.property_defs()[index].default.is_some()
        }
        Element::Successor(index) => def.successor_defs()[index].arity != Arity::One,
        Element::Custom(_, ref arguments) => arguments
            .iter()
            .any(|argument| !argument.is_reference && can_be_absent(def, &argument.part)),
        _ => false,
    }
}

fn check_optional(def: &OpDef, group: &OptionalGroup) -> Result<(), String> {
    if !can_be_absent(def, &group.anchor) {
        return Err("its format has `^` on something that is always there".into());
    }
    match group.first() {
        Some(
            Element::Token(_)
            | Element::Operands(_)
            | Element::Types(_)
            | Element::Property(..)
            | Element::Region(_)
            | Element::Successor(_)
            | Element::Custom(..),
        ) => Ok(()),
        _ => Err("its format has an optional group whose first element cannot tell whether the group is there".into()),
    }
}

impl OptionalGroup {
    /// The element that tells the parser whether the group is there.
    pub(super) fn first(&self) -> Option<&Element> {
        self.present
            .iter()
            .find(|element| !matches!(element, Element::Space | Element::Glue | Element::Newline))
    }
}

/// What a format does not spell, and what it does.
pub(super) struct Coverage {
    pub(super) inferences: Vec<InferredType>,
    /// The attributes that `attr-dict` must leave out.
    pub(super) shown: Vec<Box<str>>,
    pub(super) dict_properties: Vec<Box<str>>,
    pub(super) infers_results: bool,
}

/// The error says which part of an op the format would lose.
pub(super) fn coverage(
    def: &OpDef,
    elements: &[Element],
    links: &[TypeLink],
) -> Result<Coverage, String> {
    let mut mentions = Mentions::default();
    mentions.add(def, elements)?;
    if mentions.attr_dicts != 1 {
        return Err("its format must have exactly one `attr-dict`".into());
    }
    if !mentions.has_signature && links.iter().any(|link| !link.is_enforced) {
        return Err("it uses `usually_as`, so its format needs `signature-or`".into());
    }
    let count = |name: &str| mentions.parts.iter().filter(|part| **part == name).count();
    let operands = def.operand_defs().iter().map(|value| value.name);
    let parts = def.region_defs().iter().chain(def.successor_defs());
    for name in operands.chain(parts.map(|part| part.name)) {
        if count(name) == 0 {
            return Err(format!("its format leaves out `${name}`"));
        }
    }
    if let Some(name) = mentions.parts.iter().find(|name| count(name) > 1) {
        return Err(format!("its format has `${name}` twice"));
    }
    let mut shown = Vec::new();
    let mut dict_properties = Vec::new();
    for property in def.property_defs() {
        if count(property.name) == 1 {
            shown.push(property.name.into());
        } else if mentions.has_prop_dict {
            shown.push(property.name.into());
            dict_properties.push(property.name.into());
        }
    }
    if def.has_operand_segments() {
        shown.push(OPERAND_SEGMENTS.into());
    }
    if def.has_result_segments() {
        shown.push(RESULT_SEGMENTS.into());
    }
    let mut known = mentions.types;
    let mut results = Group::Results.parts(def);
    let infers_results = def.infer_results.is_some() && results.any(|part| !known.contains(&part));
    if infers_results {
        known.extend(Group::Results.parts(def));
    }
    let inferences = plan_inferences(def, known, links)?;
    Ok(Coverage {
        inferences,
        shown,
        dict_properties,
        infers_results,
    })
}
