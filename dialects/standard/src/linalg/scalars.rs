//! Arithmetic on the elements of any type, as the ops of arith, math or complex.

use crate::common::constraints::{is_float, is_integer};
use crate::scalar::{Float, constant_attr};
use crate::{arith, complex, math};
use koine_ir::declare::Case;
use koine_ir::definition::OpDef;
use koine_ir::{Builder, Type, TypeKind, ValueId};

koine_ir::enums! {
    /// How an element becomes one of another type.
    pub TypeFn = "linalg.type_fn" {
        /// Integers are signed.
        CastSigned as "cast_signed",
        /// Integers are unsigned.
        CastUnsigned as "cast_unsigned",
    }

    /// A function of elements.
    pub ElementwiseKind = "linalg.elementwise_kind" {
        Exp as "exp", Log as "log", Abs as "abs", Ceil as "ceil", Floor as "floor", NegF as "negf", Reciprocal as "reciprocal",
        Round as "round", Sqrt as "sqrt", Rsqrt as "rsqrt", Square as "square", Tanh as "tanh", Erf as "erf",
        Add as "add", Sub as "sub", Mul as "mul", Div as "div", DivUnsigned as "div_unsigned",
        MaxSigned as "max_signed", MinSigned as "min_signed", MaxUnsigned as "max_unsigned", MinUnsigned as "min_unsigned",
        PowF as "powf", Select as "select",
    }

    /// A function of one element.
    pub UnaryFn = "linalg.unary_fn" {
        Exp as "exp", Log as "log", Abs as "abs", Ceil as "ceil", Floor as "floor", NegF as "negf", Reciprocal as "reciprocal",
        Round as "round", Sqrt as "sqrt", Rsqrt as "rsqrt", Square as "square", Tanh as "tanh", Erf as "erf",
    }

    /// A function of two elements.
    pub BinaryFn = "linalg.binary_fn" {
        Add as "add", Sub as "sub", Mul as "mul", Div as "div", DivUnsigned as "div_unsigned",
        MaxSigned as "max_signed", MinSigned as "min_signed", MaxUnsigned as "max_unsigned", MinUnsigned as "min_unsigned",
        PowF as "powf",
    }

    /// A function of three elements.
    pub TernaryFn = "linalg.ternary_fn" { Select as "select" }
}

impl ElementwiseKind {
    /// How many elements it takes.
    pub fn arity(self) -> usize {
        match self {
            Self::Select => 3,
            _ if self.value() >= Self::Add.value() => 2,
            _ => 1,
        }
    }
}

#[derive(Clone, Copy)]
enum Domain {
    Bool,
    Integer,
    Float,
    Complex,
}

fn domain(builder: &Builder<'_>, ty: Type) -> Option<Domain> {
    match ty.kind(builder.context()) {
        TypeKind::Integer { width: 1, .. } => Some(Domain::Bool),
        TypeKind::Integer { .. } => Some(Domain::Integer),
        TypeKind::Float(_) => Some(Domain::Float),
        TypeKind::Complex(_) => Some(Domain::Complex),
        _ => None,
    }
}

fn op_for(kind: ElementwiseKind, domain: Domain) -> Option<&'static OpDef> {
    use Domain::{Bool, Complex, Float, Integer};
    use ElementwiseKind as Kind;
    Some(match (kind, domain) {
        (Kind::Exp, Float) => math::Exp::DEF,
        (Kind::Log, Float) => math::Log::DEF,
        (Kind::Abs, Float) => math::AbsF::DEF,
        (Kind::Ceil, Float) => math::Ceil::DEF,
        (Kind::Floor, Float) => math::Floor::DEF,
        (Kind::NegF, Float) => arith::NegF::DEF,
        (Kind::Round, Float) => math::Round::DEF,
        (Kind::Sqrt, Float) => math::Sqrt::DEF,
        (Kind::Rsqrt, Float) => math::Rsqrt::DEF,
        (Kind::Tanh, Float) => math::Tanh::DEF,
        (Kind::Erf, Float) => math::Erf::DEF,
        (Kind::PowF, Float) => math::PowF::DEF,
        (Kind::Add, Bool) => arith::OrI::DEF,
        (Kind::Add, Integer) => arith::AddI::DEF,
        (Kind::Add, Float) => arith::AddF::DEF,
        (Kind::Add, Complex) => complex::Add::DEF,
        (Kind::Sub, Integer) => arith::SubI::DEF,
        (Kind::Sub, Float) => arith::SubF::DEF,
        (Kind::Sub, Complex) => complex::Sub::DEF,
        (Kind::Mul, Bool) => arith::AndI::DEF,
        (Kind::Mul, Integer) => arith::MulI::DEF,
        (Kind::Mul | Kind::Square, Float) => arith::MulF::DEF,
        (Kind::Mul, Complex) => complex::Mul::DEF,
        (Kind::Div, Integer) => arith::DivSI::DEF,
        (Kind::Div | Kind::Reciprocal, Float) => arith::DivF::DEF,
        (Kind::Div, Complex) => complex::Div::DEF,
        (Kind::DivUnsigned, Integer) => arith::DivUI::DEF,
        (Kind::MaxSigned, Bool | Integer) => arith::MaxSI::DEF,
        (Kind::MinSigned, Bool | Integer) => arith::MinSI::DEF,
        (Kind::MaxUnsigned, Integer) => arith::MaxUI::DEF,
        (Kind::MinUnsigned, Integer) => arith::MinUI::DEF,
        (Kind::MaxSigned, Float) => arith::MaximumF::DEF,
        (Kind::MinSigned, Float) => arith::MinimumF::DEF,
        _ => return None,
    })
}

/// Applies `kind` to as many operands as it takes.
pub(super) fn apply(
    builder: &mut Builder<'_>,
    kind: ElementwiseKind,
    operands: &[ValueId],
) -> Result<ValueId, String> {
    let last = operands[operands.len() - 1];
    let ty = builder.value(last).ty();
    if kind == ElementwiseKind::Select {
        return Ok(builder.emit(arith::Select::DEF, operands, ty));
    }
    let Some(def) = domain(builder, ty).and_then(|domain| op_for(kind, domain)) else {
        return Err(format!(
            "cannot apply `{}` to `{}`",
            kind.name(),
            ty.display(builder.context())
        ));
    };
    Ok(match kind {
        ElementwiseKind::Square => builder.emit(def, &[last, last], ty),
        ElementwiseKind::Reciprocal => {
            let one = float(builder, ty, 1.0)?;
            builder.emit(def, &[one, last], ty)
        }
        _ => builder.emit(def, operands, ty),
    })
}

fn float(builder: &mut Builder<'_>, ty: Type, value: f64) -> Result<ValueId, String> {
    let context = builder.context();
    let kind = ty.as_float(context);
    match kind.and_then(|kind| constant_attr(context, ty, &[Float::nearest(value, kind)])) {
        Some(constant) => Ok(arith::Constant::build(builder, constant)),
        None => Err(format!(
            "has no constant {value} of `{}`",
            ty.display(context)
        )),
    }
}

/// `value` as a value of the type `to`.
pub(super) fn convert(
    builder: &mut Builder<'_>,
    value: ValueId,
    to: Type,
    cast: TypeFn,
) -> Result<ValueId, String> {
    let context = builder.context();
    let from = builder.value(value).ty();
    if from == to {
        return Ok(value);
    }
    if let TypeKind::Complex(part) = *to.kind(context) {
        return to_complex(builder, value, to, part, cast);
    }
    let by_sign = |signed, unsigned| {
        if cast == TypeFn::CastSigned {
            signed
        } else {
            unsigned
        }
    };
    let widens = from.bit_width(context) < to.bit_width(context);
    let narrows = from.bit_width(context) > to.bit_width(context);
    let are_integers = is_integer(context, from) && is_integer(context, to);
    let are_floats = is_float(context, from) && is_float(context, to);
    let def = if is_float(context, from) && is_integer(context, to) {
        by_sign(arith::FPToSI::DEF, arith::FPToUI::DEF)
    } else if is_integer(context, from) && is_float(context, to) {
        by_sign(arith::SIToFP::DEF, arith::UIToFP::DEF)
    } else if from == Type::INDEX && is_integer(context, to) {
        arith::IndexCast::DEF
    } else if are_integers && widens {
        by_sign(arith::ExtSI::DEF, arith::ExtUI::DEF)
    } else if are_integers && narrows {
        arith::TruncI::DEF
    } else if are_floats && widens {
        arith::ExtF::DEF
    } else if are_floats && narrows {
        arith::TruncF::DEF
    } else {
        return Err(format!(
            "cannot convert `{}` to `{}`",
            from.display(context),
            to.display(context)
        ));
    };
    Ok(builder.emit(def, &[value], to))
}

fn to_complex(
    builder: &mut Builder<'_>,
    value: ValueId,
    to: Type,
    part: Type,
    cast: TypeFn,
) -> Result<ValueId, String> {
    let context = builder.context();
    let parts = if let TypeKind::Complex(from) = *builder.value(value).ty().kind(context) {
        let real = builder.emit(complex::Re::DEF, &[value], from);
        let imaginary = builder.emit(complex::Im::DEF, &[value], from);
        [
            convert(builder, real, part, cast)?,
            convert(builder, imaginary, part, cast)?,
        ]
    } else {
        [
            convert(builder, value, part, cast)?,
            float(builder, part, 0.0)?,
        ]
    };
    Ok(builder.emit(complex::Create::DEF, &parts, to))
}
