//! The names that assembly has, where they are not the dialect's.

use super::grammar::Set;
use super::spelling::{enum_type, enumerant_names};

pub(super) fn rows(sets: &[Set]) -> String {
    let core = &sets[0];
    let mut text = String::from(
        "/// The other names of an instruction.\npub(crate) static OPCODE_ALIASES: &[(&str, Opcode)] = &[\n",
    );
    for row in &core.grammar.instructions {
        for alias in &row.aliases {
            text += &format!("    ({:?}, op::{}),\n", &alias[2..], &row.opname[2..]);
        }
    }
    text += "];\n\n/// The enumerants that the dialect prints under another name than the specification's.\n";
    text += "pub(crate) static SPELLINGS: &[Spelling] = &[\n";
    for kind in &core.grammar.operand_kinds {
        for enumerant in &kind.enumerants {
            let name = &enumerant.enumerant;
            if enumerant_names(&kind.kind, enumerant)[0] != name {
                let def = enum_type(core, &kind.kind);
                text += &format!(
                    "    Spelling {{ def: {def}::DEF, value: {}, name: {name:?} }},\n",
                    enumerant.value()
                );
            }
        }
    }
    text + "];\n"
}
