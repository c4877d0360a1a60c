//! Operations across the invocations of a group.

use super::family::*;
use crate::constraints::*;
use crate::grammar::{GroupOperation, Scope};
use koine_ir::definition::TypeConstraint;
use koine_ir::{Diagnostic, Op};

const BOOL: TypeConstraint = TypeConstraint::I1;

const RESULT_ONLY: &str = "$execution_scope operands attr-dict `:` type($result)";
const VALUE_AND_RESULT: &str =
    "$execution_scope $value attr-dict `:` type($value) `,` type($result)";
const UNIFORM_REDUCTION: &str =
    "$execution_scope $group_operation operands attr-dict `:` type($value)";
/// A partitioned operation has its ballot as the `cluster_size`.
const REDUCTION: &str = "$execution_scope $group_operation $value (`cluster_size` `(` $cluster_size^ `)`)? attr-dict \
    `:` type($value) (`,` type($cluster_size)^)? `->` type($result)";

instructions! {
    in op;

    /// Combines a value across all the invocations of a group.
    [GroupFAdd, GroupFMin, GroupFMax, GroupFMulKHR]
    UniformFloatReduction(value: ANY_FLOATS) -> (result: VALUE = value) {
        properties(execution_scope: Scope, group_operation: GroupOperation),
        effects(CONVERGENT),
        format(UNIFORM_REDUCTION),
        verify(|op, _| verify_scope(*op, op.execution_scope())),
    }.with_property_ids(&[0])

    /// Combines a value across all the invocations of a group.
    [GroupIAdd, GroupSMin, GroupSMax, GroupUMin, GroupUMax, GroupIMulKHR]
    UniformIntReduction(value: INTS) -> (result: VALUE = value) {
        properties(execution_scope: Scope, group_operation: GroupOperation),
        effects(CONVERGENT),
        format(UNIFORM_REDUCTION),
        verify(|op, _| verify_scope(*op, op.execution_scope())),
    }.with_property_ids(&[0])

    /// Combines a value across the active invocations of a group.
    [GroupNonUniformFAdd, GroupNonUniformFMul, GroupNonUniformFMin, GroupNonUniformFMax]
    FloatReduction(value: ANY_FLOATS, optional cluster_size: INTS) -> (result: ANY_FLOATS) {
        properties(execution_scope: Scope, group_operation: GroupOperation),
        effects(CONVERGENT),
        format(REDUCTION),
        verify(|op, _| verify_reduction(*op, op.execution_scope(), op.group_operation())),
    }.with_property_ids(&[0])

    /// Combines a value across the active invocations of a group.
    [
        GroupNonUniformIAdd, GroupNonUniformIMul, GroupNonUniformSMin, GroupNonUniformSMax,
        GroupNonUniformUMin, GroupNonUniformUMax, GroupNonUniformBitwiseAnd,
        GroupNonUniformBitwiseOr, GroupNonUniformBitwiseXor,
    ]
    IntReduction(value: INTS, optional cluster_size: INTS) -> (result: INTS) {
        properties(execution_scope: Scope, group_operation: GroupOperation),
        effects(CONVERGENT),
        format(REDUCTION),
        verify(|op, _| verify_reduction(*op, op.execution_scope(), op.group_operation())),
    }.with_property_ids(&[0])

    /// Combines a value across the active invocations of a group.
    [GroupNonUniformLogicalAnd, GroupNonUniformLogicalOr, GroupNonUniformLogicalXor]
    BoolReduction(value: BOOLS, optional cluster_size: INTS) -> (result: BOOLS) {
        properties(execution_scope: Scope, group_operation: GroupOperation),
        effects(CONVERGENT),
        format(REDUCTION),
        verify(|op, _| verify_reduction(*op, op.execution_scope(), op.group_operation())),
    }.with_property_ids(&[0])

    /// The value that another invocation has.
    [
        GroupBroadcast, GroupNonUniformBroadcast, GroupNonUniformQuadBroadcast,
        GroupNonUniformShuffle, GroupNonUniformShuffleXor, GroupNonUniformShuffleUp,
        GroupNonUniformShuffleDown,
    ]
    FromAnother(value: VALUE, from: INTS) -> (result: VALUE = value) {
        properties(execution_scope: Scope),
        effects(CONVERGENT),
        format("$execution_scope operands attr-dict `:` type(operands)"),
        verify(|op, _| verify_scope(*op, op.execution_scope())),
    }.with_property_ids(&[0])

    /// The value that another invocation has.
    [GroupNonUniformBroadcastFirst]
    FromFirst(value: VALUE) -> (result: VALUE = value) {
        properties(execution_scope: Scope),
        effects(CONVERGENT),
        format(RESULT_ONLY),
        verify(|op, _| verify_scope(*op, op.execution_scope())),
    }.with_property_ids(&[0])

    /// The value that another invocation has.
    [GroupNonUniformQuadSwap]
    QuadSwap(value: VALUE, direction: INT) -> (result: VALUE = value) {
        properties(execution_scope: Scope),
        effects(CONVERGENT),
        format("$execution_scope $value $direction attr-dict `:` type(operands)"),
        verify(|op, _| verify_scope(*op, op.execution_scope())),
    }.with_property_ids(&[0])

    /// The value that another invocation has.
    [GroupNonUniformRotateKHR]
    Rotate(value: VALUE, delta: INT, optional cluster_size: INTS) -> (result: VALUE = value) {
        properties(execution_scope: Scope),
        effects(CONVERGENT),
        format("$execution_scope $value `,` $delta (`,` `cluster_size` `(` $cluster_size^ `)`)? attr-dict \
            `:` type($value) `,` type($delta) (`,` type($cluster_size)^)? `->` type($result)"),
        verify(|op, _| verify_scope(*op, op.execution_scope())),
    }.with_property_ids(&[0])

    /// Is true in just one active invocation.
    [GroupNonUniformElect]
    Elect() -> (result: BOOL = _) {
        properties(execution_scope: Scope),
        effects(CONVERGENT),
        format("$execution_scope attr-dict `:` type($result)"),
        verify(|op, _| verify_scope(*op, op.execution_scope())),
    }.with_property_ids(&[0])

    /// Combines a boolean across a group.
    [GroupNonUniformAll, GroupNonUniformAny, GroupAll, GroupAny]
    Vote(predicate: BOOL) -> (result: BOOL = _) {
        properties(execution_scope: Scope),
        effects(CONVERGENT),
        format(RESULT_ONLY),
        verify(|op, _| verify_scope(*op, op.execution_scope())),
    }.with_property_ids(&[0])

    /// Whether a value is the same in all active invocations.
    [GroupNonUniformAllEqual]
    AllEqual(value: SCALARS) -> (result: BOOL = _) {
        properties(execution_scope: Scope),
        effects(CONVERGENT),
        format(VALUE_AND_RESULT),
        verify(|op, _| verify_scope(*op, op.execution_scope())),
    }.with_property_ids(&[0])

    /// One bit of a boolean from each invocation.
    [GroupNonUniformBallot]
    Ballot(predicate: BOOL) -> (result: BALLOT) {
        properties(execution_scope: Scope),
        effects(CONVERGENT),
        format(RESULT_ONLY),
        verify(|op, _| verify_scope(*op, op.execution_scope())),
    }.with_property_ids(&[0])

    /// One bit of a boolean from each invocation of the subgroup.
    [SubgroupBallotKHR]
    SubgroupBallot(predicate: BOOL) -> (result: BALLOT) {
        effects(CONVERGENT),
        format(RESULT_TYPED),
    }

    /// The position of a set bit in a ballot.
    [GroupNonUniformBallotFindLSB, GroupNonUniformBallotFindMSB]
    BallotFind(value: BALLOT) -> (result: INT) {
        properties(execution_scope: Scope),
        effects(CONVERGENT),
        format(VALUE_AND_RESULT),
        verify(|op, _| verify_scope(*op, op.execution_scope())),
    }.with_property_ids(&[0])

    /// This invocation's bit of a ballot.
    [GroupNonUniformInverseBallot]
    InverseBallot(value: BALLOT) -> (result: BOOL = _) {
        properties(execution_scope: Scope),
        effects(CONVERGENT),
        format(VALUE_AND_RESULT),
        verify(|op, _| verify_scope(*op, op.execution_scope())),
    }.with_property_ids(&[0])

    /// Counts the set bits of a ballot.
    [GroupNonUniformBallotBitCount]
    BallotCount(value: BALLOT) -> (result: INT) {
        properties(execution_scope: Scope, group_operation: GroupOperation),
        effects(CONVERGENT),
        format("$execution_scope $group_operation $value attr-dict `:` type($value) `->` type($result)"),
        verify(|op, _| verify_scope(*op, op.execution_scope())),
    }.with_property_ids(&[0])
}

fn verify_scope(op: Op<'_>, scope: Scope) -> Result<(), Diagnostic> {
    op.require(
        matches!(scope, Scope::Workgroup | Scope::Subgroup),
        "needs the scope `Workgroup` or `Subgroup`",
    )
}

fn verify_reduction(op: Op<'_>, scope: Scope, operation: GroupOperation) -> Result<(), Diagnostic> {
    if operation == GroupOperation::ClusteredReduce {
        op.require(
            op.operands().len() == 2,
            "needs a `cluster_size` for `ClusteredReduce`",
        )?;
    }
    verify_scope(op, scope)
}
