//! Declarative formats: compiled once from their text, then run to parse and to print.
//! The language is described in [`syntax`](crate::syntax#formats).

mod check;
mod compile;
mod found;
mod inference;
mod parse;
mod print;
mod property;
mod spacing;

use crate::definition::{Directive, EnumDef, OpDef, TypedPart};
use inference::InferredType;

/// Some of an op's operands or results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Group {
    One(TypedPart),
    Operands,
    Results,
}

#[derive(Clone, Copy, Debug)]
enum PropertyStyle {
    /// As an attribute, less what the constraint implies.
    Bare,
    /// As an attribute, in full.
    Qualified,
    /// Not at all: the optional group around it says whether it is set.
    Flag,
    Keyword(&'static EnumDef),
    Quoted(&'static EnumDef),
    Symbol,
}

#[derive(Clone, Debug)]
enum Element {
    Token(Box<str>),
    Space,
    /// Forbids a space. It is gone once the format is spaced.
    Glue,
    Newline,
    Operands(Group),
    Property(usize, PropertyStyle),
    Region(usize),
    Successor(usize),
    Types(Group),
    FunctionalType(Group, Group),
    SignatureOr(Vec<Element>),
    AttrDict {
        has_keyword: bool,
    },
    PropDict,
    Optional(Box<OptionalGroup>),
    /// An `oilist`. Each clause starts with a token.
    Clauses(Vec<Vec<Element>>),
    Custom(&'static Directive, Vec<Argument>),
}

/// What a format passes to a directive.
#[derive(Clone, Debug)]
struct Argument {
    /// Operands, types, a property, a region or a successor.
    part: Element,
    /// Whether the directive only looks at it.
    is_reference: bool,
}

#[derive(Clone, Debug)]
struct OptionalGroup {
    anchor: Element,
    present: Vec<Element>,
    absent: Vec<Element>,
}

#[derive(Debug)]
pub(crate) struct OpFormat {
    elements: Vec<Element>,
    /// In an order where each source comes before its target.
    inferences: Vec<InferredType>,
    /// The attributes that `attr-dict` leaves out.
    shown: Vec<Box<str>>,
    /// Those that `prop-dict` shows.
    dict_properties: Vec<Box<str>>,
    /// The properties whose strings are written without a type, so that a `:` after one is the format's.
    plain_strings: Vec<usize>,
    /// Whether the results' types come from the definition's hook.
    infers_results: bool,
    /// Whether each operand and result of the definition is exactly one value.
    is_fixed: bool,
}

impl Group {
    fn parts(self, def: &OpDef) -> impl Iterator<Item = TypedPart> {
        TypedPart::values(def)
            .map(|(part, _)| part)
            .filter(move |&part| match self {
                Self::One(only) => part == only,
                Self::Operands => matches!(part, TypedPart::Operand(_)),
                Self::Results => matches!(part, TypedPart::Result(_)),
            })
    }
}
