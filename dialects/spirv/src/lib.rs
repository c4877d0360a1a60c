//! The spirv dialect, and a SPIR-V reader and writer that lose nothing.
//!
//! What MLIR 22's dialect can say is spelled as it spells it, and every other instruction of the
//! Khronos [`grammar`] has an op too. [`read`] and [`write`] go between the dialect and binary.
//! [`ops`] has typed views and builders, and [`instruction`] makes or takes apart the op of any opcode.

mod assembly;
pub mod attributes;
mod binary;
mod block_order;
mod compare;
mod constraints;
mod evaluate;
mod families;
mod folds;
mod form;
pub mod grammar;
pub mod instruction;
mod names;
mod operand;
pub mod ops;
mod optimize;
mod passes;
mod read;
mod reflect;
pub mod specialize;
mod structural;
pub mod types;
mod validate;
mod word;
mod write;

pub use assembly::{assemble, is_assembly, version_in_comment};
pub use binary::{Binary, is_spirv};
pub use compare::difference;
pub use names::{given_name, given_symbol_name};
pub use optimize::OPTIMIZE;
pub use passes::{STRIP_DEBUG, UPDATE_VCE};
pub use read::{ReadOptions, read, read_assembled};
pub use reflect::reflect;
pub use validate::{
    Environment, ValidateOptions, read_valid, read_valid_assembled, validate_module,
};
pub use write::{WriteOptions, write};

use koine_ir::definition::{DataDef, Dialect, EnumDef};

const SUMMARY: &str = "Every SPIR-V instruction. One that has a syntax of its own can also be written in the regular \
    syntax, with `Op` before its name, as in `spirv.OpAtomicIAdd`.";

/// The spirv dialect.
pub static DIALECT: Dialect = Dialect::new("spirv", SUMMARY)
    .ops(structural::ALL)
    .catalog(&instruction::Catalog)
    .types(&TYPES)
    .attrs(attributes::ALL)
    .enums(&ENUMS)
    .constants(folds::build_constant);

const OWN_ENUMS: [&EnumDef; types::ENUMS.len() + attributes::ENUMS.len()] =
    joined(types::ENUMS, attributes::ENUMS);
static ENUMS: [&EnumDef; grammar::ENUMS.len() + OWN_ENUMS.len()] =
    joined(grammar::ENUMS, &OWN_ENUMS);
static TYPES: [&DataDef; types::BY_HAND.len() + types::REGULAR.len()] =
    joined(types::BY_HAND, types::REGULAR);

const fn joined<T: Copy, const N: usize>(first: &[T], second: &[T]) -> [T; N] {
    let mut all = [first[0]; N];
    let mut index = 0;
    while index < N {
        all[index] = if index < first.len() {
            first[index]
        } else {
            second[index - first.len()]
        };
        index += 1;
    }
    all
}
