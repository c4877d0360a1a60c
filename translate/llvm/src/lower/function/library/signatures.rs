//! How the arguments of a call become the operands of an instruction, where they cannot be passed as they are
//! or the spirv dialect has no rule for their types.
//!
//! A signature is generic in one shape, which is called the call's.

use crate::shape::Shape;
use Slot::{
    Ballot, Bits, Bool, Bools, Cluster, Group, Halves, Index, Lane, Nothing, Operation, Position,
    ReadSemantics, Same, Scope, Semantics, ToSame, ToWords, Word, Words, WriteSemantics,
};
use koine_spirv::grammar::{Opcode, op, opencl as cl};

/// What an operand or a result must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Nothing,
    /// The call's shape. A scalar stands for itself in every lane.
    Same,
    /// A lane of that.
    Lane,
    /// As many booleans, for which a call may have integers.
    Bools,
    /// As many integers of 32 bits.
    Words,
    /// As many integers of the same width.
    Bits,
    /// As many integers of half the width.
    Halves,
    Bool,
    Word,
    /// One integer of any width.
    Index,
    /// Integers of any shape.
    Position,
    /// A bit for each invocation in a subgroup.
    Ballot,
    /// A pointer to the call's shape, which is written through.
    ToSame,
    ToWords,
    /// A scope that is a workgroup or a subgroup.
    Group,
    Scope,
    Semantics,
    /// The semantics of what only reads, or only writes.
    ReadSemantics,
    WriteSemantics,
    /// A `GroupOperation`.
    Operation,
    /// The size of a cluster, which may be left out.
    Cluster,
}

#[derive(Clone, Copy)]
pub(super) struct Signature {
    /// Whether the call's shape can be this one.
    pub(super) allows: fn(Shape) -> bool,
    pub(super) result: Slot,
    pub(super) operands: &'static [Slot],
}

fn numbers(shape: Shape) -> bool {
    shape.is_native()
}

fn ints(shape: Shape) -> bool {
    shape.is_native() && !shape.is_float()
}

fn any(shape: Shape) -> bool {
    shape.is_native() || shape.is_bool()
}

fn geometric(shape: Shape) -> bool {
    shape.is_float() && shape.lanes <= 4
}

fn atomic(shape: Shape) -> bool {
    shape.is_native() && shape.lanes == 1 && shape.width() >= 32
}

fn atomic_int(shape: Shape) -> bool {
    atomic(shape) && !shape.is_float()
}

const FLOATS: fn(Shape) -> bool = Shape::is_float;
const SAME: [Slot; 3] = [Same; 3];

const fn signature(
    allows: fn(Shape) -> bool,
    result: Slot,
    operands: &'static [Slot],
) -> Signature {
    Signature {
        allows,
        result,
        operands,
    }
}

pub(super) fn of(opcode: Opcode) -> Option<Signature> {
    if opcode.import().is_some() {
        return extended(opcode);
    }
    relation(opcode)
        .or_else(|| synchronization(opcode))
        .or_else(|| group(opcode))
}

/// The instructions of `OpenCL.std` that compute. Most take the call's shape throughout.
fn extended(opcode: Opcode) -> Option<Signature> {
    Some(match opcode {
        cl::fract | cl::modf | cl::sincos => signature(FLOATS, Same, &[Same, ToSame]),
        cl::frexp | cl::lgamma_r => signature(FLOATS, Same, &[Same, ToWords]),
        cl::remquo => signature(FLOATS, Same, &[Same, Same, ToWords]),
        cl::ldexp | cl::pown | cl::rootn => signature(FLOATS, Same, &[Same, Words]),
        cl::ilogb => signature(FLOATS, Words, &[Same]),
        cl::nan => signature(FLOATS, Same, &[Bits]),
        cl::cross => signature(
            |shape| geometric(shape) && shape.lanes >= 3,
            Same,
            &[Same, Same],
        ),
        cl::length | cl::fast_length => signature(geometric, Lane, &[Same]),
        cl::distance | cl::fast_distance => signature(geometric, Lane, &[Same, Same]),
        cl::normalize | cl::fast_normalize => uniform(opcode, geometric)?,
        cl::s_upsample | cl::u_upsample => signature(
            |shape| ints(shape) && shape.width() > 8,
            Same,
            &[Halves, Halves],
        ),
        cl::s_mul24 | cl::u_mul24 | cl::s_mad24 | cl::u_mad24 => {
            uniform(opcode, |shape| shape.lane() == Shape::WORD)?
        }
        cl::clz | cl::ctz | cl::rotate | cl::popcount => uniform(opcode, ints)?,
        cl::bitselect => uniform(opcode, numbers)?,
        cl::select => signature(numbers, Same, &[Same, Same, Bits]),
        cl::shuffle | cl::shuffle2 | cl::printf | cl::prefetch => return None,
        _ if opcode.name().starts_with('v') => return None,
        _ if opcode.name().starts_with("s_") || opcode.name().starts_with("u_") => {
            uniform(opcode, ints)?
        }
        _ => uniform(opcode, FLOATS)?,
    })
}

/// The signature of an `opcode` whose operands and result are all of the call's shape.
fn uniform(opcode: Opcode, allows: fn(Shape) -> bool) -> Option<Signature> {
    Some(signature(
        allows,
        Same,
        SAME.get(..opcode.operands().len())?,
    ))
}

/// Whether the number of `opcode` lies in a run of them.
pub(super) fn is_among(opcode: Opcode, first: Opcode, last: Opcode) -> bool {
    (first.number()..=last.number()).contains(&opcode.number())
}

fn relation(opcode: Opcode) -> Option<Signature> {
    Some(match opcode {
        op::Select => signature(any, Same, &[Bools, Same, Same]),
        op::Any | op::All => signature(
            |shape| any(shape) && !shape.is_float() && shape.lanes > 1,
            Bool,
            &[Bools],
        ),
        op::Dot => signature(
            |shape| shape.is_float() && shape.lanes > 1,
            Lane,
            &[Same, Same],
        ),
        op::BitCount => signature(ints, Same, &[Same]),
        _ if is_among(opcode, op::IsNan, op::SignBitSet) => signature(FLOATS, Bools, &[Same]),
        _ if is_among(opcode, op::LessOrGreater, op::Unordered)
            || is_among(opcode, op::FOrdEqual, op::FUnordGreaterThanEqual) =>
        {
            signature(FLOATS, Bools, &[Same, Same])
        }
        _ => return None,
    })
}

fn synchronization(opcode: Opcode) -> Option<Signature> {
    const UPDATE: &[Slot] = &[ToSame, Scope, Semantics, Same];
    Some(match opcode {
        op::AtomicLoad => signature(atomic, Same, &[ToSame, Scope, ReadSemantics]),
        op::AtomicStore => signature(atomic, Nothing, &[ToSame, Scope, WriteSemantics, Same]),
        op::AtomicExchange => signature(atomic, Same, UPDATE),
        op::AtomicCompareExchange | op::AtomicCompareExchangeWeak => signature(
            atomic_int,
            Same,
            &[ToSame, Scope, Semantics, ReadSemantics, Same, Same],
        ),
        op::AtomicIIncrement | op::AtomicIDecrement => {
            signature(atomic_int, Same, &[ToSame, Scope, Semantics])
        }
        op::AtomicIAdd | op::AtomicISub | op::AtomicAnd | op::AtomicOr | op::AtomicXor => {
            signature(atomic_int, Same, UPDATE)
        }
        op::AtomicSMin | op::AtomicSMax | op::AtomicUMin | op::AtomicUMax => {
            signature(atomic_int, Same, UPDATE)
        }
        op::AtomicFAddEXT | op::AtomicFMinEXT | op::AtomicFMaxEXT => {
            signature(|shape| atomic(shape) && shape.is_float(), Same, UPDATE)
        }
        op::AtomicFlagTestAndSet => signature(atomic_int, Bool, &[ToSame, Scope, Semantics]),
        op::AtomicFlagClear => signature(atomic_int, Nothing, &[ToSame, Scope, WriteSemantics]),
        op::ControlBarrier => signature(any, Nothing, &[Scope, Scope, Semantics]),
        op::MemoryBarrier => signature(any, Nothing, &[Scope, Semantics]),
        _ => return None,
    })
}

fn group(opcode: Opcode) -> Option<Signature> {
    let name = opcode.name().strip_prefix("Group")?.trim_end_matches("KHR");
    let (name, reduction): (_, &[Slot]) = match name.strip_prefix("NonUniform") {
        Some(name) => (name, &[Group, Operation, Same, Cluster]),
        None => (name, &[Group, Operation, Same]),
    };
    Some(match name {
        "Elect" => signature(any, Bool, &[Group]),
        "All" | "Any" => signature(any, Bool, &[Group, Bool]),
        "AllEqual" => signature(any, Bool, &[Group, Same]),
        "Broadcast" if opcode == op::GroupBroadcast => {
            signature(any, Same, &[Group, Same, Position])
        }
        "Broadcast" | "Shuffle" | "ShuffleXor" | "ShuffleUp" | "ShuffleDown" => {
            signature(any, Same, &[Group, Same, Index])
        }
        "Rotate" => signature(any, Same, &[Group, Same, Index, Cluster]),
        "BroadcastFirst" => signature(any, Same, &[Group, Same]),
        "Ballot" => signature(any, Ballot, &[Group, Bool]),
        "InverseBallot" => signature(any, Bool, &[Group, Ballot]),
        "BallotBitExtract" => signature(any, Bool, &[Group, Ballot, Index]),
        "BallotBitCount" => signature(any, Word, &[Group, Operation, Ballot]),
        "BallotFindLSB" | "BallotFindMSB" => signature(any, Word, &[Group, Ballot]),
        "IAdd" | "IMul" | "SMin" | "SMax" | "UMin" | "UMax" => signature(ints, Same, reduction),
        "BitwiseAnd" | "BitwiseOr" | "BitwiseXor" => signature(ints, Same, reduction),
        "FAdd" | "FMul" | "FMin" | "FMax" => signature(FLOATS, Same, reduction),
        "LogicalAnd" | "LogicalOr" | "LogicalXor" => signature(Shape::is_bool, Same, reduction),
        _ => return None,
    })
}
