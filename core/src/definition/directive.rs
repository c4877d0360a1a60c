//! A piece of a format whose syntax is given in code.

use crate::print::Printer;
use crate::syntax::{OpParser, Parsed, Parser, Span};
use crate::{Attr, NewOp, Op, Type, Values};

type ParseProperty = fn(&mut dyn Parser<'_>) -> Parsed<Option<Attr>>;
type PrintProperty = fn(&mut Printer<'_>, Attr);
type ParseParts = for<'c> fn(&mut dyn OpParser<'c>, &mut NewOp<'c>, &mut [ReadPart]) -> Parsed<()>;
type PrintParts = fn(&mut Printer<'_>, Op<'_>, &[PrintedPart<'_>]);

/// The syntax of some parts of an op, which a format calls as `custom<Name>($a, type($b), ...)`.
#[derive(Clone, Copy, Debug)]
pub struct Directive {
    pub(crate) name: &'static str,
    pub(crate) hooks: Hooks,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Hooks {
    Property(ParseProperty, PrintProperty),
    Parts(ParseParts, PrintParts),
}

/// What a directive has read for one of its arguments. It fills the field for that kind of argument.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadPart {
    /// For `$operand`.
    pub operands: Vec<Span>,
    /// For `type($value)`.
    pub types: Vec<Type>,
    /// For `$property`.
    pub attr: Option<Attr>,
}

/// What an op has for one argument of a directive.
#[derive(Clone)]
#[non_exhaustive]
pub struct PrintedPart<'a> {
    /// For `$operand` and `type($value)`.
    pub values: Values<'a>,
    /// For `$property`.
    pub attr: Option<Attr>,
}

impl Directive {
    /// The syntax of one property. `parse` gives `None` if it is not there, and `print` is called only if it is.
    pub const fn new(name: &'static str, parse: ParseProperty, print: PrintProperty) -> Self {
        Self {
            name,
            hooks: Hooks::Property(parse, print),
        }
    }

    /// The syntax of several parts. Both hooks get one entry for each argument in the format.
    ///
    /// An argument in `ref(...)` is one that the format has read already, and its entry comes filled.
    /// Regions and successors go straight into the op, and are printed from it.
    pub const fn over_parts(name: &'static str, parse: ParseParts, print: PrintParts) -> Self {
        Self {
            name,
            hooks: Hooks::Parts(parse, print),
        }
    }
}
