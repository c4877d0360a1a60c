//! The instruction that does just what a builtin does, with the same operands, where there is one.

use koine_core::builtins::{
    Atomic, Binary, Bits, Builtin, Compare, Derivative, Geometry, Interpolate, Math, Pack,
    Subgroup, Unary,
};
use koine_core::types::Scalar;
use koine_spirv::grammar::{GroupOperation, Opcode, glsl, op};

/// One of three instructions: for floats, signed integers and unsigned ones.
pub(crate) fn by_kind(scalar: Scalar, float: Opcode, signed: Opcode, unsigned: Opcode) -> Opcode {
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    }
}

/// `scalar` is that of the first operand.
pub(crate) fn direct(builtin: Builtin, scalar: Scalar) -> Option<Opcode> {
    match builtin {
        Builtin::Unary(Unary::Neg) => Some(if scalar.is_float() {
            op::FNegate
        } else {
            op::SNegate
        }),
        Builtin::Unary(Unary::Not) => Some(op::LogicalNot),
        Builtin::Unary(Unary::Complement) => Some(op::Not),
        Builtin::Binary(operator) => Some(binary(operator, scalar)),
        Builtin::Compare(operator) => Some(compare(operator, scalar)),
        Builtin::Math(function) => math(function, scalar),
        Builtin::Geometry(function) => geometry(function),
        Builtin::Bits(function) => bits(function, scalar),
        Builtin::Pack(function) => pack(function),
        Builtin::Derivative(function) => Some(derivative(function)),
        Builtin::Interpolate(Interpolate::AtCentroid) => Some(glsl::InterpolateAtCentroid),
        Builtin::Interpolate(Interpolate::AtSample) => Some(glsl::InterpolateAtSample),
        Builtin::Interpolate(Interpolate::AtOffset) => Some(glsl::InterpolateAtOffset),
        _ => None,
    }
}

fn binary(operator: Binary, scalar: Scalar) -> Opcode {
    match operator {
        Binary::Add => by_kind(scalar, op::FAdd, op::IAdd, op::IAdd),
        Binary::Sub => by_kind(scalar, op::FSub, op::ISub, op::ISub),
        Binary::Mul => by_kind(scalar, op::FMul, op::IMul, op::IMul),
        Binary::Div => by_kind(scalar, op::FDiv, op::SDiv, op::UDiv),
        Binary::Rem => by_kind(scalar, op::FRem, op::SRem, op::UMod),
        Binary::And if scalar.is_bool() => op::LogicalAnd,
        Binary::Or if scalar.is_bool() => op::LogicalOr,
        Binary::Xor if scalar.is_bool() => op::LogicalNotEqual,
        Binary::And => op::BitwiseAnd,
        Binary::Or => op::BitwiseOr,
        Binary::Xor => op::BitwiseXor,
        Binary::Shl => op::ShiftLeftLogical,
        Binary::Shr if scalar.is_signed() => op::ShiftRightArithmetic,
        Binary::Shr => op::ShiftRightLogical,
    }
}

pub(crate) fn compare(operator: Compare, scalar: Scalar) -> Opcode {
    match operator {
        Compare::Eq if scalar.is_bool() => op::LogicalEqual,
        Compare::Ne if scalar.is_bool() => op::LogicalNotEqual,
        Compare::Eq => by_kind(scalar, op::FOrdEqual, op::IEqual, op::IEqual),
        Compare::Ne => by_kind(scalar, op::FUnordNotEqual, op::INotEqual, op::INotEqual),
        Compare::Lt => by_kind(scalar, op::FOrdLessThan, op::SLessThan, op::ULessThan),
        Compare::Le => by_kind(
            scalar,
            op::FOrdLessThanEqual,
            op::SLessThanEqual,
            op::ULessThanEqual,
        ),
        Compare::Gt => by_kind(
            scalar,
            op::FOrdGreaterThan,
            op::SGreaterThan,
            op::UGreaterThan,
        ),
        Compare::Ge => by_kind(
            scalar,
            op::FOrdGreaterThanEqual,
            op::SGreaterThanEqual,
            op::UGreaterThanEqual,
        ),
    }
}

fn math(function: Math, scalar: Scalar) -> Option<Opcode> {
    use Math::*;
    Some(match function {
        Abs => {
            if scalar.is_float() {
                glsl::FAbs
            } else {
                glsl::SAbs
            }
        }
        Sign => {
            if scalar.is_float() {
                glsl::FSign
            } else {
                glsl::SSign
            }
        }
        Min => by_kind(scalar, glsl::NMin, glsl::SMin, glsl::UMin),
        Max => by_kind(scalar, glsl::NMax, glsl::SMax, glsl::UMax),
        Select => op::Select,
        Round => glsl::RoundEven,
        Mix => glsl::FMix,
        IsNan => op::IsNan,
        IsInf => op::IsInf,
        QuantizeToF16 => op::QuantizeToF16,
        Floor => glsl::Floor,
        Ceil => glsl::Ceil,
        Trunc => glsl::Trunc,
        Fract => glsl::Fract,
        Ldexp => glsl::Ldexp,
        Fma => glsl::Fma,
        Sqrt => glsl::Sqrt,
        InverseSqrt => glsl::InverseSqrt,
        Exp => glsl::Exp,
        Exp2 => glsl::Exp2,
        Log => glsl::Log,
        Log2 => glsl::Log2,
        Pow => glsl::Pow,
        Degrees => glsl::Degrees,
        Radians => glsl::Radians,
        Sin => glsl::Sin,
        Cos => glsl::Cos,
        Tan => glsl::Tan,
        Asin => glsl::Asin,
        Acos => glsl::Acos,
        Atan => glsl::Atan,
        Atan2 => glsl::Atan2,
        Sinh => glsl::Sinh,
        Cosh => glsl::Cosh,
        Tanh => glsl::Tanh,
        Asinh => glsl::Asinh,
        Acosh => glsl::Acosh,
        Atanh => glsl::Atanh,
        Clamp => by_kind(scalar, glsl::NClamp, glsl::SClamp, glsl::UClamp),
        Step => glsl::Step,
        Smoothstep => glsl::SmoothStep,
        Saturate | Modf | Frexp | Reciprocal => return None,
    })
}

fn geometry(function: Geometry) -> Option<Opcode> {
    use Geometry::*;
    Some(match function {
        All => op::All,
        Any => op::Any,
        Dot => op::Dot,
        Transpose => op::Transpose,
        Cross => glsl::Cross,
        Length => glsl::Length,
        Distance => glsl::Distance,
        Normalize => glsl::Normalize,
        FaceForward => glsl::FaceForward,
        Reflect => glsl::Reflect,
        Refract => glsl::Refract,
        Determinant => glsl::Determinant,
        Inverse => glsl::MatrixInverse,
        MatrixMultiply => return None,
    })
}

fn bits(function: Bits, scalar: Scalar) -> Option<Opcode> {
    use Bits::*;
    Some(match function {
        CountOneBits => op::BitCount,
        FirstLeadingBit if scalar.is_signed() => glsl::FindSMsb,
        FirstLeadingBit => glsl::FindUMsb,
        FirstTrailingBit => glsl::FindILsb,
        ReverseBits => op::BitReverse,
        ExtractBits if scalar.is_signed() => op::BitFieldSExtract,
        ExtractBits => op::BitFieldUExtract,
        InsertBits => op::BitFieldInsert,
        CountLeadingZeros | CountTrailingZeros | MulHigh => return None,
    })
}

fn pack(function: Pack) -> Option<Opcode> {
    Some(match function {
        Pack::Pack2x16Float => glsl::PackHalf2x16,
        Pack::Pack4x8Snorm => glsl::PackSnorm4x8,
        Pack::Pack4x8Unorm => glsl::PackUnorm4x8,
        Pack::Pack2x16Snorm => glsl::PackSnorm2x16,
        Pack::Pack2x16Unorm => glsl::PackUnorm2x16,
        Pack::Unpack2x16Float => glsl::UnpackHalf2x16,
        Pack::Unpack4x8Snorm => glsl::UnpackSnorm4x8,
        Pack::Unpack4x8Unorm => glsl::UnpackUnorm4x8,
        Pack::Unpack2x16Snorm => glsl::UnpackSnorm2x16,
        Pack::Unpack2x16Unorm => glsl::UnpackUnorm2x16,
        _ => return None,
    })
}

fn derivative(function: Derivative) -> Opcode {
    use Derivative::*;
    match function {
        Dpdx => op::DPdx,
        DpdxCoarse => op::DPdxCoarse,
        DpdxFine => op::DPdxFine,
        Dpdy => op::DPdy,
        DpdyCoarse => op::DPdyCoarse,
        DpdyFine => op::DPdyFine,
        Fwidth => op::Fwidth,
        FwidthCoarse => op::FwidthCoarse,
        FwidthFine => op::FwidthFine,
    }
}

pub(crate) fn atomic_opcode(function: Atomic, scalar: Scalar) -> Opcode {
    match function {
        Atomic::Load => op::AtomicLoad,
        Atomic::Store => op::AtomicStore,
        Atomic::Exchange => op::AtomicExchange,
        Atomic::Add => by_kind(scalar, op::AtomicFAddEXT, op::AtomicIAdd, op::AtomicIAdd),
        Atomic::Sub => op::AtomicISub,
        Atomic::Min => by_kind(scalar, op::AtomicFMinEXT, op::AtomicSMin, op::AtomicUMin),
        Atomic::Max => by_kind(scalar, op::AtomicFMaxEXT, op::AtomicSMax, op::AtomicUMax),
        Atomic::And => op::AtomicAnd,
        Atomic::Or => op::AtomicOr,
        Atomic::Xor => op::AtomicXor,
        Atomic::CompareExchange | Atomic::CompareExchangeWeak => op::AtomicCompareExchange,
    }
}

pub(crate) fn group_operation(function: Subgroup) -> Option<GroupOperation> {
    use Subgroup::*;
    match function {
        Add | Mul | Min | Max | And | Or | Xor => Some(GroupOperation::Reduce),
        _ if function.reduction().is_some() => Some(GroupOperation::ClusteredReduce),
        InclusiveAdd | InclusiveMul => Some(GroupOperation::InclusiveScan),
        ExclusiveAdd | ExclusiveMul => Some(GroupOperation::ExclusiveScan),
        _ => None,
    }
}

pub(crate) fn subgroup_opcode(function: Subgroup, scalar: Scalar) -> Opcode {
    use Subgroup::*;
    match function {
        Elect => op::GroupNonUniformElect,
        Ballot => op::GroupNonUniformBallot,
        All => op::GroupNonUniformAll,
        Any => op::GroupNonUniformAny,
        Broadcast => op::GroupNonUniformBroadcast,
        BroadcastFirst => op::GroupNonUniformBroadcastFirst,
        Shuffle => op::GroupNonUniformShuffle,
        ShuffleXor => op::GroupNonUniformShuffleXor,
        ShuffleUp => op::GroupNonUniformShuffleUp,
        ShuffleDown => op::GroupNonUniformShuffleDown,
        Add | InclusiveAdd | ExclusiveAdd | ClusteredAdd if scalar.is_float() => {
            op::GroupNonUniformFAdd
        }
        Add | InclusiveAdd | ExclusiveAdd | ClusteredAdd => op::GroupNonUniformIAdd,
        Mul | InclusiveMul | ExclusiveMul | ClusteredMul if scalar.is_float() => {
            op::GroupNonUniformFMul
        }
        Mul | InclusiveMul | ExclusiveMul | ClusteredMul => op::GroupNonUniformIMul,
        Min | ClusteredMin => by_kind(
            scalar,
            op::GroupNonUniformFMin,
            op::GroupNonUniformSMin,
            op::GroupNonUniformUMin,
        ),
        Max | ClusteredMax => by_kind(
            scalar,
            op::GroupNonUniformFMax,
            op::GroupNonUniformSMax,
            op::GroupNonUniformUMax,
        ),
        And | ClusteredAnd => op::GroupNonUniformBitwiseAnd,
        Or | ClusteredOr => op::GroupNonUniformBitwiseOr,
        Xor | ClusteredXor => op::GroupNonUniformBitwiseXor,
        QuadBroadcast => op::GroupNonUniformQuadBroadcast,
        QuadSwapX | QuadSwapY | QuadSwapDiagonal => op::GroupNonUniformQuadSwap,
    }
}
