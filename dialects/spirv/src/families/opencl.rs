//! The instructions of `OpenCL.std` that compute from values alone, and `printf`.

use super::family::*;
use crate::constraints::*;

instructions! {
    in opencl;

    /// A function of floats.
    [
        acos, acosh, asin, asinh, atan, atanh, cos, cosh, sin, sinh, tan, tanh, exp, exp2, exp10,
        expm1, log, log2, log10, log1p, ceil, floor, rint, round, trunc, fabs, sign, sqrt, rsqrt,
        cbrt, erf, erfc, degrees, radians, normalize, fast_normalize,
    ]
    FloatUnary(operand: ANY_FLOATS) -> (result: ANY_FLOATS = operand) {
        effects(PURE),
        format(UNARY),
    }

    /// A function of floats.
    [atan2, fmax, fmin, pow, powr, fmod, hypot, copysign, step, cross]
    FloatBinary(x: ANY_FLOATS, y: ANY_FLOATS = x) -> (result: ANY_FLOATS = x) {
        effects(PURE),
        format(RESULT_TYPED),
    }

    /// A function of floats.
    [fma, mad, mix, fclamp, smoothstep]
    FloatTernary(x: ANY_FLOATS, y: ANY_FLOATS = x, z: ANY_FLOATS = x) -> (result: ANY_FLOATS = x) {
        effects(PURE),
        format(RESULT_TYPED),
    }

    /// An integer operation, component by component.
    [s_abs, u_abs, clz, ctz, popcount]
    IntUnary(operand: INTS = result via USUALLY) -> (result: INTS) {
        effects(PURE),
        format(USUALLY_UNARY),
        verify_types(|op| verify_same_width(*op)),
    }

    /// A function of integers, component by component.
    [s_max, s_min, u_max, u_min, s_mul_hi, u_mul_hi, rotate]
    IntBinary(x: INTS = result via USUALLY, y: INTS = result via USUALLY) -> (result: INTS) {
        effects(PURE),
        format(USUALLY_RESULT_TYPED),
        verify_types(|op| verify_same_width(*op)),
    }

    /// A function of integers, component by component.
    [s_clamp, u_clamp]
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
    [length, fast_length]
    Length(operand: ANY_FLOATS) -> (result: FLOAT = operand via COMPONENT) {
        effects(PURE),
        format(ARROW),
    }

    /// The distance between two points.
    [distance, fast_distance]
    Distance(from: ANY_FLOATS, to: ANY_FLOATS = from) -> (result: FLOAT = from via COMPONENT) {
        effects(PURE),
        format(ARROW),
    }

    /// Prints its arguments, and gives 0 if it could.
    [printf]
    Printf(format: POINTER, variadic arguments: VALUE) -> (result: INT) {
        format("$format ($arguments^)? attr-dict \
            `:` type($format) (`,` type($arguments)^)? `->` type($result)"),
    }
}
