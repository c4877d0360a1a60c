//! Operations across the invocations of a group.

use super::*;
use crate::grammar::{GroupOperation, Scope, op::*};
use crate::ops::constraints::*;
use koine_ir::definition::*;
use koine_ir::{Op, verify};

const SCOPE: PropertyDef = PropertyDef::typed::<Scope>("execution_scope");
const OPERATION: &[PropertyDef] = &[
    SCOPE,
    PropertyDef::typed::<GroupOperation>("group_operation"),
];
const PREDICATE: &[ValueDef] = &[ValueDef::new("predicate", TypeConstraint::I1)];
const TRUTH: &[ValueDef] = &[ValueDef::new("result", TypeConstraint::I1)];
const ANY_VALUE: ValueDef = ValueDef::new("value", VALUE);
const LIKE_VALUE: &[ValueDef] = &[ValueDef::new("result", VALUE).same_as("value")];
const MASK: ValueDef = ValueDef::new("value", BALLOT);
const COUNT: &[ValueDef] = &[ValueDef::new("result", INT)];
/// A partitioned operation has its ballot here.
const CLUSTER_SIZE: ValueDef = ValueDef::new("cluster_size", INTS).optional();

const RESULT_ONLY: &str = "$execution_scope operands attr-dict `:` type($result)";
const VALUE_AND_RESULT: &str =
    "$execution_scope $value attr-dict `:` type($value) `,` type($result)";

const fn across(summary: &'static str) -> OpDef {
    row(summary)
        .effects(Effects::CONVERGENT)
        .properties(&[SCOPE])
        .verify(verify_scope)
}

macro_rules! uniform_reduction {
    ($constraint:expr) => {
        across("Combines a value across all the invocations of a group.")
            .operands(&[ValueDef::new("value", $constraint)])
            .results(LIKE_VALUE)
            .properties(OPERATION)
            .format("$execution_scope $group_operation operands attr-dict `:` type($value)")
    };
}

macro_rules! reduction {
    ($constraint:expr) => {
        across("Combines a value across the active invocations of a group.")
            .operands(&[ValueDef::new("value", $constraint), CLUSTER_SIZE])
            .results(&[ValueDef::new("result", $constraint)])
            .properties(OPERATION)
            .format(
                "$execution_scope $group_operation $value (`cluster_size` `(` $cluster_size^ `)`)? attr-dict \
                 `:` type($value) (`,` type($cluster_size)^)? `->` type($result)",
            )
            .verify(verify_reduction)
    };
}

const FROM_ANOTHER: OpDef = across("The value that another invocation has.").results(LIKE_VALUE);

const fn scoped(def: OpDef, opcodes: &'static [crate::grammar::Opcode]) -> Family {
    family(def, opcodes).with_property_ids(&[0])
}

pub(super) static FAMILIES: &[Family] = &[
    scoped(uniform_reduction!(ANY_FLOATS), &[GroupFAdd, GroupFMin, GroupFMax, GroupFMulKHR]),
    scoped(uniform_reduction!(INTS), &[GroupIAdd, GroupSMin, GroupSMax, GroupUMin, GroupUMax, GroupIMulKHR]),
    scoped(
        reduction!(ANY_FLOATS),
        &[GroupNonUniformFAdd, GroupNonUniformFMul, GroupNonUniformFMin, GroupNonUniformFMax],
    ),
    scoped(
        reduction!(INTS),
        &[GroupNonUniformIAdd, GroupNonUniformIMul, GroupNonUniformSMin, GroupNonUniformSMax, GroupNonUniformUMin],
    ),
    scoped(
        reduction!(INTS),
        &[GroupNonUniformUMax, GroupNonUniformBitwiseAnd, GroupNonUniformBitwiseOr, GroupNonUniformBitwiseXor],
    ),
    scoped(reduction!(BOOLS), &[GroupNonUniformLogicalAnd, GroupNonUniformLogicalOr, GroupNonUniformLogicalXor]),
    scoped(
        FROM_ANOTHER
            .operands(&[ANY_VALUE, ValueDef::new("from", INTS)])
            .format("$execution_scope operands attr-dict `:` type(operands)"),
        &[
            GroupBroadcast,
            GroupNonUniformBroadcast,
            GroupNonUniformQuadBroadcast,
            GroupNonUniformShuffle,
            GroupNonUniformShuffleXor,
            GroupNonUniformShuffleUp,
            GroupNonUniformShuffleDown,
        ],
    ),
    scoped(FROM_ANOTHER.operands(&[ANY_VALUE]).format(RESULT_ONLY), &[GroupNonUniformBroadcastFirst]),
    scoped(
        FROM_ANOTHER
            .operands(&[ANY_VALUE, ValueDef::new("direction", INT)])
            .format("$execution_scope $value $direction attr-dict `:` type(operands)"),
        &[GroupNonUniformQuadSwap],
    ),
    scoped(
        FROM_ANOTHER.operands(&[ANY_VALUE, ValueDef::new("delta", INT), CLUSTER_SIZE]).format(
            "$execution_scope $value `,` $delta (`,` `cluster_size` `(` $cluster_size^ `)`)? attr-dict \
             `:` type($value) `,` type($delta) (`,` type($cluster_size)^)? `->` type($result)",
        ),
        &[GroupNonUniformRotateKHR],
    ),
    scoped(
        across("Is true in just one active invocation.")
            .results(TRUTH)
            .format("$execution_scope attr-dict `:` type($result)"),
        &[GroupNonUniformElect],
    ),
    scoped(
        across("Combines a boolean across a group.").operands(PREDICATE).results(TRUTH).format(RESULT_ONLY),
        &[GroupNonUniformAll, GroupNonUniformAny, GroupAll, GroupAny],
    ),
    scoped(
        across("Whether a value is the same in all active invocations.")
            .operands(&[ValueDef::new("value", SCALARS)])
            .results(TRUTH)
            .format(VALUE_AND_RESULT),
        &[GroupNonUniformAllEqual],
    ),
    scoped(
        across("One bit of a boolean from each invocation.")
            .operands(PREDICATE)
            .results(&[ValueDef::new("result", BALLOT)])
            .format(RESULT_ONLY),
        &[GroupNonUniformBallot],
    ),
    family(
        row("One bit of a boolean from each invocation of the subgroup.")
            .effects(Effects::CONVERGENT)
            .operands(PREDICATE)
            .results(&[ValueDef::new("result", BALLOT)])
            .format(RESULT_TYPED),
        &[SubgroupBallotKHR],
    ),
    scoped(
        across("The position of a set bit in a ballot.").operands(&[MASK]).results(COUNT).format(VALUE_AND_RESULT),
        &[GroupNonUniformBallotFindLSB, GroupNonUniformBallotFindMSB],
    ),
    scoped(
        across("This invocation's bit of a ballot.").operands(&[MASK]).results(TRUTH).format(VALUE_AND_RESULT),
        &[GroupNonUniformInverseBallot],
    ),
    scoped(
        across("Counts the set bits of a ballot.")
            .operands(&[MASK])
            .results(COUNT)
            .properties(OPERATION)
            .format("$execution_scope $group_operation $value attr-dict `:` type($value) `->` type($result)"),
        &[GroupNonUniformBallotBitCount],
    ),
];

fn verify_scope(op: Op<'_>, _: &verify::Scope<'_>) -> Checked {
    let scope = op
        .attr("execution_scope")
        .and_then(|scope| Scope::from_attr(op.context(), scope));
    op.require(
        matches!(scope, Some(Scope::Workgroup | Scope::Subgroup)),
        "needs the scope `Workgroup` or `Subgroup`",
    )
}

fn verify_reduction(op: Op<'_>, scope: &verify::Scope<'_>) -> Checked {
    let operation = op
        .attr("group_operation")
        .and_then(|operation| GroupOperation::from_attr(op.context(), operation));
    op.require(
        operation != Some(GroupOperation::ClusteredReduce) || op.operands().len() == 2,
        "needs a `cluster_size` for `ClusteredReduce`",
    )?;
    verify_scope(op, scope)
}
