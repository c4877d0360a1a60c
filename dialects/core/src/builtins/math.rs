//! Numeric functions. On floats a target may be as inexact as WGSL allows.

use super::family::{COMMUTATIVE, FUSIBLE, PAIR, PURE, ROUNDED, family};
use crate::overloads::patterns::{
    ANY, BOOL, BOOLS, C, F16_OR_F32, FLOAT, I1, I32S, K, NUMBER, ONLY_F32, R, S, SIGNED_OR_FLOAT,
    T, V, V3, matrix, vector,
};

family! {
    /// A numeric function that works lane by lane.
    Math;
    Abs = "abs", PURE, "The absolute value. The least integer gives itself." { NUMBER: (T) -> (T) }
    Sign = "sign", PURE, "-1, 0 or 1, by the sign of the operand." { SIGNED_OR_FLOAT: (T) -> (T) }
    Min = "min", COMMUTATIVE, "The lesser operand, or the other one if one is a NaN." { NUMBER: (T, T) -> (T) }
    Max = "max", COMMUTATIVE, "The greater operand, or the other one if one is a NaN." { NUMBER: (T, T) -> (T) }
    Clamp = "clamp", PURE, "`min(max(x, low), high)` of `x, low, high`." { NUMBER: (T, T, T) -> (T) }
    Saturate = "saturate", PURE, "Clamps to the range from 0 to 1. A NaN gives 0." { FLOAT: (T) -> (T) }
    Select = "select", PURE, "The second operand where the first is true, and the third where it is false."
        { ANY: (I1, T, T) -> (T); ANY: (BOOLS, T, T) -> (T) }
    Floor = "floor", PURE, "Rounds down to a whole number." { FLOAT: (T) -> (T) }
    Ceil = "ceil", PURE, "Rounds up to a whole number." { FLOAT: (T) -> (T) }
    Trunc = "trunc", PURE, "Rounds toward zero to a whole number." { FLOAT: (T) -> (T) }
    Round = "round", PURE, "Rounds to the nearest whole number, and a tie to the even one." { FLOAT: (T) -> (T) }
    Fract = "fract", PURE, "`x - floor(x)`." { FLOAT: (T) -> (T) }
    Modf = "modf", PAIR,
        "The fraction and the whole part, each with the sign of the operand. The fraction of an infinity is zero."
        { FLOAT: (T) -> (T, T) }
    Frexp = "frexp", PAIR,
        "A fraction whose magnitude is in [0.5, 1), and the power of 2 that scales it to the operand. 0 gives 0 and 0."
        { FLOAT: (T) -> (T, I32S) }
    Ldexp = "ldexp", PURE, "The first operand times 2 to the power of the second." { FLOAT: (T, I32S) -> (T) }
    Fma = "fma", ROUNDED, "`a * b + c`, rounded once. Without `no_contraction` a target may round twice."
        { FLOAT: (T, T, T) -> (T) }
    Reciprocal = "reciprocal", ROUNDED, "`1 / x`." { FLOAT: (T) -> (T) }
    Sqrt = "sqrt", PURE, "The square root." { FLOAT: (T) -> (T) }
    InverseSqrt = "inverse_sqrt", PURE, "`1 / sqrt(x)`." { FLOAT: (T) -> (T) }
    Mix = "mix", FUSIBLE, "`a * (1 - t) + b * t` of `a, b, t`." { FLOAT: (T, T, T) -> (T) }
    Step = "step", PURE, "1 if `edge <= x` and else 0, of `edge, x`." { FLOAT: (T, T) -> (T) }
    Smoothstep = "smoothstep", PURE,
        "`t * t * (3 - 2 * t)` where `t = saturate((x - low) / (high - low))`, of `low, high, x`."
        { FLOAT: (T, T, T) -> (T) }
    IsNan = "is_nan", PURE, "Whether the operand is a NaN." { FLOAT: (T) -> (BOOLS) }
    IsInf = "is_inf", PURE, "Whether the operand is an infinity." { FLOAT: (T) -> (BOOLS) }
    QuantizeToF16 = "quantize_to_f16", PURE,
        "Converts to `f16` and back. What is less than the least normal `f16` becomes the zero of its sign."
        { ONLY_F32: (T) -> (T) }
    Exp = "exp", PURE, "e to the power of the operand." { F16_OR_F32: (T) -> (T) }
    Exp2 = "exp2", PURE, "2 to the power of the operand." { F16_OR_F32: (T) -> (T) }
    Log = "log", PURE, "The natural logarithm." { F16_OR_F32: (T) -> (T) }
    Log2 = "log2", PURE, "The logarithm to base 2." { F16_OR_F32: (T) -> (T) }
    Pow = "pow", PURE, "The first operand to the power of the second." { F16_OR_F32: (T, T) -> (T) }
    Degrees = "degrees", PURE, "Converts radians to degrees." { F16_OR_F32: (T) -> (T) }
    Radians = "radians", PURE, "Converts degrees to radians." { F16_OR_F32: (T) -> (T) }
    Sin = "sin", PURE, "The sine of an angle in radians." { F16_OR_F32: (T) -> (T) }
    Cos = "cos", PURE, "The cosine of an angle in radians." { F16_OR_F32: (T) -> (T) }
    Tan = "tan", PURE, "The tangent of an angle in radians." { F16_OR_F32: (T) -> (T) }
    Asin = "asin", PURE, "The inverse sine, in radians." { F16_OR_F32: (T) -> (T) }
    Acos = "acos", PURE, "The inverse cosine, in radians." { F16_OR_F32: (T) -> (T) }
    Atan = "atan", PURE, "The inverse tangent, in radians." { F16_OR_F32: (T) -> (T) }
    Atan2 = "atan2", PURE, "The angle of the point (x, y), from -π to π, of `y, x`." { F16_OR_F32: (T, T) -> (T) }
    Sinh = "sinh", PURE, "The hyperbolic sine." { F16_OR_F32: (T) -> (T) }
    Cosh = "cosh", PURE, "The hyperbolic cosine." { F16_OR_F32: (T) -> (T) }
    Tanh = "tanh", PURE, "The hyperbolic tangent." { F16_OR_F32: (T) -> (T) }
    Asinh = "asinh", PURE, "The inverse hyperbolic sine." { F16_OR_F32: (T) -> (T) }
    Acosh = "acosh", PURE, "The inverse hyperbolic cosine." { F16_OR_F32: (T) -> (T) }
    Atanh = "atanh", PURE, "The inverse hyperbolic tangent." { F16_OR_F32: (T) -> (T) }
}

family! {
    /// A function of whole vectors or matrices.
    Geometry;
    All = "all", PURE, "Whether every lane is true." { BOOL: (T) -> (S) }
    Any = "any", PURE, "Whether any lane is true." { BOOL: (T) -> (S) }
    Dot = "dot", FUSIBLE, "The sum of the products of the lanes. Integers wrap." { NUMBER: (V, V) -> (S) }
    Cross = "cross", FUSIBLE, "The cross product." { FLOAT: (V3, V3) -> (V3) }
    Length = "length", PURE, "`sqrt(dot(x, x))`, or `abs(x)` of a scalar." { FLOAT: (T) -> (S) }
    Distance = "distance", PURE, "`length(a - b)`." { FLOAT: (T, T) -> (S) }
    Normalize = "normalize", PURE, "`x / length(x)`." { FLOAT: (V) -> (V) }
    FaceForward = "face_forward", PURE, "`n` if `dot(i, r) < 0` and else `-n`, of `n, i, r`."
        { FLOAT: (V, V, V) -> (V) }
    Reflect = "reflect", PURE, "`i - 2 * dot(n, i) * n` of `i, n`." { FLOAT: (V, V) -> (V) }
    Refract = "refract", PURE,
        "The refraction of `i` at the normal `n` for the ratio `eta`, of `i, n, eta`. Total reflection gives zero."
        { FLOAT: (V, V, S) -> (V) }
    MatrixMultiply = "matrix_multiply", FUSIBLE, "The product of a matrix and a matrix, a vector or a scalar." {
        FLOAT: (matrix(K, R), matrix(C, K)) -> (matrix(C, R));
        FLOAT: (matrix(C, R), vector(C)) -> (vector(R));
        FLOAT: (vector(R), matrix(C, R)) -> (vector(C));
        FLOAT: (matrix(C, R), S) -> (matrix(C, R))
    }
    Transpose = "transpose", PURE, "Swaps columns and rows." { FLOAT: (matrix(C, R)) -> (matrix(R, C)) }
    Determinant = "determinant", PURE, "The determinant." { FLOAT: (matrix(C, C)) -> (S) }
    Inverse = "inverse", PURE, "The adjugate over the determinant." { FLOAT: (matrix(C, C)) -> (matrix(C, C)) }
}
