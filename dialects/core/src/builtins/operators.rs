//! Arithmetic, logic and comparison. All work lane by lane, and none splats a scalar.

use super::family::{
    COMMUTATIVE, FUSIBLE, PURE, QUOTIENT, REMAINDER, ROUNDED, ROUNDED_COMMUTATIVE, family,
};
use crate::overloads::patterns::{
    ANY, BOOL, BOOLS, INTEGER, INTEGER_OR_BOOL, INTEGERS, NUMBER, SIGNED_OR_FLOAT, T,
};

family! {
    /// An operator with one operand.
    Unary;
    Neg = "neg", FUSIBLE, "Negates. The least integer gives itself." { SIGNED_OR_FLOAT: (T) -> (T) }
    Not = "not", PURE, "The opposite truth value." { BOOL: (T) -> (T) }
    Complement = "complement", PURE, "Flips every bit." { INTEGER: (T) -> (T) }
}

family! {
    /// An operator with two operands, whose result has the type of the first.
    Binary;
    Add = "add", ROUNDED_COMMUTATIVE, "Adds. Integers wrap." { NUMBER: (T, T) -> (T) }
    Sub = "sub", ROUNDED, "Subtracts the second operand from the first. Integers wrap." { NUMBER: (T, T) -> (T) }
    Mul = "mul", ROUNDED_COMMUTATIVE, "Multiplies. Integers wrap." { NUMBER: (T, T) -> (T) }
    Div = "div", QUOTIENT,
        "Divides. Integers round toward zero; an integer over 0, and the least integer over -1, give the dividend."
        { NUMBER: (T, T) -> (T) }
    Rem = "rem", REMAINDER,
        "`x - y * trunc(x / y)`, which has the sign of `x`. An integer over 0, and the least integer over -1, give 0."
        { NUMBER: (T, T) -> (T) }
    And = "and", COMMUTATIVE, "The bits that both operands have." { INTEGER_OR_BOOL: (T, T) -> (T) }
    Or = "or", COMMUTATIVE, "The bits that either operand has." { INTEGER_OR_BOOL: (T, T) -> (T) }
    Xor = "xor", COMMUTATIVE, "The bits that exactly one operand has." { INTEGER_OR_BOOL: (T, T) -> (T) }
    Shl = "shl", PURE, "Shifts left, by the second operand modulo the width of the first."
        { INTEGER: (T, INTEGERS) -> (T) }
    Shr = "shr", PURE,
        "Shifts right, by the second operand modulo the width of the first. A signed integer keeps its sign."
        { INTEGER: (T, INTEGERS) -> (T) }
}

family! {
    /// A comparison.
    Compare;
    Eq = "eq", COMMUTATIVE, "Whether the operands are equal. False with a NaN." { ANY: (T, T) -> (BOOLS) }
    Ne = "ne", COMMUTATIVE, "Whether the operands differ. True with a NaN." { ANY: (T, T) -> (BOOLS) }
    Lt = "lt", PURE, "Whether the first operand is less. False with a NaN." { NUMBER: (T, T) -> (BOOLS) }
    Le = "le", PURE, "Whether the first operand is less or equal. False with a NaN." { NUMBER: (T, T) -> (BOOLS) }
    Gt = "gt", PURE, "Whether the first operand is greater. False with a NaN." { NUMBER: (T, T) -> (BOOLS) }
    Ge = "ge", PURE, "Whether the first operand is greater or equal. False with a NaN." { NUMBER: (T, T) -> (BOOLS) }
}
