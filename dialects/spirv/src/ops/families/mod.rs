//! The syntax, type rules and effects of instructions, which the grammar does not give.
//!
//! Opcodes that agree in all three share one row. Its operands, and its properties, are each in
//! the order of the binary. No rule is stricter than the specification, even where MLIR's is.

/// The rows whose operands and result all have one type.
macro_rules! uniform {
    ($summary:expr, $constraint:expr, [$first:literal $(, $rest:literal)*], $link:ident) => {
        $crate::ops::families::pure($summary)
            .operands(&[ValueDef::new($first, $constraint).$link("result") $(, ValueDef::new($rest, $constraint).$link("result"))*])
            .results(&[ValueDef::new("result", $constraint)])
    };
}

mod arithmetic;
mod atomic;
mod composite;
mod control;
mod conversion;
mod extended;
mod group;
mod image;
mod logical;
mod matrix;
mod memory;
mod memory_syntax;

pub(super) use memory_syntax::{parse_variable_decorations, print_variable_decorations};

use crate::grammar::Opcode;
use koine_ir::definition::{Effects, OpDef};

/// Opcodes that share a row.
pub(crate) struct Family {
    pub(crate) def: OpDef,
    opcodes: &'static [Opcode],
    /// The positions, among the grammar's operands, of the ids that are properties.
    pub(crate) property_ids: &'static [usize],
    /// Whether its rules allow for the [regular](crate::types::regular) types.
    pub(crate) takes_regular_types: bool,
}

const fn family(def: OpDef, opcodes: &'static [Opcode]) -> Family {
    Family {
        def,
        opcodes,
        property_ids: &[],
        takes_regular_types: false,
    }
}

impl Family {
    const fn with_property_ids(self, property_ids: &'static [usize]) -> Self {
        Self {
            property_ids,
            ..self
        }
    }

    const fn for_any_type(self) -> Self {
        Self {
            takes_regular_types: true,
            ..self
        }
    }
}

const fn row(summary: &'static str) -> OpDef {
    OpDef::new("", summary)
}

const fn pure(summary: &'static str) -> OpDef {
    row(summary).effects(Effects::PURE)
}

/// `%a, %b : type`
const RESULT_TYPED: &str = "operands attr-dict `:` type($result)";
/// The same, for integers that may differ in signedness.
const USUALLY_RESULT_TYPED: &str = "operands attr-dict `:` signature-or(type($result))";
/// `%a : type`, with the attributes last.
const UNARY: &str = "$operand `:` type($operand) attr-dict";
const USUALLY_UNARY: &str = "$operand `:` signature-or(type($operand)) attr-dict";
/// `%a, %b : type, type -> type`
const ARROW: &str = "operands attr-dict `:` type(operands) `->` type($result)";

pub(crate) fn family_of(opcode: Opcode) -> Option<&'static Family> {
    let all = [
        arithmetic::FAMILIES,
        atomic::FAMILIES,
        composite::FAMILIES,
        control::FAMILIES,
        conversion::FAMILIES,
        extended::FAMILIES,
        group::FAMILIES,
        image::FAMILIES,
        logical::FAMILIES,
        matrix::FAMILIES,
        memory::FAMILIES,
    ];
    all.into_iter()
        .flatten()
        .find(|family| family.opcodes.contains(&opcode))
}
