//! [MLIR bytecode](bytecode) and [JSON](json) for any Koine dialect.
//!
//! Both forms work from a dialect's definitions alone, and keep everything in a module: names,
//! locations, aliases and resources too. Writers take verified IR. Readers check each type and
//! attribute, and leave the ops to [`koine_ir::verify`].

pub mod bytecode;
mod checked;
pub mod json;

use koine_ir::{Attr, Context, Diagnostic, Type};

/// Reads the types and attributes that a file stores as MLIR text.
///
/// Only the message and the help of an error are used: the reader knows where the text stood.
pub trait TextParser {
    /// Reads all of `text` as one type.
    fn parse_type(&self, context: &Context, text: &str) -> Result<Type, Diagnostic>;

    /// Reads all of `text` as one attribute.
    fn parse_attribute(&self, context: &Context, text: &str) -> Result<Attr, Diagnostic>;
}

/// A pair of functions is a parser: `&(koine_parser::parse_type, koine_parser::parse_attribute)`.
impl<T, A> TextParser for (T, A)
where
    T: Fn(&Context, &str) -> Result<Type, Diagnostic>,
    A: Fn(&Context, &str) -> Result<Attr, Diagnostic>,
{
    fn parse_type(&self, context: &Context, text: &str) -> Result<Type, Diagnostic> {
        self.0(context, text)
    }

    fn parse_attribute(&self, context: &Context, text: &str) -> Result<Attr, Diagnostic> {
        self.1(context, text)
    }
}

/// A set that numbers its items in the order they came.
type Numbered<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
