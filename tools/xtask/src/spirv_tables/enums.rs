//! The rows of the enumerations.

use super::grammar::{OperandKind, Set};
use super::instructions::{needs, operands};
use super::spelling::{enum_attribute, enum_type, enumerant_names, snake_case, with_article};

pub(super) fn rows(sets: &[Set]) -> String {
    let mut text = String::from("enumerations! {\n");
    for (position, set) in sets.iter().enumerate() {
        for kind in &set.grammar.operand_kinds {
            // A non-semantic set passes its enumerants as ids of constants, so no operand has their kinds.
            if !kind.enumerants.is_empty() && (position == 0 || is_used(set, kind)) {
                text += &enumeration(set, kind);
            }
        }
    }
    text + "}\n"
}

fn is_used(set: &Set, kind: &OperandKind) -> bool {
    let instructions = set.grammar.instructions.iter();
    let mut operands = instructions.flat_map(|instruction| &instruction.operands);
    operands.any(|operand| operand.kind == kind.kind)
}

fn enumeration(set: &Set, kind: &OperandKind) -> String {
    let name = enum_type(set, &kind.kind);
    let attribute = enum_attribute(&name);
    let words = snake_case(&kind.kind);
    let is_flags = kind.category == "BitEnum";
    let shape = if is_flags { "Flags" } else { "Values" };
    let summary = if is_flags {
        words.trim_end_matches("_flags").replace('_', " ") + " flags"
    } else {
        with_article(&words)
    };
    let mut text = format!("    {name}: {shape}, \"spirv.{attribute}\", {summary:?} {{\n");
    let mut enumerants: Vec<_> = kind.enumerants.iter().collect();
    enumerants.sort_by_key(|enumerant| enumerant.value());
    if is_flags && enumerants[0].value() != 0 {
        text += "        None = 0, [], ANY;\n";
    }
    for enumerant in enumerants {
        let names = enumerant_names(&kind.kind, enumerant).join(" | ");
        text += &format!(
            "        {names} = {}, [{}], {};\n",
            enumerant.value(),
            operands(set, &enumerant.parameters),
            needs(&enumerant.needs)
        );
    }
    text + "    }\n"
}
