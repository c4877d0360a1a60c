//! The entry for an op.

use super::{Page, code};
use crate::definition::{Arity, Effects, OpDef, PartDef, PropertyDef, ValueDef};

/// One op: its summary, syntax, parts, traits and effects.
pub fn op(def: &OpDef) -> String {
    let mut page = Page::new(&format!("### `{}`", def.name()), def.summary());
    if let Some(format) = def.format_text() {
        page.syntax(def.name(), format);
    }
    let mut rows = Vec::new();
    for operand in def.operand_defs() {
        rows.push(value_row(operand, "operand"));
    }
    for result in def.result_defs() {
        rows.push(value_row(result, "result"));
    }
    for property in def.property_defs() {
        rows.push(property_row(property));
    }
    for region in def.region_defs() {
        rows.push(part_row(region, "region"));
    }
    for successor in def.successor_defs() {
        rows.push(part_row(successor, "successor"));
    }
    page.table(["Part", "Kind", "Must be"], rows.into_iter());
    page.fact(
        "Directly inside",
        def.parent_names().iter().map(|parent| code(parent)),
    );
    page.fact(
        "Traits",
        def.all_traits().iter_names().map(|(name, _)| words(name)),
    );
    page.fact(
        "Interfaces",
        def.all_interfaces()
            .iter()
            .filter(|interface| !interface.name().is_empty())
            .map(|interface| code(interface.name())),
    );
    match def.all_effects() {
        Effects::PURE => page.fact("Effects", ["none".into()]),
        Effects::UNKNOWN => page.fact("Effects", ["any".into()]),
        effects => page.fact("Effects", effects.iter_names().map(|(name, _)| words(name))),
    }
    page.0
}

fn words(constant: &str) -> String {
    constant.to_lowercase().replace('_', " ")
}

fn kind(arity: Arity, noun: &str) -> String {
    match arity {
        Arity::One => noun.into(),
        Arity::Optional => format!("optional {noun}"),
        Arity::Variadic => format!("any number of {noun}s"),
    }
}

fn value_row(value: &ValueDef, noun: &str) -> [String; 3] {
    let set = value.constraint().description();
    let rule = match value.type_rule() {
        None => set.into(),
        Some((rule, source)) if set == crate::definition::TypeConstraint::ANY.description() => {
            format!("of {} `{source}`", rule.description())
        }
        Some((rule, source)) => format!("{set}, with {} `{source}`", rule.description()),
    };
    [code(value.name()), kind(value.arity(), noun), rule]
}

fn property_row(property: &PropertyDef) -> [String; 3] {
    let kind = match (property.is_optional(), property.has_default()) {
        (_, true) => "property with a default",
        (true, false) => "optional property",
        (false, false) => "property",
    };
    let constraint = property.constraint();
    let enumeration = match constraint.enum_def() {
        Some(def) if def.integer.is_some() => {
            let cases: Vec<String> = def.cases().iter().map(|case| code(case.name())).collect();
            format!(": {}", cases.join(", "))
        }
        Some(def) => format!(" (`#{}`)", def.name()),
        None => String::new(),
    };
    [
        code(property.name()),
        kind.into(),
        format!("{}{enumeration}", constraint.description()),
    ]
}

fn part_row(part: &PartDef, noun: &str) -> [String; 3] {
    [code(part.name()), kind(part.arity(), noun), String::new()]
}
