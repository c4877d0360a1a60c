//! The parts of a Khronos grammar file that the tables need.

use crate::Error;
use serde::Deserialize;
use std::path::Path;

/// The core instructions, which have no prefix or import, or an extended set.
pub(super) struct Set {
    pub(super) grammar: Grammar,
    pub(super) module: &'static str,
    pub(super) prefix: &'static str,
    pub(super) import: &'static str,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Grammar {
    pub(super) major_version: u32,
    pub(super) minor_version: u32,
    pub(super) revision: u32,
    pub(super) instructions: Vec<Instruction>,
    pub(super) operand_kinds: Vec<OperandKind>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Instruction {
    pub(super) opname: String,
    pub(super) aliases: Vec<String>,
    pub(super) opcode: u32,
    pub(super) class: String,
    pub(super) operands: Vec<Operand>,
    #[serde(flatten)]
    pub(super) needs: Needs,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Operand {
    pub(super) kind: String,
    pub(super) name: String,
    pub(super) quantifier: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct OperandKind {
    pub(super) category: String,
    pub(super) kind: String,
    pub(super) enumerants: Vec<Enumerant>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Enumerant {
    pub(super) enumerant: String,
    value: serde_json::Value,
    pub(super) aliases: Vec<String>,
    pub(super) parameters: Vec<Operand>,
    #[serde(flatten)]
    pub(super) needs: Needs,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Needs {
    pub(super) version: Option<String>,
    pub(super) last_version: Option<String>,
    pub(super) capabilities: Vec<String>,
    pub(super) extensions: Vec<String>,
}

impl Grammar {
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        let text = std::fs::read_to_string(path)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        Ok(serde_json::from_str(&text)?)
    }

    pub(super) fn enumeration(&self, name: &str) -> Option<&OperandKind> {
        self.operand_kinds
            .iter()
            .find(|kind| kind.kind == name && !kind.enumerants.is_empty())
    }
}

impl Enumerant {
    /// The files write a value as a number, or as a decimal or hexadecimal string.
    pub(super) fn value(&self) -> u32 {
        let text = match self.value.as_str() {
            Some(text) => text.to_owned(),
            None => self.value.to_string(),
        };
        let parsed = match text.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16),
            None => text.parse(),
        };
        parsed.unwrap_or_else(|_| panic!("`{}` has the value `{text}`", self.enumerant))
    }
}
