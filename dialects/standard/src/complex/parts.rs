//! Making complex numbers, and taking them apart.

use super::{COMPLEX, PART, part_type};
use crate::arith::FastMath;
use crate::common::constraints::FLOAT;
use crate::scalar::Elementwise::Any;
use crate::scalar::{Complex, Float, Scalar, convert, fold_elementwise};
use koine_ir::definition::{Derivation, Folded};
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::{Attr, Context, Diagnostic, Param, Type, TypeKind, attrs, families, members, ops};

const OF_PARTS: Derivation =
    Derivation::new("the complex type with parts like", |context, part| {
        Some(complex_of(context, part))
    });

attrs! {
    /// A complex number.
    pub Number = "complex.number"(real: Attr, imaginary: Attr) {
        syntax(parse_number, print_number),
        verify(|number, context| {
            let ty = number.real.ty(context);
            let is_float = ty.is_some_and(|ty| ty.as_float(context).is_some());
            if !is_float || number.imaginary.ty(context) != ty {
                return Err("the parts of a complex number must be floats of one type".into());
            }
            Ok(())
        }),
    }
}

families! {
    /// A real function of a complex number.
    pub Measure(complex: COMPLEX) -> (result = complex via PART) {
        properties(fastmath: FastMath = FastMath::NONE),
        traits(SPECULATABLE),
        effects(PURE),
        format("$complex (`fastmath` `` $fastmath^)? attr-dict `:` type($complex)"),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }
}

members! {
    /// Gives the real part.
    pub Re: Measure = "complex.re" {
        implements(Any(|z, _| Some(Scalar::Float(only(z)?.real())))),
        fold(|op| Some(Create::defining(op.complex())?.real().into())),
    }

    /// Gives the imaginary part.
    pub Im: Measure = "complex.im" {
        implements(Any(|z, _| Some(Scalar::Float(only(z)?.imaginary())))),
        fold(|op| Some(Create::defining(op.complex())?.imaginary().into())),
    }

    /// Gives the distance from 0.
    pub Abs: Measure = "complex.abs" {
        implements(Any(|z, _| Some(Float::nearest(only(z)?.value().norm(), only(z)?.real().kind())))),
    }

    /// Gives the angle from the positive real axis, in radians.
    pub Angle: Measure = "complex.angle" {
        implements(Any(|z, _| Some(Float::nearest(only(z)?.value().arg(), only(z)?.real().kind())))),
    }
}

ops! {
    /// Gives the complex number whose real and imaginary parts are in its array.
    pub Constant = "complex.constant"() -> (complex) {
        properties(value: Vec<Attr>),
        traits(CONSTANT),
        effects(PURE),
        format("$value attr-dict `:` type($complex)"),
        result_names(&["cst"]),
        verify_types(verify_constant),
    }

    /// Makes a complex number from its parts.
    pub Create = "complex.create"(real: FLOAT = complex via PART, imaginary = real) -> (complex = real via OF_PARTS) {
        traits(SPECULATABLE),
        effects(PURE),
        format("$real `,` $imaginary attr-dict `:` type($complex)"),
        implements(Any(|parts, _| join(parts))),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
        fold(rejoin),
    }

    /// Gives the bits of a complex number as an integer or a float, or the other way round.
    pub Bitcast = "complex.bitcast"(operand) -> (result) {
        traits(SPECULATABLE),
        effects(PURE),
        format("$operand attr-dict `:` type($operand) `to` type($result)"),
        verify_types(verify_bitcast),
        implements(Any(convert::reinterpret)),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }
}

fn only(operands: &[Scalar]) -> Option<Complex> {
    match *operands {
        [Scalar::Complex(only)] => Some(only),
        _ => None,
    }
}

fn join(parts: &[Scalar]) -> Option<Scalar> {
    let [Scalar::Float(real), Scalar::Float(imaginary)] = *parts else {
        return None;
    };
    Some(Scalar::Complex(Complex::of_parts(real, imaginary)))
}

fn rejoin(op: Create<'_>) -> Option<Folded> {
    let whole = Re::defining(op.real())?.complex();
    if Im::defining(op.imaginary())?.complex() != whole {
        return None;
    }
    Some(whole.into())
}

fn verify_constant(op: Constant<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let part = part_type(context, op.complex().ty());
    op.require(part.is_some(), "needs its result to be a complex number")?;
    let parts = op.value();
    let is_part = |value: &Attr| value.as_bits(context).is_some() && value.ty(context) == part;
    op.require(
        parts.len() == 2 && parts.iter().all(is_part),
        "needs two numbers, of the type of its result's parts",
    )
}

fn verify_bitcast(op: Bitcast<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let from = op.operand().ty();
    let to = op.result().ty();
    let is_packed = |complex: Type, number: Type| match part_type(context, complex) {
        Some(part) => {
            number != Type::INDEX
                && part.bit_width(context).map(|width| 2 * width) == number.bit_width(context)
        }
        None => false,
    };
    op.require(
        from == to || is_packed(from, to) || is_packed(to, from),
        "can only cast between a complex number and an integer or float of its width",
    )
}

/// Reads `<:f32 1.0, 2.0>`, and the type after it if that is there.
fn parse_number(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    parser.expect("<")?;
    parser.expect(":")?;
    let part = parser.ty()?;
    let real = parser.attribute_of_type(part)?;
    parser.expect(",")?;
    let imaginary = parser.attribute_of_type(part)?;
    parser.expect(">")?;
    if parser.eat(":") {
        let start = parser.next_span();
        if parser.ty()? != complex_of(parser.context(), part) {
            return Err(parser.error(
                parser.span_from(start),
                "this is not the type of the number".into(),
            ));
        }
    }
    Ok(vec![Param::Attr(real), Param::Attr(imaginary)])
}

fn print_number(printer: &mut Printer<'_>, params: &[Param]) {
    let context = printer.context();
    let [Param::Attr(real), Param::Attr(imaginary)] = *params else {
        return;
    };
    let part = real.ty(context).unwrap_or(Type::NONE);
    printer
        .text("<:")
        .ty(part)
        .text(" ")
        .attr_without_type(real);
    printer
        .text(", ")
        .attr_without_type(imaginary)
        .text("> : complex<")
        .ty(part)
        .text(">");
}

fn complex_of(context: &Context, part: Type) -> Type {
    Type::new(context, TypeKind::Complex(part))
}
