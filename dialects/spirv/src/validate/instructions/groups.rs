//! Operations across the invocations of a group.

use super::opencl::check_size;
use super::scopes::{check_execution_scope, scope};
use super::signatures::{self, SAME, Signature, refuse_encoded_result, signature};
use crate::grammar::{ANY, GroupOperation, Needs, Scope, op::*};
use crate::validate::findings::Result;
use crate::validate::shape::*;
use crate::validate::site::Site;

const BALLOT: Shape = U32.times(4);
const SCOPE: Shape = Shape::Any;

pub(super) fn check(site: &mut Site<'_>) -> Result {
    let opcode = site.opcode();
    let signature: Signature = match opcode {
        GroupNonUniformElect => signature![BOOL],
        GroupNonUniformAll | GroupNonUniformAny | GroupAll | GroupAny => {
            signature![BOOL, SCOPE, BOOL]
        }
        GroupNonUniformAllEqual => signature![BOOL, SCOPE, SCALARS],
        GroupNonUniformBroadcastFirst => signature![SCALARS, SCOPE, SAME],
        GroupNonUniformBroadcast
        | GroupNonUniformQuadBroadcast
        | GroupNonUniformQuadSwap
        | GroupNonUniformShuffle
        | GroupNonUniformShuffleXor
        | GroupNonUniformShuffleUp
        | GroupNonUniformShuffleDown
        | GroupNonUniformRotateKHR => {
            check_exchange(site)?;
            signature![SCALARS, SCOPE, SAME, UINT]
        }
        GroupNonUniformBallot => signature![BALLOT, SCOPE, BOOL],
        GroupNonUniformInverseBallot => signature![BOOL, SCOPE, BALLOT],
        GroupNonUniformBallotBitExtract => signature![BOOL, SCOPE, BALLOT, UINT],
        GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => {
            signature![UINT, SCOPE, BALLOT]
        }
        GroupNonUniformBallotBitCount => {
            site.expect(2, BALLOT)?;
            signature![UINT]
        }
        GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin | GroupNonUniformFMax => {
            return check_reduction(site, FLOATS);
        }
        GroupNonUniformUMin | GroupNonUniformUMax => return check_reduction(site, UINTS),
        GroupNonUniformIAdd
        | GroupNonUniformIMul
        | GroupNonUniformSMin
        | GroupNonUniformSMax
        | GroupNonUniformBitwiseAnd
        | GroupNonUniformBitwiseOr
        | GroupNonUniformBitwiseXor => return check_reduction(site, INTS),
        GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor => {
            return check_reduction(site, BOOLS);
        }
        GroupIAdd | GroupSMin | GroupSMax | GroupUMin | GroupUMax => {
            return site.expect_result(INTS);
        }
        GroupFAdd | GroupFMin | GroupFMax => return site.expect_result(FLOATS),
        GroupAsyncCopy if !site.facts.is_logical() => {
            check_size(site, 3)?;
            return check_size(site, 4);
        }
        GroupWaitEvents => {
            site.expect(1, I32)?;
            return site.expect(2, Shape::Pointer);
        }
        ReadClockKHR => return check_clock(site),
        _ => return Ok(()),
    };
    signatures::check(site, signature)?;
    check_execution_scope(site, site.word(0))
}

fn check_exchange(site: &mut Site<'_>) -> Result {
    let opcode = site.opcode();
    let is_constant = site.facts.is_constant(site.word(2));
    match opcode {
        GroupNonUniformQuadSwap => {
            site.require(is_constant, "needs `direction` to be a constant")?
        }
        GroupNonUniformBroadcast | GroupNonUniformQuadBroadcast if !is_constant => {
            site.needs(
                Needs {
                    since: Some(5),
                    ..ANY
                },
                format_args!("`{opcode}` from an invocation that is not a constant"),
            );
        }
        GroupNonUniformRotateKHR if site.has_operand(3) => site.expect_constant(3, UINT)?,
        _ => {}
    }
    refuse_encoded_result(site)
}

fn check_reduction(site: &mut Site<'_>, shape: Shape) -> Result {
    site.expect_result(shape)?;
    refuse_encoded_result(site)?;
    site.expect(2, SAME)?;
    if GroupOperation(site.word(1)) == GroupOperation::ClusteredReduce {
        site.require(
            site.has_operand(3),
            "needs a `cluster_size` for `ClusteredReduce`",
        )?;
        site.expect_constant(3, UINT)?;
    }
    check_execution_scope(site, site.word(0))
}

fn check_clock(site: &Site<'_>) -> Result {
    let scope = scope(site, site.word(0), "its scope")?;
    if site.facts.is_vulkan() {
        site.require(
            matches!(scope, None | Some(Scope::Subgroup | Scope::Device)),
            "needs the scope `Subgroup` or `Device` in Vulkan",
        )?;
    }
    site.require(
        is_64_bit_handle(site.result()),
        "needs a 64-bit unsigned integer as its result, or two of 32 bits",
    )
}

pub(super) fn is_64_bit_handle(ty: crate::validate::facts::Ty<'_>) -> bool {
    UINT.bits(&[64]).has(ty) || U32.times(2).has(ty)
}
