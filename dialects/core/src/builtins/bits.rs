//! Functions on the bits of integers, and packing.

use super::family::{COMMUTATIVE, PURE, family};
use crate::overloads::patterns::{
    ANY, BOOLS, F16X2, F32X2, F32X4, F64, I32, I32X4, INTEGER, T, U32, U32X2, U32X4, U64,
};

family! {
    /// A function on the bits of each lane.
    Bits;
    CountLeadingZeros = "count_leading_zeros", PURE, "The number of 0 bits above the highest 1. 0 gives the width."
        { INTEGER: (T) -> (T) }
    CountTrailingZeros = "count_trailing_zeros", PURE, "The number of 0 bits below the lowest 1. 0 gives the width."
        { INTEGER: (T) -> (T) }
    CountOneBits = "count_one_bits", PURE, "The number of 1 bits." { INTEGER: (T) -> (T) }
    FirstLeadingBit = "first_leading_bit", PURE,
        "The position of the highest 1 bit, or 0 bit if the operand is negative. If there is none, all bits are set."
        { INTEGER: (T) -> (T) }
    FirstTrailingBit = "first_trailing_bit", PURE,
        "The position of the lowest 1 bit. If there is none, all bits are set."
        { INTEGER: (T) -> (T) }
    ReverseBits = "reverse_bits", PURE, "The bits in the opposite order." { INTEGER: (T) -> (T) }
    ExtractBits = "extract_bits", PURE,
        "A field of `x`, sign-extended if signed, of `x, offset, count`. The field is cut off at the width."
        { INTEGER: (T, U32, U32) -> (T) }
    InsertBits = "insert_bits", PURE,
        "`x` with a field set to the low bits of `new`, of `x, new, offset, count`. The field is cut off at the width."
        { INTEGER: (T, T, U32, U32) -> (T) }
    MulHigh = "mul_high", COMMUTATIVE, "The high half of the full product." { INTEGER: (T, T) -> (T) }
}

family! {
    /// A condition flag of an integer op, as a processor would set it. Flags read the bits alike
    /// whatever the signedness of the type.
    Flag;
    Zero = "zero_flag", PURE, "Whether the operand, the result of an op, is 0." { INTEGER: (T) -> (BOOLS) }
    Sign = "sign_flag", PURE, "Whether the highest bit of the operand, the result of an op, is set."
        { INTEGER: (T) -> (BOOLS) }
    AddCarry = "add_carry_flag", COMMUTATIVE, "Whether the sum wraps when the operands are read as unsigned."
        { INTEGER: (T, T) -> (BOOLS) }
    AddOverflow = "add_overflow_flag", COMMUTATIVE, "Whether the sum wraps when the operands are read as signed."
        { INTEGER: (T, T) -> (BOOLS) }
    SubCarry = "sub_carry_flag", PURE,
        "Whether the difference wraps, or borrows, when the operands are read as unsigned."
        { INTEGER: (T, T) -> (BOOLS) }
    SubOverflow = "sub_overflow_flag", PURE, "Whether the difference wraps when the operands are read as signed."
        { INTEGER: (T, T) -> (BOOLS) }
}

family! {
    /// A function on lanes that are packed into one scalar, the first in the lowest bits.
    Pack;
    Pack4x8Snorm = "pack4x8_snorm", PURE, "Packs `floor(0.5 + 127 * clamp(x, -1, 1))` of each lane."
        { ANY: (F32X4) -> (U32) }
    Pack4x8Unorm = "pack4x8_unorm", PURE, "Packs `floor(0.5 + 255 * clamp(x, 0, 1))` of each lane."
        { ANY: (F32X4) -> (U32) }
    Pack2x16Snorm = "pack2x16_snorm", PURE, "Packs `floor(0.5 + 32767 * clamp(x, -1, 1))` of each lane."
        { ANY: (F32X2) -> (U32) }
    Pack2x16Unorm = "pack2x16_unorm", PURE, "Packs `floor(0.5 + 65535 * clamp(x, 0, 1))` of each lane."
        { ANY: (F32X2) -> (U32) }
    Pack2x16Float = "pack2x16_float", PURE, "Converts each lane to `f16`, and packs them." { ANY: (F32X2) -> (U32) }
    Pack4xI8 = "pack4x_i8", PURE, "Packs the low byte of each lane." { ANY: (I32X4) -> (U32) }
    Pack4xU8 = "pack4x_u8", PURE, "Packs the low byte of each lane." { ANY: (U32X4) -> (U32) }
    Pack4xI8Clamp = "pack4x_i8_clamp", PURE, "Packs each lane, clamped to -128 to 127." { ANY: (I32X4) -> (U32) }
    Pack4xU8Clamp = "pack4x_u8_clamp", PURE, "Packs each lane, clamped to 255." { ANY: (U32X4) -> (U32) }
    Pack2x16 = "pack2x16", PURE, "Packs the bits of two halves." { ANY: (F16X2) -> (U32) }
    Pack2x32 = "pack2x32", PURE, "Joins two words into an integer." { ANY: (U32X2) -> (U64) }
    Pack2x32Double = "pack2x32_double", PURE, "Joins two words into the bits of a double." { ANY: (U32X2) -> (F64) }
    Unpack4x8Snorm = "unpack4x8_snorm", PURE, "`max(x / 127, -1)` of each signed byte." { ANY: (U32) -> (F32X4) }
    Unpack4x8Unorm = "unpack4x8_unorm", PURE, "`x / 255` of each byte." { ANY: (U32) -> (F32X4) }
    Unpack2x16Snorm = "unpack2x16_snorm", PURE, "`max(x / 32767, -1)` of each signed half." { ANY: (U32) -> (F32X2) }
    Unpack2x16Unorm = "unpack2x16_unorm", PURE, "`x / 65535` of each half." { ANY: (U32) -> (F32X2) }
    Unpack2x16Float = "unpack2x16_float", PURE, "Converts each half from `f16`." { ANY: (U32) -> (F32X2) }
    Unpack4xI8 = "unpack4x_i8", PURE, "Sign-extends each byte." { ANY: (U32) -> (I32X4) }
    Unpack4xU8 = "unpack4x_u8", PURE, "Zero-extends each byte." { ANY: (U32) -> (U32X4) }
    Unpack2x16 = "unpack2x16", PURE, "Reads each half as the bits of an `f16`." { ANY: (U32) -> (F16X2) }
    Unpack2x32 = "unpack2x32", PURE, "Splits an integer into two words." { ANY: (U64) -> (U32X2) }
    Unpack2x32Double = "unpack2x32_double", PURE, "Splits the bits of a double into two words."
        { ANY: (F64) -> (U32X2) }
    Dot4I8Packed = "dot4_i8_packed", COMMUTATIVE, "The dot product of signed bytes, worked out in 32 bits."
        { ANY: (U32, U32) -> (I32) }
    Dot4U8Packed = "dot4_u8_packed", COMMUTATIVE, "The dot product of unsigned bytes, worked out in 32 bits."
        { ANY: (U32, U32) -> (U32) }
}
