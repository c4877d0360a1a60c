//! The syntax, type rules and effects of instructions, which the grammar does not give.
//!
//! Opcodes that agree in all three are one family. Its operands, and its properties, are each in
//! the order of the binary. No rule is stricter than the specification, even where MLIR's is.

mod family;
mod memory_names;
mod memory_syntax;
pub(crate) mod slots;

pub mod arithmetic;
pub mod atomic;
pub mod composite;
pub mod control;
pub mod conversion;
pub mod glsl;
pub mod group;
pub mod image;
pub mod logical;
pub mod matrix;
pub mod memory;
pub mod opencl;

pub use family::Coded;
pub(crate) use family::Family;

use crate::grammar::Opcode;

pub(crate) fn family_of(opcode: Opcode) -> Option<&'static Family> {
    let all = [
        arithmetic::FAMILIES,
        atomic::FAMILIES,
        composite::FAMILIES,
        control::FAMILIES,
        conversion::FAMILIES,
        glsl::FAMILIES,
        group::FAMILIES,
        image::FAMILIES,
        logical::FAMILIES,
        matrix::FAMILIES,
        memory::FAMILIES,
        opencl::FAMILIES,
    ];
    all.into_iter()
        .flatten()
        .find(|family| family.opcodes.contains(&opcode))
}
