//! Checks that a format can bring back every part of an op, and plans the types that it leaves out.

use super::{Element, Group, Inference, OptionalGroup};
use crate::definition::{Arity, OPERAND_SEGMENTS, OpDef, Place, RESULT_SEGMENTS, TypeLink};

/// What the elements of a format mention.
#[derive(Default)]
struct Mentions<'d> {
    /// Operands, properties, regions and successors.
    parts: Vec<&'d str>,
    types: Vec<Place>,
    attr_dicts: usize,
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
                    .extend(group.places(def).map(|place| place.name(def))),
                Element::Property(index, _) => self.parts.push(def.property_defs()[*index].name),
                Element::Region(index) => self.parts.push(def.region_defs()[*index].name),
                Element::Successor(index) => self.parts.push(def.successor_defs()[*index].name),
                Element::Types(group) => self.add_types(def, *group)?,
                Element::FunctionalType(inputs, results) => self
                    .add_types(def, *inputs)
                    .and(self.add_types(def, *results))?,
                Element::AttrDict { .. } => self.attr_dicts += 1,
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
        self.types.extend(group.places(def));
        Ok(())
    }
}

fn check_optional(def: &OpDef, group: &OptionalGroup) -> Result<(), String> {
    let can_be_absent = match group.anchor {
        Element::Operands(Group::One(place)) | Element::Types(Group::One(place)) => {
            place.arity(def) != Arity::One
        }
        Element::Operands(_) | Element::Types(_) | Element::Region(_) => true,
        Element::Property(index, _) => {
            def.property_defs()[index].is_optional || def.property_defs()[index].default.is_some()
        }
        Element::Successor(index) => def.successor_defs()[index].arity != Arity::One,
        _ => false,
    };
    if !can_be_absent {
        return Err("its format has `^` on something that is always there".into());
    }
    match group.first() {
        Some(
            Element::Token(_)
            | Element::Operands(_)
            | Element::Types(_)
            | Element::Property(..)
            | Element::Region(_)
            | Element::Successor(_),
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

type Coverage = (Vec<(Place, Inference)>, Vec<Box<str>>);

/// The inferences, and the attributes that `attr-dict` must leave out.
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
    let required = def.operand_defs().iter().map(|value| value.name).chain(
        def.region_defs()
            .iter()
            .chain(def.successor_defs())
            .map(|part| part.name),
    );
    if let Some(name) = required.into_iter().find(|name| count(name) == 0) {
        return Err(format!("its format leaves out `${name}`"));
    }
    if let Some(name) = mentions.parts.iter().find(|name| count(name) > 1) {
        return Err(format!("its format has `${name}` twice"));
    }
    let mut shown: Vec<_> = def
        .property_defs()
        .iter()
        .map(|property| property.name)
        .filter(|name| count(name) == 1)
        .collect();
    if def.has_operand_segments() {
        shown.push(OPERAND_SEGMENTS);
    }
    if def.has_result_segments() {
        shown.push(RESULT_SEGMENTS);
    }
    Ok((
        plan_inferences(def, mentions.types, links)?,
        shown.into_iter().map(Box::from).collect(),
    ))
}

fn plan_inferences(
    def: &OpDef,
    mut known: Vec<Place>,
    links: &[TypeLink],
) -> Result<Vec<(Place, Inference)>, String> {
    let mut plan = Vec::new();
    loop {
        let is_known = |place: Place| matches!(place, Place::Property(_)) || known.contains(&place);
        let mut unknown = Place::values(def)
            .filter(|&(place, _)| !is_known(place))
            .peekable();
        let Some(&(first, _)) = unknown.peek() else {
            return Ok(plan);
        };
        // Only the text can say how many results an optional or variadic one stands for.
        let mut inferable = unknown.filter(|&(place, value)| {
            matches!(place, Place::Operand(_)) || value.arity == Arity::One
        });
        let step = inferable.find_map(|(place, value)| {
            let forward = links
                .iter()
                .find(|link| link.target == place && is_known(link.source));
            let backward = links.iter().find(|link| {
                link.source == place
                    && link.derivation.is_reversible()
                    && is_known(link.target)
                    && link.target.arity(def) == Arity::One
            });
            let inference = (value.constraint.builder().map(Inference::Build))
                .or(forward.map(|link| Inference::Derive(link.derivation, link.source)))
                .or(backward.map(|link| Inference::Derive(link.derivation, link.target)));
            inference.map(|inference| (place, inference))
        });
        let step = step.ok_or_else(|| {
            format!(
                "its format has no `type(${})`, and no rule gives that type",
                first.name(def)
            )
        })?;
        known.push(step.0);
        plan.push(step);
    }
}
