//! The instruction that does just what a builtin does, with the same operands, where there is one.

use koine_core::builtins::{
    Atomic, Binary, Bits, Builtin, Compare, Derivative, Geometry, Interpolate, Math, Pack,
    Subgroup, Unary,
};
use koine_core::types::Scalar;
use koine_spirv::grammar::{GroupOperation, Opcode, glsl, op};

/// One of three instructions: for floats, signed integers and unsigned ones.
pub(crate) fn by_kind(scalar: Scalar, float: Opcode, signed: Opcode, unsigned: Opcode) -> Opcode {
    if scalar.is_float() {
        float
    } else if scalar.is_signed() {
        signed
    } else {
        unsigned
    }
}

/// `scalar` is that of the first operand.
pub(crate) fn direct(builtin: Builtin, scalar: Scalar) -> Option<Opcode> {
    match builtin {
        Builtin::Unary(Unary::Neg) if scalar.is_float() => Some(op::FNegate),
        Builtin::Unary(Unary::Neg) => Some(op::SNegate),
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
    Some(match function {
        Math::Abs if scalar.is_float() => glsl::FAbs,
        Math::Abs => glsl::SAbs,
        Math::Sign if scalar.is_float() => glsl::FSign,
        Math::Sign => glsl::SSign,
        Math::Min => by_kind(scalar, glsl::NMin, glsl::SMin, glsl::UMin),
        Math::Max => by_kind(scalar, glsl::NMax, glsl::SMax, glsl::UMax),
        Math::Select => op::Select,
        Math::Round => glsl::RoundEven,
        Math::Mix => glsl::FMix,
        Math::IsNan => op::IsNan,
        Math::IsInf => op::IsInf,
        Math::QuantizeToF16 => op::QuantizeToF16,
        Math::Floor => glsl::Floor,
        Math::Ceil => glsl::Ceil,
        Math::Trunc => glsl::Trunc,
        Math::Fract => glsl::Fract,
        Math::Ldexp => glsl::Ldexp,
        Math::Fma => glsl::Fma,
        Math::Sqrt => glsl::Sqrt,
        Math::InverseSqrt => glsl::InverseSqrt,
        Math::Exp => glsl::Exp,
        Math::Exp2 => glsl::Exp2,
        Math::Log => glsl::Log,
        Math::Log2 => glsl::Log2,
        Math::Pow => glsl::Pow,
        Math::Degrees => glsl::Degrees,
        Math::Radians => glsl::Radians,
        Math::Sin => glsl::Sin,
        Math::Cos => glsl::Cos,
        Math::Tan => glsl::Tan,
        Math::Asin => glsl::Asin,
        Math::Acos => glsl::Acos,
        Math::Atan => glsl::Atan,
        Math::Atan2 => glsl::Atan2,
        Math::Sinh => glsl::Sinh,
        Math::Cosh => glsl::Cosh,
        Math::Tanh => glsl::Tanh,
        Math::Asinh => glsl::Asinh,
        Math::Acosh => glsl::Acosh,
        Math::Atanh => glsl::Atanh,
        Math::Clamp => by_kind(scalar, glsl::NClamp, glsl::SClamp, glsl::UClamp),
        Math::Step => glsl::Step,
        Math::Smoothstep => glsl::SmoothStep,
        Math::Saturate | Math::Modf | Math::Frexp | Math::Reciprocal => return None,
    })
}

fn geometry(function: Geometry) -> Option<Opcode> {
    Some(match function {
        Geometry::All => op::All,
        Geometry::Any => op::Any,
        Geometry::Dot => op::Dot,
        Geometry::Transpose => op::Transpose,
        Geometry::Cross => glsl::Cross,
        Geometry::Length => glsl::Length,
        Geometry::Distance => glsl::Distance,
        Geometry::Normalize => glsl::Normalize,
        Geometry::FaceForward => glsl::FaceForward,
        Geometry::Reflect => glsl::Reflect,
        Geometry::Refract => glsl::Refract,
        Geometry::Determinant => glsl::Determinant,
        Geometry::Inverse => glsl::MatrixInverse,
        Geometry::MatrixMultiply => return None,
    })
}

fn bits(function: Bits, scalar: Scalar) -> Option<Opcode> {
    Some(match function {
        Bits::CountOneBits => op::BitCount,
        Bits::FirstLeadingBit if scalar.is_signed() => glsl::FindSMsb,
        Bits::FirstLeadingBit => glsl::FindUMsb,
        Bits::FirstTrailingBit => glsl::FindILsb,
        Bits::ReverseBits => op::BitReverse,
        Bits::ExtractBits if scalar.is_signed() => op::BitFieldSExtract,
        Bits::ExtractBits => op::BitFieldUExtract,
        Bits::InsertBits => op::BitFieldInsert,
        Bits::CountLeadingZeros | Bits::CountTrailingZeros | Bits::MulHigh => return None,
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
    match function {
        Derivative::Dpdx => op::DPdx,
        Derivative::DpdxCoarse => op::DPdxCoarse,
        Derivative::DpdxFine => op::DPdxFine,
        Derivative::Dpdy => op::DPdy,
        Derivative::DpdyCoarse => op::DPdyCoarse,
        Derivative::DpdyFine => op::DPdyFine,
        Derivative::Fwidth => op::Fwidth,
        Derivative::FwidthCoarse => op::FwidthCoarse,
        Derivative::FwidthFine => op::FwidthFine,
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
    match function {
        Subgroup::Add
        | Subgroup::Mul
        | Subgroup::Min
        | Subgroup::Max
        | Subgroup::And
        | Subgroup::Or
        | Subgroup::Xor => Some(GroupOperation::Reduce),
        _ if function.reduction().is_some() => Some(GroupOperation::ClusteredReduce),
        Subgroup::InclusiveAdd | Subgroup::InclusiveMul => Some(GroupOperation::InclusiveScan),
        Subgroup::ExclusiveAdd | Subgroup::ExclusiveMul => Some(GroupOperation::ExclusiveScan),
        _ => None,
    }
}

pub(crate) fn subgroup_opcode(function: Subgroup, scalar: Scalar) -> Opcode {
    match function {
        Subgroup::Elect => op::GroupNonUniformElect,
        Subgroup::Ballot => op::GroupNonUniformBallot,
        Subgroup::All => op::GroupNonUniformAll,
        Subgroup::Any => op::GroupNonUniformAny,
        Subgroup::Broadcast => op::GroupNonUniformBroadcast,
        Subgroup::BroadcastFirst => op::GroupNonUniformBroadcastFirst,
        Subgroup::Shuffle => op::GroupNonUniformShuffle,
        Subgroup::ShuffleXor => op::GroupNonUniformShuffleXor,
        Subgroup::ShuffleUp => op::GroupNonUniformShuffleUp,
        Subgroup::ShuffleDown => op::GroupNonUniformShuffleDown,
        Subgroup::Add
        | Subgroup::InclusiveAdd
        | Subgroup::ExclusiveAdd
        | Subgroup::ClusteredAdd
            if scalar.is_float() =>
        {
            op::GroupNonUniformFAdd
        }
        Subgroup::Add
        | Subgroup::InclusiveAdd
        | Subgroup::ExclusiveAdd
        | Subgroup::ClusteredAdd => op::GroupNonUniformIAdd,
        Subgroup::Mul
        | Subgroup::InclusiveMul
        | Subgroup::ExclusiveMul
        | Subgroup::ClusteredMul
            if scalar.is_float() =>
        {
            op::GroupNonUniformFMul
        }
        Subgroup::Mul
        | Subgroup::InclusiveMul
        | Subgroup::ExclusiveMul
        | Subgroup::ClusteredMul => op::GroupNonUniformIMul,
        Subgroup::Min | Subgroup::ClusteredMin => by_kind(
            scalar,
            op::GroupNonUniformFMin,
            op::GroupNonUniformSMin,
            op::GroupNonUniformUMin,
        ),
        Subgroup::Max | Subgroup::ClusteredMax => by_kind(
            scalar,
            op::GroupNonUniformFMax,
            op::GroupNonUniformSMax,
            op::GroupNonUniformUMax,
        ),
        Subgroup::And | Subgroup::ClusteredAnd => op::GroupNonUniformBitwiseAnd,
        Subgroup::Or | Subgroup::ClusteredOr => op::GroupNonUniformBitwiseOr,
        Subgroup::Xor | Subgroup::ClusteredXor => op::GroupNonUniformBitwiseXor,
        Subgroup::QuadBroadcast => op::GroupNonUniformQuadBroadcast,
        Subgroup::QuadSwapX | Subgroup::QuadSwapY | Subgroup::QuadSwapDiagonal => {
            op::GroupNonUniformQuadSwap
        }
    }
}
