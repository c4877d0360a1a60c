//! A word of the binary as an attribute: the form of a literal, and of a reference to an unsigned constant.

use koine_ir::{Attr, AttrKind, Context, Type};

pub(crate) fn word_attr(context: &Context, word: u32) -> Attr {
    Attr::integer(context, Type::I32, word.into())
}

pub(crate) fn attr_word(context: &Context, attr: Attr) -> Option<u32> {
    match attr.kind(context) {
        AttrKind::Integer {
            ty: Type::I32,
            bits,
        } => Some(bits.low_word() as u32),
        _ => None,
    }
}
