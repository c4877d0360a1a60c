//! Lists of indices of which some are numbers and some are values, as in `[0, %i, 4]`.
//!
//! An op holds one as an `array<i64>` with [`DYNAMIC`] in the place of each value, and an operand with those values.

use super::Size;
use crate::arith::index_constant;
use koine_ir::declare::{DenseArray, Property};
use koine_ir::definition::{Directive, PrintedPart, ReadPart};
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed, Span, Token};
use koine_ir::{Builder, Diagnostic, NewOp, Op, Value, ValueId, Values};

/// Stands in the array for an entry that is a value.
pub const DYNAMIC: i64 = i64::MIN;

/// `custom<Mixed>($values, $array)`, which is written `[0, %i]`.
pub const MIXED: Directive = Directive::over_parts("Mixed", parse_parts, print_parts);

/// One entry of such a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mixed<'a> {
    /// A number.
    Static(i64),
    /// A value.
    Dynamic(Value<'a>),
}

impl<'a> Mixed<'a> {
    /// The entries of a list. Those that lack their value are left out.
    pub fn list(array: &[i64], mut values: Values<'a>) -> Vec<Self> {
        let mut entries = Vec::new();
        for &number in array {
            if number != DYNAMIC {
                entries.push(Self::Static(number));
            } else if let Some(value) = values.next() {
                entries.push(Self::Dynamic(value));
            }
        }
        entries
    }

    /// The number, if it is one or its value is a constant.
    pub fn constant(self) -> Option<i64> {
        match self {
            Self::Static(number) => Some(number),
            Self::Dynamic(value) => super::constant_integer(value),
        }
    }
}

/// A [`Mixed`] that does not borrow the IR.
#[derive(Clone, Copy)]
pub(crate) enum MixedId {
    Static(i64),
    Dynamic(ValueId),
}

impl MixedId {
    pub(crate) fn of(entry: Mixed<'_>) -> Self {
        match entry {
            Mixed::Static(number) => Self::Static(number),
            Mixed::Dynamic(value) => Self::Dynamic(value.id()),
        }
    }

    /// Its value, which for a number is a new constant.
    pub(crate) fn build(self, builder: &mut Builder<'_>) -> ValueId {
        match self {
            Self::Static(number) => index_constant(builder, number),
            Self::Dynamic(value) => value,
        }
    }
}

/// What the array of a list says about each entry.
pub fn sizes(array: &[i64]) -> Vec<Size> {
    let mut sizes = Vec::new();
    for &number in array {
        sizes.push(if number == DYNAMIC {
            None
        } else {
            Some(number)
        });
    }
    sizes
}

/// Checks that a list of `what` has `length` entries, and a value for each that is dynamic.
pub fn check(
    op: Op<'_>,
    what: &str,
    array: &[i64],
    values: &Values<'_>,
    length: usize,
) -> Result<(), Diagnostic> {
    op.require(
        array.len() == length,
        format_args!("needs {length} {what}, not {}", array.len()),
    )?;
    let dynamic = array.iter().filter(|&&number| number == DYNAMIC).count();
    op.require(
        dynamic == values.len(),
        format_args!(
            "has {dynamic} dynamic {what}, but {} values for them",
            values.len()
        ),
    )
}

/// A list that has been read.
#[derive(Debug, Default)]
pub struct MixedText {
    /// The numbers, with [`DYNAMIC`] for each value.
    pub array: Vec<i64>,
    /// The values.
    pub operands: Vec<Span>,
}

/// Reads a list between two brackets.
pub fn parse(parser: &mut dyn OpParser<'_>, open: &str, close: &str) -> Parsed<MixedText> {
    let mut list = MixedText::default();
    parser.expect(open)?;
    let mut has_more = !parser.at(close);
    while has_more {
        match parser.peek() {
            Token::Value => {
                list.operands.push(parser.operand()?);
                list.array.push(DYNAMIC);
            }
            Token::Number => list.array.push(super::syntax::parse_i64(parser)?),
            _ => return Err(parser.expected("a value or an integer")),
        }
        has_more = parser.eat(",");
    }
    parser.expect(close)?;
    Ok(list)
}

/// Prints the entries of a list, without brackets.
pub fn print<'p, 'a>(
    printer: &'p mut Printer<'a>,
    array: &[i64],
    values: Values<'_>,
) -> &'p mut Printer<'a> {
    printer.list(Mixed::list(array, values), |printer, entry| match entry {
        Mixed::Static(number) => printer.integer(number),
        Mixed::Dynamic(value) => printer.value(value),
    })
}

fn parse_parts<'c>(
    parser: &mut dyn OpParser<'c>,
    _: &mut NewOp<'c>,
    parts: &mut [ReadPart],
) -> Parsed<()> {
    let list = parse(parser, "[", "]")?;
    parts[0].operands = list.operands;
    parts[1].attr = DenseArray::<i64>::write(parser.context(), list.array);
    Ok(())
}

fn print_parts(printer: &mut Printer<'_>, op: Op<'_>, parts: &[PrintedPart<'_>]) {
    let array = DenseArray::<i64>::read(op.context(), parts[1].attr).unwrap_or_default();
    print(printer.text("["), &array, parts[0].values.clone()).text("]");
}
