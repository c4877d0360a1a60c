//! The instructions of `GLSL.std.450` that compute from values alone.

use super::family::*;
use crate::constraints::*;
use crate::types::Struct;
use koine_ir::definition::TypeConstraint;
use koine_ir::{Diagnostic, Type};

const MAPPING: &str = "attr-dict $operand `:` type($operand) `->` type($result)";

const PAIR: TypeConstraint = TypeConstraint::new("`vector<2xf32>`", |context, ty| {
    ty.as_vector(context) == Some((2, Type::F32))
});
const QUAD: TypeConstraint = TypeConstraint::new("`vector<4xf32>`", |context, ty| {
    ty.as_vector(context) == Some((4, Type::F32))
});

instructions! {
    in glsl;

    /// A function of floats.
    [Round, RoundEven, Trunc, FAbs, FSign, Floor, Ceil, Fract, Sqrt, InverseSqrt, Normalize]
    FloatUnary(operand: ANY_FLOATS) -> (result: ANY_FLOATS = operand) {
        effects(PURE),
        format(UNARY),
    }

    /// A function of floats.
    [
        Radians, Degrees, Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh,
        Exp, Log, Exp2, Log2,
    ]
    NarrowUnary(operand: NARROW_FLOATS) -> (result: NARROW_FLOATS = operand) {
        effects(PURE),
        format(UNARY),
    }

    /// A function of floats.
    [FMin, FMax, NMin, NMax, Step, Cross, Reflect]
    FloatBinary(x: ANY_FLOATS, y: ANY_FLOATS = x) -> (result: ANY_FLOATS = x) {
        effects(PURE),
        format(RESULT_TYPED),
    }

    /// A function of floats.
    [Pow, Atan2]
    NarrowBinary(x: NARROW_FLOATS, y: NARROW_FLOATS = x) -> (result: NARROW_FLOATS = x) {
        effects(PURE),
        format(RESULT_TYPED),
    }

    /// A function of floats.
    [FClamp, NClamp, Fma, SmoothStep, FaceForward]
    FloatTernary(x: ANY_FLOATS, y: ANY_FLOATS = x, z: ANY_FLOATS = x) -> (result: ANY_FLOATS = x) {
        effects(PURE),
        format(RESULT_TYPED),
    }

    /// A function of floats.
    [FMix]
    Mix(x: ANY_FLOATS, y: ANY_FLOATS = x, z: ANY_FLOATS = x) -> (result: ANY_FLOATS = x) {
        effects(PURE),
        format("attr-dict $x `:` type($x) `,` $y `:` type($y) `,` $z `:` type($z) `->` type($result)"),
    }

    /// An integer operation, component by component.
    [SAbs, SSign, FindILsb]
    IntUnary(operand: INTS = result via USUALLY) -> (result: INTS) {
        effects(PURE),
        format(USUALLY_UNARY),
        verify_types(|op| verify_same_width(*op)),
    }

    /// A function of integers, component by component.
    [FindSMsb, FindUMsb]
    HighestBit(operand: WORDS = result via USUALLY) -> (result: WORDS) {
        effects(PURE),
        format(USUALLY_UNARY),
        verify_types(|op| verify_same_extent(*op)),
    }

    /// A function of integers, component by component.
    [SMin, SMax, UMin, UMax]
    IntBinary(x: INTS = result via USUALLY, y: INTS = result via USUALLY) -> (result: INTS) {
        effects(PURE),
        format(USUALLY_RESULT_TYPED),
        verify_types(|op| verify_same_width(*op)),
    }

    /// A function of integers, component by component.
    [SClamp, UClamp]
    IntTernary(
        x: INTS = result via USUALLY,
        y: INTS = result via USUALLY,
        z: INTS = result via USUALLY,
    ) -> (result: INTS) {
        effects(PURE),
        format(USUALLY_RESULT_TYPED),
        verify_types(|op| verify_same_width(*op)),
    }

    /// The length of a vector.
    [Length]
    Length(operand: ANY_FLOATS) -> (result: FLOAT = operand via COMPONENT) {
        effects(PURE),
        format(ARROW),
    }

    /// The distance between two points.
    [Distance]
    Distance(from: ANY_FLOATS, to: ANY_FLOATS = from) -> (result: FLOAT = from via COMPONENT) {
        effects(PURE),
        format(ARROW),
    }

    /// The direction in which a ray is refracted.
    [Refract]
    Refract(
        incident: ANY_FLOATS,
        normal: ANY_FLOATS = incident,
        eta: FLOAT,
    ) -> (result: ANY_FLOATS = incident) {
        effects(PURE),
        format(ARROW),
    }

    /// Multiplies by a power of two.
    [Ldexp]
    Ldexp(x: ANY_FLOATS, exponent: INTS) -> (result: ANY_FLOATS = x) {
        effects(PURE),
        format("attr-dict $x `:` type($x) `,` $exponent `:` type($exponent) `->` type($result)"),
        verify_types(|op| verify_same_extent(*op)),
    }

    /// Splits floats into two parts.
    [FrexpStruct, ModfStruct]
    Split(operand: ANY_FLOATS) -> (result: STRUCT) {
        effects(PURE),
        format(MAPPING),
        verify_types(verify_split),
    }

    /// The determinant of a square matrix.
    [Determinant]
    Determinant(operand: MATRIX) -> (result: FLOAT) {
        effects(PURE),
        format(MAPPING),
    }

    /// The inverse of a square matrix.
    [MatrixInverse]
    Inverse(operand: MATRIX) -> (result: MATRIX = operand) {
        effects(PURE),
        format(UNARY),
    }

    /// Packs two floats into an integer.
    [PackHalf2x16, PackSnorm2x16, PackUnorm2x16]
    PackTwo(operand: PAIR) -> (result: WORD) {
        effects(PURE),
        format(MAPPING),
    }

    /// Packs four floats into an integer.
    [PackSnorm4x8, PackUnorm4x8]
    PackFour(operand: QUAD) -> (result: WORD) {
        effects(PURE),
        format(MAPPING),
    }

    /// Unpacks two floats from an integer.
    [UnpackHalf2x16, UnpackSnorm2x16, UnpackUnorm2x16]
    UnpackTwo(operand: WORD) -> (result: PAIR) {
        effects(PURE),
        format(MAPPING),
    }

    /// Unpacks four floats from an integer.
    [UnpackSnorm4x8, UnpackUnorm4x8]
    UnpackFour(operand: WORD) -> (result: QUAD) {
        effects(PURE),
        format(MAPPING),
    }
}

fn verify_split(op: Split<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let operand = op.operand().ty();
    let Some(result) = Struct::of(context, op.result().ty()) else {
        return Ok(());
    };
    let members: Vec<_> = result.members().map(|member| member.ty).collect();
    let fits = match *members {
        [first, second] => first == operand && extent(context, second) == extent(context, operand),
        _ => false,
    };
    op.require(
        fits,
        "needs a result of two members: one of its operand's type, and one with as many components",
    )
}
