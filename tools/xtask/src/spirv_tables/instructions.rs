//! The rows of the instructions.

use super::grammar::{Instruction, Needs, Operand, Set};
use super::spelling::{enum_type, snake_case};

pub(super) fn rows(sets: &[Set]) -> String {
    let mut text = String::from("instruction_sets! {\n");
    for (position, set) in sets.iter().enumerate() {
        text += &format!(
            "    {position} {}, {:?}, {:?} {{\n",
            set.module, set.prefix, set.import
        );
        let mut instructions: Vec<_> = set.grammar.instructions.iter().collect();
        instructions.sort_by_key(|instruction| instruction.opcode);
        for instruction in instructions {
            text += &row(set, instruction, position == 0);
        }
        text += "    }\n";
    }
    text + "}\n"
}

fn row(set: &Set, instruction: &Instruction, is_core: bool) -> String {
    let has = |kind: &str| {
        instruction
            .operands
            .iter()
            .any(|operand| operand.kind == kind)
    };
    let result = if !is_core || has("IdResultType") {
        "Typed"
    } else if has("IdResult") {
        "Untyped"
    } else {
        "Nothing"
    };
    let class = match instruction.class.as_str() {
        "Arithmetic" | "Bit" | "Composite" | "Conversion" | "Relational_and_Logical" => {
            "Computation"
        }
        _ if instruction.opname.starts_with("OpType") => "Type",
        "Constant-Creation" | "Debug" | "Extension" | "Mode-Setting" => "Declaration",
        _ => "Other",
    };
    let name = if is_core {
        instruction.opname.trim_start_matches("Op")
    } else {
        &instruction.opname
    };
    let number = instruction.opcode;
    let operands = operands(set, &instruction.operands);
    let needs = needs(&instruction.needs);
    format!("        {name} = {number}, {class}, {result}, [{operands}], {needs};\n")
}

pub(super) struct NamedOperand<'a> {
    pub(super) name: String,
    pub(super) operand: &'a Operand,
}

/// The operands that are neither the result nor its type, each with a name that no other has.
pub(super) fn named(all: &[Operand]) -> Vec<NamedOperand<'_>> {
    // These names belong to the attributes and the result that any op can have.
    const RESERVED: [&str; 9] = [
        "result",
        "result_type",
        "sym_name",
        "values",
        "import",
        "forward_refs",
        "before_phis",
        "before_parameters",
        "after_terminator",
    ];
    let mut named: Vec<NamedOperand<'_>> = Vec::new();
    for operand in all
        .iter()
        .filter(|operand| !operand.kind.starts_with("IdResult"))
    {
        let written = operand.name.split([',', '\n', '+']).next().unwrap_or("");
        let mut name = snake_case(if written.is_empty() {
            &operand.kind
        } else {
            written
        });
        if operand.quantifier == "*" {
            name = name
                .replace("_0_", "_")
                .trim_end_matches(['0', '1', '_'])
                .into();
        }
        if name.starts_with("the_name_of") {
            name = "name".into();
        }
        if name.starts_with(|c: char| c.is_ascii_digit()) || RESERVED.contains(&name.as_str()) {
            name.insert_str(0, "the_");
        }
        if named.iter().any(|seen| seen.name == name) {
            name.insert_str(0, "second_");
        }
        named.push(NamedOperand { name, operand });
    }
    named
}

pub(super) fn operands(set: &Set, all: &[Operand]) -> String {
    let mut texts = Vec::new();
    for NamedOperand { name, operand } in named(all) {
        let kind = match operand.kind.as_str() {
            "IdRef" | "IdScope" | "IdMemorySemantics" | "PairIdRefIdRef" => "Id".into(),
            "LiteralInteger" | "LiteralExtInstInteger" | "LiteralSpecConstantOpInteger" => {
                "Integer".into()
            }
            "LiteralString" => "String".into(),
            "LiteralFloat" => "Float".into(),
            "LiteralContextDependentNumber"
            | "PairLiteralIntegerIdRef"
            | "PairIdRefLiteralInteger" => "Special".into(),
            kind => format!("Enum({}::ROWS)", enum_type(set, kind)),
        };
        let arity = match operand.quantifier.as_str() {
            "?" => "optional",
            "*" => "any",
            _ => "one",
        };
        texts.push(format!("{arity}({name:?}, {kind})"));
    }
    texts.join(", ")
}

pub(super) fn needs(needs: &Needs) -> String {
    let minor = |version: &str| version.trim_start_matches("1.").to_owned();
    let mut text = match needs.version.as_deref() {
        None | Some("1.0") => "ANY".into(),
        Some("None") => "NO_VERSION".into(),
        Some(version) => format!("since({})", minor(version)),
    };
    if let Some(last) = &needs.last_version {
        text += &format!(".until({})", minor(last));
    }
    if !needs.capabilities.is_empty() {
        let names: Vec<_> = needs
            .capabilities
            .iter()
            .map(|name| format!("Capability::{name}"))
            .collect();
        text += &format!(".with(&[{}])", names.join(", "));
    }
    if !needs.extensions.is_empty() {
        text += &format!(".or(&{:?})", needs.extensions);
    }
    text
}
