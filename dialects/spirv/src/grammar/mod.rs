//! What the Khronos grammar says: every opcode and enumerant, with its operands and what it needs.

#[macro_use]
mod macros;
mod opcode;

#[rustfmt::skip]
#[expect(missing_docs, non_upper_case_globals, reason = "these are the specification's names, and it documents them")]
mod generated {
    use super::Kind::*;
    use super::*;

    include!("generated/assembly.rs");
    include!("generated/enums.rs");
    include!("generated/instructions.rs");
}

pub use generated::*;
pub use opcode::Opcode;
pub(crate) use opcode::{InstructionRow, OPCODE_COUNT, Set};

use koine_ir::definition::{Arity, EnumCase, EnumDef};
use std::fmt;

/// The grammar's classes, as far as they tell what an instruction does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// Its result follows from its operands.
    Computation,
    Type,
    /// It stands outside functions.
    Declaration,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Produces {
    Nothing,
    Untyped,
    Typed,
}

/// An operand of an instruction, or a parameter of an enumerant.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OperandRow {
    /// The name, in snake case.
    pub name: &'static str,
    /// What it is.
    pub kind: Kind,
    /// How many it stands for.
    pub arity: Arity,
}

const fn one(name: &'static str, kind: Kind) -> OperandRow {
    OperandRow {
        name,
        kind,
        arity: Arity::One,
    }
}

const fn optional(name: &'static str, kind: Kind) -> OperandRow {
    OperandRow {
        name,
        kind,
        arity: Arity::Optional,
    }
}

const fn any(name: &'static str, kind: Kind) -> OperandRow {
    OperandRow {
        name,
        kind,
        arity: Arity::Variadic,
    }
}

/// What an operand is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Kind {
    /// An id.
    Id,
    /// A 32-bit number.
    Integer,
    /// The bits of an `f32`.
    Float,
    /// A string.
    String,
    /// An enumerant, followed by its parameters.
    Enum(&'static Enumeration),
    /// Words that only their instruction can tell the meaning of, such as the cases of a switch.
    Special,
}

/// An enumeration, with the parameters and needs of each enumerant.
#[derive(Debug)]
pub struct Enumeration {
    def: &'static EnumDef,
    /// Sorted by value.
    rows: &'static [EnumerantRow],
}

#[derive(Debug)]
pub(crate) struct EnumerantRow {
    pub(crate) value: u32,
    pub(crate) parameters: &'static [OperandRow],
    pub(crate) needs: Needs,
}

impl Enumeration {
    /// The names and values.
    pub const fn def(&self) -> &'static EnumDef {
        self.def
    }

    /// The operands that follow `value`.
    pub fn parameters(&self, value: u32) -> impl Iterator<Item = &'static OperandRow> + use<> {
        self.rows_of(value).flat_map(|row| row.parameters)
    }

    /// The row of `value`, or of each flag in it, lowest first.
    pub(crate) fn rows_of(
        &self,
        value: u32,
    ) -> impl Iterator<Item = &'static EnumerantRow> + use<> {
        let rows = self.rows;
        self.def.parts(value).filter_map(move |part| {
            rows.binary_search_by_key(&part, |row| row.value)
                .ok()
                .map(|at| &rows[at])
        })
    }

    pub(crate) fn has_parameter(&self, test: fn(Kind) -> bool) -> bool {
        self.rows
            .iter()
            .flat_map(|row| row.parameters)
            .any(|parameter| test(parameter.kind))
    }
}

/// What a module must declare to use an instruction or enumerant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Needs {
    /// The first minor version that has it without an extension.
    pub(crate) since: Option<u8>,
    pub(crate) until: Option<u8>,
    /// Any one is enough. For a capability, these are the ones that it implies.
    pub(crate) capabilities: &'static [Capability],
    /// Any one stands in for the version.
    pub(crate) extensions: &'static [&'static str],
}

pub(crate) const ANY: Needs = since(0);
const NO_VERSION: Needs = Needs { since: None, ..ANY };

const fn since(minor: u8) -> Needs {
    Needs {
        since: Some(minor),
        until: None,
        capabilities: &[],
        extensions: &[],
    }
}

impl Needs {
    const fn until(self, minor: u8) -> Self {
        Self {
            until: Some(minor),
            ..self
        }
    }

    pub(crate) const fn with(self, capabilities: &'static [Capability]) -> Self {
        Self {
            capabilities,
            ..self
        }
    }

    const fn or(self, extensions: &'static [&'static str]) -> Self {
        Self { extensions, ..self }
    }
}

/// The specification's name for an enumerant.
pub(crate) struct Spelling {
    pub(crate) def: &'static EnumDef,
    pub(crate) value: u32,
    pub(crate) name: &'static str,
}

/// An enumerant, or flags joined by `|`, as the specification spells them.
pub(crate) fn spelling(def: &EnumDef, value: u32) -> String {
    let name = |part: u32| match SPELLINGS
        .iter()
        .find(|spelling| spelling.value == part && spelling.def == def)
    {
        Some(spelling) => spelling.name,
        None => def.name_of(part).unwrap_or_default(),
    };
    if value == 0 {
        return name(0).to_owned();
    }
    def.parts(value).map(name).collect::<Vec<_>>().join("|")
}

/// `Case`, or `A|B`.
pub(crate) fn enumerant_text(def: &EnumDef, value: u32) -> String {
    let mut text = String::new();
    def.write(value, &mut text);
    text
}
