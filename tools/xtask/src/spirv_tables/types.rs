//! The rows of the types that have no syntax of their own.

use super::grammar::Set;
use super::instructions::{NamedOperand, named};
use super::spelling::snake_case;

/// Builtin types stand for some of these, and the dialect defines the others by hand.
const BY_HAND: &str =
    "Void Bool Int Float Matrix Image SampledImage Array RuntimeArray Struct Pointer Function
    ForwardPointer StructContinuedINTEL GraphARM";

/// A module may declare these twice with the same operands, so their decorations are a parameter.
const REPEATABLE: [&str; 2] = ["UntypedPointerKHR", "NodePayloadArrayAMDX"];

pub(super) fn rows(sets: &[Set]) -> String {
    let mut text = String::from("regular_types! {\n");
    for instruction in &sets[0].grammar.instructions {
        let Some(name) = instruction.opname.strip_prefix("OpType") else {
            continue;
        };
        if BY_HAND.split_whitespace().any(|by_hand| by_hand == name) {
            continue;
        }
        let mut params = Vec::new();
        for NamedOperand { name, operand } in named(&instruction.operands) {
            let kind = match operand.kind.as_str() {
                "IdRef" | "IdScope" => "Attr".into(),
                "LiteralString" => "Text".into(),
                "LiteralInteger" => "Int".into(),
                kind => format!("Enum({kind}::DEF)"),
            };
            params.push(match operand.quantifier.as_str() {
                "?" => format!("param({name:?}, {kind}).optional()"),
                "*" => format!("param({name:?}, List(&{kind}))"),
                _ => format!("param({name:?}, {kind})"),
            });
        }
        if REPEATABLE.contains(&name) {
            params.push("DECORATIONS".into());
        }
        let mnemonic = snake_case(name);
        let summary = format!("an `OpType{name}`");
        text += &format!(
            "    Type{name}, \"spirv.{mnemonic}\", {summary:?}, [{}];\n",
            params.join(", ")
        );
    }
    text + "}\n"
}
