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

use Reading::{Either, Signed, Unsigned};

/// The instructions that the lowering has no use for, or gives only to one signedness.
const OWN_ROWS: &[(Opcode, Builtin, Reading)] = &[
    (op::SNegate, Builtin::Unary(Unary::Neg), Signed),
    (op::LogicalNotEqual, Builtin::Compare(Compare::Ne), Either),
    (op::FmaKHR, Builtin::Math(Math::Fma), Either),
    (
        op::UCountLeadingZerosINTEL,
        Builtin::Bits(Bits::CountLeadingZeros),
        Either,
    ),
    (
        op::UCountTrailingZerosINTEL,
        Builtin::Bits(Bits::CountTrailingZeros),
        Either,
    ),
    (
        op::MatrixTimesMatrix,
        Builtin::Geometry(Geometry::MatrixMultiply),
        Either,
    ),
    (
        op::MatrixTimesVector,
        Builtin::Geometry(Geometry::MatrixMultiply),
        Either,
    ),
    (
        op::VectorTimesMatrix,
        Builtin::Geometry(Geometry::MatrixMultiply),
        Either,
    ),
    (
        op::MatrixTimesScalar,
        Builtin::Geometry(Geometry::MatrixMultiply),
        Either,
    ),
    (glsl::SAbs, Builtin::Math(Math::Abs), Signed),
    (glsl::SSign, Builtin::Math(Math::Sign), Signed),
    (glsl::Round, Builtin::Math(Math::Round), Either),
    (glsl::FMin, Builtin::Math(Math::Min), Either),
    (glsl::FMax, Builtin::Math(Math::Max), Either),
    (glsl::FClamp, Builtin::Math(Math::Clamp), Either),
    (glsl::SClamp, Builtin::Math(Math::Clamp), Signed),
    (glsl::UClamp, Builtin::Math(Math::Clamp), Unsigned),
    (glsl::Step, Builtin::Math(Math::Step), Either),
    (glsl::SmoothStep, Builtin::Math(Math::Smoothstep), Either),
    (
        glsl::PackSnorm4x8,
        Builtin::Pack(Pack::Pack4x8Snorm),
        Unsigned,
    ),
    (
        glsl::PackUnorm4x8,
        Builtin::Pack(Pack::Pack4x8Unorm),
        Unsigned,
    ),
    (
        glsl::PackSnorm2x16,
        Builtin::Pack(Pack::Pack2x16Snorm),
        Unsigned,
    ),
    (
        glsl::PackUnorm2x16,
        Builtin::Pack(Pack::Pack2x16Unorm),
        Unsigned,
    ),
    (
        glsl::PackDouble2x32,
        Builtin::Pack(Pack::Pack2x32Double),
        Unsigned,
    ),
    (
        glsl::UnpackDouble2x32,
        Builtin::Pack(Pack::Unpack2x32Double),
        Unsigned,
    ),
];

/// Each opcode that `lower` gives for some scalar, with how it reads integers.
fn inverted(lower: impl Fn(Scalar) -> Option<Opcode>) -> impl Iterator<Item = (Opcode, Reading)> {
    let signed = lower(Scalar::I32);
    let unsigned = lower(Scalar::U32);
    let readings = if signed == unsigned {
        [Either; 2]
    } else {
        [Signed, Unsigned]
    };
    let rows = [
        (signed, readings[0]),
        (unsigned, readings[1]),
        (lower(Scalar::F32), Either),
        (lower(Scalar::Bool), Either),
    ];
    rows.into_iter()
        .filter_map(|(opcode, reading)| Some((opcode?, reading)))
}

pub(super) fn builtin(opcode: Opcode) -> Option<(Builtin, Reading)> {
    static ROWS: LazyLock<FxHashMap<Opcode, (Builtin, Reading)>> = LazyLock::new(|| {
        let mut rows: FxHashMap<_, _> = OWN_ROWS
            .iter()
            .map(|&(opcode, builtin, how)| (opcode, (builtin, how)))
            .collect();
        for builtin in Builtin::all() {
            for (opcode, reading) in inverted(|scalar| direct(builtin, scalar)) {
                let reading = if matches!(builtin, Builtin::Pack(_)) {
                    Unsigned
                } else {
                    reading
                };
                rows.entry(opcode).or_insert((builtin, reading));
            }
        }
        rows
    });
    ROWS.get(&opcode).copied()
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

pub(super) fn atomic(opcode: Opcode) -> Option<(Atomic, Reading)> {
    match opcode {
        op::AtomicIIncrement => Some((Atomic::Add, Either)),
        op::AtomicIDecrement => Some((Atomic::Sub, Either)),
        _ => find(Atomic::ALL.iter().copied(), opcode, atomic_opcode),
    }
}

/// `operation` is that of a reduction or a scan.
pub(super) fn subgroup(
    opcode: Opcode,
    operation: Option<GroupOperation>,
) -> Option<(Subgroup, Reading)> {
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

fn find<F: Copy>(
    mut all: impl Iterator<Item = F>,
    wanted: Opcode,
    lower: fn(F, Scalar) -> Opcode,
) -> Option<(F, Reading)> {
    all.find_map(|function| {
        let mut rows = inverted(|scalar| Some(lower(function, scalar)));
        rows.find(|&(opcode, _)| opcode == wanted)
            .map(|(_, reading)| (function, reading))
    })
}
