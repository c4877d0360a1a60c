//! The instructions of `GLSL.std.450` and `OpenCL.std` that compute from values alone.

use super::arithmetic::INT_UNARY;
use super::*;
use crate::grammar::{glsl::*, opencl as cl};
use crate::ops::constraints::*;
use crate::types::Struct;
use koine_ir::definition::*;
use koine_ir::{Op, Type};

const FLOAT_FUNCTION: &str = "A function of floats.";
const INT_FUNCTION: &str = "A function of integers, component by component.";

const FLOAT_UNARY: OpDef = uniform!(FLOAT_FUNCTION, ANY_FLOATS, ["operand"], same_as).format(UNARY);
const FLOAT_BINARY: OpDef =
    uniform!(FLOAT_FUNCTION, ANY_FLOATS, ["x", "y"], same_as).format(RESULT_TYPED);
const FLOAT_TERNARY: OpDef =
    uniform!(FLOAT_FUNCTION, ANY_FLOATS, ["x", "y", "z"], same_as).format(RESULT_TYPED);
const INT_BINARY: OpDef = uniform!(INT_FUNCTION, INTS, ["x", "y"], usually_as)
    .format(USUALLY_RESULT_TYPED)
    .verify_types(verify_same_width);
const INT_TERNARY: OpDef = uniform!(INT_FUNCTION, INTS, ["x", "y", "z"], usually_as)
    .format(USUALLY_RESULT_TYPED)
    .verify_types(verify_same_width);

macro_rules! mapping {
    ($summary:literal, $from:expr, $to:expr) => {
        pure($summary)
            .operands(&[ValueDef::new("operand", $from)])
            .results(&[ValueDef::new("result", $to)])
            .format("attr-dict $operand `:` type($operand) `->` type($result)")
    };
}

const PAIR: TypeConstraint = TypeConstraint::new("`vector<2xf32>`", |context, ty| {
    ty.as_vector(context) == Some((2, Type::F32))
});
const QUAD: TypeConstraint = TypeConstraint::new("`vector<4xf32>`", |context, ty| {
    ty.as_vector(context) == Some((4, Type::F32))
});

pub(super) static FAMILIES: &[Family] = &[
    family(FLOAT_UNARY, &[Round, RoundEven, Trunc, FAbs, FSign, Floor, Ceil, Fract, Sqrt, InverseSqrt, Normalize]),
    family(
        uniform!(FLOAT_FUNCTION, NARROW_FLOATS, ["operand"], same_as).format(UNARY),
        &[
            Radians, Degrees, Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh, Exp, Log, Exp2,
            Log2,
        ],
    ),
    family(FLOAT_BINARY, &[FMin, FMax, NMin, NMax, Step, Cross, Reflect]),
    family(uniform!(FLOAT_FUNCTION, NARROW_FLOATS, ["x", "y"], same_as).format(RESULT_TYPED), &[Pow, Atan2]),
    family(FLOAT_TERNARY, &[FClamp, NClamp, Fma, SmoothStep, FaceForward]),
    family(
        FLOAT_TERNARY.format("attr-dict $x `:` type($x) `,` $y `:` type($y) `,` $z `:` type($z) `->` type($result)"),
        &[FMix],
    ),
    family(INT_UNARY, &[SAbs, SSign, FindILsb]),
    family(
        uniform!(INT_FUNCTION, WORDS, ["operand"], usually_as).format(USUALLY_UNARY).verify_types(verify_same_extent),
        &[FindSMsb, FindUMsb],
    ),
    family(INT_BINARY, &[SMin, SMax, UMin, UMax]),
    family(INT_TERNARY, &[SClamp, UClamp]),
    family(
        pure("The length of a vector.")
            .operands(&[ValueDef::new("operand", ANY_FLOATS)])
            .results(&[ValueDef::new("result", FLOAT).derived(COMPONENT, "operand")])
            .format(ARROW),
        &[Length, cl::length, cl::fast_length],
    ),
    family(
        pure("The distance between two points.")
            .operands(&[ValueDef::new("from", ANY_FLOATS), ValueDef::new("to", ANY_FLOATS).same_as("from")])
            .results(&[ValueDef::new("result", FLOAT).derived(COMPONENT, "from")])
            .format(ARROW),
        &[Distance, cl::distance, cl::fast_distance],
    ),
    family(
        pure("The direction in which a ray is refracted.")
            .operands(&[
                ValueDef::new("incident", ANY_FLOATS),
                ValueDef::new("normal", ANY_FLOATS).same_as("incident"),
                ValueDef::new("eta", FLOAT),
            ])
            .results(&[ValueDef::new("result", ANY_FLOATS).same_as("incident")])
            .format(ARROW),
        &[Refract],
    ),
    family(
        pure("Multiplies by a power of two.")
            .operands(&[ValueDef::new("x", ANY_FLOATS), ValueDef::new("exponent", INTS)])
            .results(&[ValueDef::new("result", ANY_FLOATS).same_as("x")])
            .format("attr-dict $x `:` type($x) `,` $exponent `:` type($exponent) `->` type($result)")
            .verify_types(verify_same_extent),
        &[Ldexp],
    ),
    family(
        mapping!("Splits floats into two parts.", ANY_FLOATS, STRUCT).verify_types(verify_split),
        &[FrexpStruct, ModfStruct],
    ),
    family(mapping!("The determinant of a square matrix.", MATRIX, FLOAT), &[Determinant]),
    family(uniform!("The inverse of a square matrix.", MATRIX, ["operand"], same_as).format(UNARY), &[MatrixInverse]),
    family(mapping!("Packs two floats into an integer.", PAIR, WORD), &[PackHalf2x16, PackSnorm2x16, PackUnorm2x16]),
    family(mapping!("Packs four floats into an integer.", QUAD, WORD), &[PackSnorm4x8, PackUnorm4x8]),
    family(
        mapping!("Unpacks two floats from an integer.", WORD, PAIR),
        &[UnpackHalf2x16, UnpackSnorm2x16, UnpackUnorm2x16],
    ),
    family(mapping!("Unpacks four floats from an integer.", WORD, QUAD), &[UnpackSnorm4x8, UnpackUnorm4x8]),
    family(
        FLOAT_UNARY,
        &[cl::acos, cl::acosh, cl::asin, cl::asinh, cl::atan, cl::atanh, cl::cos, cl::cosh, cl::sin, cl::sinh],
    ),
    family(
        FLOAT_UNARY,
        &[cl::tan, cl::tanh, cl::exp, cl::exp2, cl::exp10, cl::expm1, cl::log, cl::log2, cl::log10, cl::log1p],
    ),
    family(
        FLOAT_UNARY,
        &[cl::ceil, cl::floor, cl::rint, cl::round, cl::trunc, cl::fabs, cl::sign, cl::sqrt, cl::rsqrt, cl::cbrt],
    ),
    family(FLOAT_UNARY, &[cl::erf, cl::erfc, cl::degrees, cl::radians, cl::normalize, cl::fast_normalize]),
    family(
        FLOAT_BINARY,
        &[cl::atan2, cl::fmax, cl::fmin, cl::pow, cl::powr, cl::fmod, cl::hypot, cl::copysign, cl::step, cl::cross],
    ),
    family(FLOAT_TERNARY, &[cl::fma, cl::mad, cl::mix, cl::fclamp, cl::smoothstep]),
    family(INT_UNARY, &[cl::s_abs, cl::u_abs, cl::clz, cl::ctz, cl::popcount]),
    family(INT_BINARY, &[cl::s_max, cl::s_min, cl::u_max, cl::u_min, cl::s_mul_hi, cl::u_mul_hi, cl::rotate]),
    family(INT_TERNARY, &[cl::s_clamp, cl::u_clamp]),
    family(
        row("Prints its arguments, and gives 0 if it could.")
            .operands(&[ValueDef::new("format", POINTER), ValueDef::new("arguments", VALUE).variadic()])
            .results(&[ValueDef::new("result", INT)])
            .format("$format ($arguments^)? attr-dict `:` type($format) (`,` type($arguments)^)? `->` type($result)"),
        &[cl::printf],
    ),
];

fn verify_split(op: Op<'_>) -> Checked {
    let context = op.context();
    let operand = op.operand(0).ty();
    let members: Vec<_> = Struct::of(context, op.result(0).ty())
        .into_iter()
        .flat_map(Struct::members)
        .map(|member| member.ty)
        .collect();
    let fits = matches!(*members, [first, second] if first == operand && extent(context, second) == extent(context, operand));
    op.require(
        fits,
        "needs a result of two members: one of its operand's type, and one with as many components",
    )
}
