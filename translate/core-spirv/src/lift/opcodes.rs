//! The builtin that does just what an instruction does, where there is one.
//!
//! Most rows are those of [the lowering](crate::lower::opcodes), read backwards.

use crate::lower::opcodes::{atomic_opcode, direct, group_operation, subgroup_opcode};
use koine_core::builtins::{Atomic, Bits, Builtin, Compare, Geometry, Math, Pack, Subgroup, Unary};
use koine_core::types::Scalar;
use koine_spirv::grammar::{GroupOperation, Opcode, glsl, op};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// How an instruction reads integers. In SPIR-V that is up to it, and in core up to their type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    Signed,
    Unsigned,
    /// Both give the same bits.
    Either,
}

/// The function of core that does what an instruction does, once its integers are read so.
#[derive(Clone, Copy)]
pub(super) struct Equivalent<F> {
    pub(super) function: F,
    pub(super) reading: Reading,
}

pub(super) fn builtin(opcode: Opcode) -> Option<Equivalent<Builtin>> {
    static TABLE: LazyLock<FxHashMap<Opcode, Equivalent<Builtin>>> = LazyLock::new(builtin_table);
    TABLE.get(&opcode).copied()
}

fn builtin_table() -> FxHashMap<Opcode, Equivalent<Builtin>> {
    let mut table = FxHashMap::default();
    // First the instructions that the lowering has no use for, or gives only to one signedness.
    let mut add = |opcode, function, reading| {
        table
            .entry(opcode)
            .or_insert(Equivalent { function, reading });
    };
    add(op::SNegate, Unary::Neg.into(), Reading::Signed);
    add(op::LogicalNotEqual, Compare::Ne.into(), Reading::Either);
    add(
        op::UCountLeadingZerosINTEL,
        Bits::CountLeadingZeros.into(),
        Reading::Either,
    );
    add(
        op::UCountTrailingZerosINTEL,
        Bits::CountTrailingZeros.into(),
        Reading::Either,
    );
    for product in [
        op::MatrixTimesMatrix,
        op::MatrixTimesVector,
        op::VectorTimesMatrix,
        op::MatrixTimesScalar,
    ] {
        add(product, Geometry::MatrixMultiply.into(), Reading::Either);
    }
    add(op::FmaKHR, Math::Fma.into(), Reading::Either);
    add(glsl::SAbs, Math::Abs.into(), Reading::Signed);
    add(glsl::SSign, Math::Sign.into(), Reading::Signed);
    add(glsl::Round, Math::Round.into(), Reading::Either);
    add(glsl::FMin, Math::Min.into(), Reading::Either);
    add(glsl::FMax, Math::Max.into(), Reading::Either);
    add(glsl::FClamp, Math::Clamp.into(), Reading::Either);
    add(
        glsl::PackDouble2x32,
        Pack::Pack2x32Double.into(),
        Reading::Unsigned,
    );
    add(
        glsl::UnpackDouble2x32,
        Pack::Unpack2x32Double.into(),
        Reading::Unsigned,
    );

    for function in Builtin::all() {
        let lower = |scalar| direct(function, scalar);
        for scalar in SCALARS {
            match lower(scalar) {
                Some(opcode) if matches!(function, Builtin::Pack(_)) => {
                    add(opcode, function, Reading::Unsigned)
                }
                Some(opcode) => add(opcode, function, reading(scalar, lower)),
                None => {}
            }
        }
    }
    table
}

/// One scalar of each kind that the lowering tells apart.
const SCALARS: [Scalar; 4] = [Scalar::I32, Scalar::U32, Scalar::F32, Scalar::Bool];

/// How the instruction that `lower` gives for `scalar` reads integers.
fn reading<T: PartialEq>(scalar: Scalar, lower: impl Fn(Scalar) -> T) -> Reading {
    if !scalar.is_integer() || lower(Scalar::I32) == lower(Scalar::U32) {
        Reading::Either
    } else if scalar.is_signed() {
        Reading::Signed
    } else {
        Reading::Unsigned
    }
}

/// For an instruction that reads a sparse image, the one that gives only the texel.
pub(super) fn without_residency(opcode: Opcode) -> Option<Opcode> {
    Some(match opcode {
        op::ImageSparseSampleImplicitLod => op::ImageSampleImplicitLod,
        op::ImageSparseSampleExplicitLod => op::ImageSampleExplicitLod,
        op::ImageSparseSampleDrefImplicitLod => op::ImageSampleDrefImplicitLod,
        op::ImageSparseSampleDrefExplicitLod => op::ImageSampleDrefExplicitLod,
        op::ImageSparseFetch => op::ImageFetch,
        op::ImageSparseGather => op::ImageGather,
        op::ImageSparseDrefGather => op::ImageDrefGather,
        op::ImageSparseRead => op::ImageRead,
        _ => return None,
    })
}

pub(super) fn atomic(opcode: Opcode) -> Option<Equivalent<Atomic>> {
    let opcode = match opcode {
        op::AtomicIIncrement => op::AtomicIAdd,
        op::AtomicIDecrement => op::AtomicISub,
        other => other,
    };
    find(Atomic::ALL.iter().copied(), opcode, atomic_opcode)
}

/// `operation` is that of a reduction or a scan.
pub(super) fn subgroup(
    opcode: Opcode,
    operation: Option<GroupOperation>,
) -> Option<Equivalent<Subgroup>> {
    let opcode = match opcode {
        op::GroupNonUniformLogicalAnd => op::GroupNonUniformBitwiseAnd,
        op::GroupNonUniformLogicalOr => op::GroupNonUniformBitwiseOr,
        op::GroupNonUniformLogicalXor => op::GroupNonUniformBitwiseXor,
        op::SubgroupBallotKHR => op::GroupNonUniformBallot,
        op::SubgroupFirstInvocationKHR => op::GroupNonUniformBroadcastFirst,
        op::SubgroupReadInvocationKHR => op::GroupNonUniformShuffle,
        op::SubgroupAllKHR => op::GroupNonUniformAll,
        op::SubgroupAnyKHR => op::GroupNonUniformAny,
        other => other,
    };
    let fitting = Subgroup::ALL
        .iter()
        .copied()
        .filter(|&function| group_operation(function) == operation);
    find(fitting, opcode, subgroup_opcode)
}

/// The first of `functions` that `lower` turns into `wanted`.
fn find<F: Copy>(
    functions: impl Iterator<Item = F>,
    wanted: Opcode,
    lower: fn(F, Scalar) -> Opcode,
) -> Option<Equivalent<F>> {
    for function in functions {
        for scalar in SCALARS {
            if lower(function, scalar) == wanted {
                let reading = reading(scalar, |scalar| lower(function, scalar));
                return Some(Equivalent { function, reading });
            }
        }
    }
    None
}
