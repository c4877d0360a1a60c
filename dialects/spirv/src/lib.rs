//! The spirv dialect, and a SPIR-V reader and writer that lose nothing.
//!
//! What MLIR 22's dialect can say is spelled as it spells it, and every other instruction of the
//! Khronos [`grammar`] has an op too. [`read`] and [`write`] go between the dialect and binary.
//! To make or take apart the op of any opcode, see [`instruction`].

pub mod attributes;
mod binary;
mod block_order;
mod compare;
mod evaluate;
pub mod grammar;
pub mod instruction;
mod names;
pub mod ops;
mod passes;
mod read;
mod requirements;
pub mod specialize;
pub mod types;
mod write;

pub use binary::is_spirv;
pub use compare::difference;
pub use names::given_symbol_name;
pub use passes::{STRIP_DEBUG, UPDATE_VCE};
pub use read::{ReadOptions, read};
pub use write::{Binary, WriteOptions, write};

use koine_ir::definition::{Dialect, EnumDef};
use koine_ir::{Attr, AttrKind, Context, Type};

const SUMMARY: &str = "Every SPIR-V instruction. One that has a syntax of its own can also be written in the regular \
    syntax, with `Op` before its name, as in `spirv.OpAtomicIAdd`.";

/// The spirv dialect.
pub static DIALECT: Dialect = Dialect::new("spirv", SUMMARY)
    .ops(ops::STRUCTURAL)
    .catalog(&instruction::Catalog)
    .types(&types::ALL)
    .attrs(attributes::ALL)
    .enums(&ENUMS);

const OWN_ENUMS: [&EnumDef; types::ENUMS.len() + attributes::ENUMS.len()] =
    joined(types::ENUMS, attributes::ENUMS);
static ENUMS: [&EnumDef; grammar::ENUMS.len() + OWN_ENUMS.len()] =
    joined(grammar::ENUMS, &OWN_ENUMS);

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

/// A word as an `i32`: the form of a literal, and of a reference to an unsigned constant.
fn word_attr(context: &Context, word: u32) -> Attr {
    Attr::integer(context, Type::I32, word.into())
}

fn attr_word(context: &Context, attr: Attr) -> Option<u32> {
    match attr.kind(context) {
        AttrKind::Integer {
            ty: Type::I32,
            bits,
        } => Some(bits.low_word() as u32),
        _ => None,
    }
}
