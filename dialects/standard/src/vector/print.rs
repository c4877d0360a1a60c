//! `vector.print`

use crate::common::constraints::{VECTOR, is_float, is_integer};
use koine_ir::definition::TypeConstraint;
use koine_ir::{Text, Type};

const PRINTABLE: TypeConstraint = TypeConstraint::new("a number or a vector", |context, ty| {
    ty == Type::INDEX
        || is_integer(context, ty)
        || is_float(context, ty)
        || VECTOR.allows(context, ty)
});

koine_ir::enums! {
    /// What is printed after a value.
    pub Punctuation = "vector.punctuation" {
        None as "no_punctuation",
        NewLine as "newline",
        Comma as "comma",
        /// An opening bracket.
        Open as "open",
        /// A closing bracket.
        Close as "close",
    }
}

koine_ir::ops! {
    /// Prints a number, a vector or a string on the standard output.
    pub Print = "vector.print"(optional source: PRINTABLE) {
        properties(punctuation: Punctuation = Punctuation::NewLine, string as "stringLiteral": Option<Text>),
        effects(WRITE),
        format("($source^ `:` type($source))? oilist(`str` $stringLiteral | `punctuation` $punctuation) attr-dict"),
        verify_types(|op| {
            let is_alone = op.source().is_none() && op.punctuation() == Punctuation::NewLine;
            op.require(op.string().is_none() || is_alone, "prints a string without a value or punctuation")
        }),
    }
}
