//! Constants, names and conversions.

use super::LANES;
use crate::attributes::{FloatControls, Rounding};
use crate::interpreter::evaluate::fold;
use crate::types::Shape;
use crate::{ConstantValue, Number};
use koine_ir::declare::Flag;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::{Attr, Diagnostic, NewOp, Op, Value};

koine_ir::ops! {
    /// A constant: a number, a `dense` vector, or for a matrix, an array or a struct either `zero` or
    /// an array of its elements, among which `#core.zero` may stand.
    pub Constant = "core.constant"() -> (result) {
        properties(value: Attr),
        traits(CONSTANT),
        effects(PURE),
        syntax(parse_constant, print_constant),
        verify_types(|op| {
            let fits = ConstantValue::fits(op.context(), op.value(), op.result().ty());
            op.require(fits, "has a value that is not of its type")
        }),
    }

    /// The same value. A back end gives it a declaration of its own.
    pub Let = "core.let"(value) -> (result = value) {
        effects(PURE),
        format("$value attr-dict `:` type($value)"),
    }

    /// Converts each lane to another scalar type.
    ///
    /// An integer is extended by its own signedness, or cut. A float becomes an integer by rounding toward zero,
    /// after it is clamped to the finite floats that the integer type can hold; a NaN gives 0. A number
    /// becomes the nearest float, and true unless it is zero. A bool becomes 0 or 1.
    pub Convert = "core.convert"(value: LANES) -> (result: LANES) {
        properties(rounding: Option<Rounding>, flush_denormals: Flag),
        effects(PURE),
        format("$value attr-dict `:` type($value) `to` type($result)"),
        fold_with(|op, constants| fold(*op, constants)),
        verify_types(|op| {
            verify_cast(*op, "must keep the number of lanes", |from, to| from.lanes == to.lanes)?;
            FloatControls::verify(*op)
        }),
    }

    /// Reads the same bits as another type of the same width. The first lane has the lowest bits.
    pub Bitcast = "core.bitcast"(value: LANES) -> (result: LANES) {
        effects(PURE),
        traits(SPECULATABLE),
        format("$value attr-dict `:` type($value) `to` type($result)"),
        fold_with(|op, constants| fold(*op, constants)),
        verify_types(|op| {
            verify_cast(*op, "cannot work on bools", |from, to| !from.scalar.is_bool() && !to.scalar.is_bool())?;
            verify_cast(*op, "must keep the number of bits", |from, to| from.width() == to.width())
        }),
    }
}

impl Constant<'_> {
    /// The value, taken apart by one level.
    ///
    /// # Panics
    /// If the op would not verify.
    pub fn parts(self) -> ConstantValue {
        ConstantValue::of(self.context(), self.value(), self.result().ty())
            .expect("the constant is of its type")
    }

    /// The number that `value` is, if a scalar `core.constant` defines it.
    pub fn number(value: Value<'_>) -> Option<Number> {
        Number::of(value.context(), value.constant()?)
    }
}

fn verify_cast(op: Op<'_>, rule: &str, holds: fn(Shape, Shape) -> bool) -> Result<(), Diagnostic> {
    let [from, to] = [op.operand(0), op.result(0)].map(|value| Shape::of(op.context(), value.ty()));
    op.require(from.zip(to).is_some_and(|(from, to)| holds(from, to)), rule)
}

fn parse_constant<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = parser.context();
    parser.attr_dict(op)?;
    let written = if parser.eat("zero") {
        None
    } else {
        Some(parser.attribute()?)
    };
    let ty = match written.and_then(|value| value.ty(context)) {
        Some(ty) => ty,
        None => {
            parser.expect(":")?;
            parser.ty()?
        }
    };
    let value = written.unwrap_or_else(|| ConstantValue::zero(context, ty));
    Constant::VALUE_KEY.set_on(op, value);
    op.result(ty);
    Ok(())
}

fn print_constant(printer: &mut Printer<'_>, op: Op<'_>) {
    let context = op.context();
    let value = Constant(op).value();
    let ty = Constant(op).result().ty();
    printer
        .attr_dict(op, &[Constant::VALUE_KEY.name()])
        .text(" ");
    if value.ty(context).is_some() {
        printer.attr_or_alias(value);
    } else if value.as_array(context).is_some() {
        printer.attr_or_alias(value).text(" : ").ty(ty);
    } else {
        printer.text("zero : ").ty(ty);
    }
}
