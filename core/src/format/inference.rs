//! Plans how to get the types that a format leaves out.

use crate::definition::{Arity, Derivation, OpDef, TypeLink, TypedPart, ValueDef};
use crate::{Context, Type};

/// How to get a type that the format does not spell.
#[derive(Clone, Copy, Debug)]
pub(super) enum Inference {
    Build(fn(&Context) -> Type),
    Derive(Derivation, TypedPart),
}

/// One step of the plan.
#[derive(Clone, Copy, Debug)]
pub(super) struct InferredType {
    pub(super) part: TypedPart,
    pub(super) inference: Inference,
}

/// Finds every type besides those that are `known`, in an order where each source comes before its target.
pub(super) fn plan_inferences(
    def: &OpDef,
    mut known: Vec<TypedPart>,
    links: &[TypeLink],
) -> Result<Vec<InferredType>, String> {
    known.extend((0..def.property_defs().len()).map(TypedPart::Property));
    let mut plan = Vec::new();
    while let Some(step) = next_step(def, &known, links) {
        known.push(step.part);
        plan.push(step);
    }
    for (part, value) in TypedPart::values(def) {
        if !known.contains(&part) {
            return Err(format!(
                "its format has no `type(${})`, and no rule gives that type",
                value.name
            ));
        }
    }
    Ok(plan)
}

fn next_step(def: &OpDef, known: &[TypedPart], links: &[TypeLink]) -> Option<InferredType> {
    for (part, value) in TypedPart::values(def) {
        // Only the text can say how many results an optional or variadic one stands for.
        let has_known_count = matches!(part, TypedPart::Operand(_)) || value.arity == Arity::One;
        if has_known_count
            && !known.contains(&part)
            && let Some(inference) = infer(def, part, value, known, links)
        {
            return Some(InferredType { part, inference });
        }
    }
    None
}

fn infer(
    def: &OpDef,
    part: TypedPart,
    value: &ValueDef,
    known: &[TypedPart],
    links: &[TypeLink],
) -> Option<Inference> {
    if let Some(build) = value.constraint.builder() {
        return Some(Inference::Build(build));
    }
    for link in links {
        if link.target == part && known.contains(&link.source) {
            return Some(Inference::Derive(link.derivation, link.source));
        }
    }
    for link in links {
        let can_go_back = link.derivation.is_reversible() && link.target.arity(def) == Arity::One;
        if can_go_back && link.source == part && known.contains(&link.target) {
            return Some(Inference::Derive(link.derivation, link.target));
        }
    }
    None
}
