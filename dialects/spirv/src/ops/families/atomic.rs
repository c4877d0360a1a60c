//! Atomic accesses and barriers.

use super::*;
use crate::grammar::{MemorySemantics, Scope, op::*};
use crate::ops::constraints::*;
use koine_ir::definition::*;
use koine_ir::{Op, verify};

const SCOPE: PropertyDef = PropertyDef::typed::<Scope>("memory_scope");
const POINTER_OPERAND: ValueDef = ValueDef::new("pointer", POINTER);

const fn pointee(name: &'static str, constraint: TypeConstraint) -> ValueDef {
    ValueDef::new(name, constraint).derived(POINTEE, "pointer")
}

const ATOMIC: OpDef = row(
    "Reads or changes memory as one step. Its result, if it has one, is what was there before.",
)
.properties(&[SCOPE, PropertyDef::typed::<MemorySemantics>("semantics")])
.format("$memory_scope $semantics operands attr-dict `:` type($pointer)")
.verify(verify_semantics);

macro_rules! update {
    ($constraint:expr) => {
        ATOMIC
            .operands(&[POINTER_OPERAND, pointee("value", $constraint)])
            .results(&[pointee("result", $constraint)])
    };
}

const SEMANTICS: PropertyDef = PropertyDef::typed::<MemorySemantics>("memory_semantics");
const CONTROL_BARRIER: OpDef =
    row("Waits for the other invocations in a scope, and orders memory accesses.")
        .properties(&[
            PropertyDef::typed::<Scope>("execution_scope"),
            SCOPE,
            SEMANTICS,
        ])
        .verify(verify_semantics);

pub(super) static FAMILIES: &[Family] = &[
    family(
        update!(INT),
        &[AtomicIAdd, AtomicISub, AtomicSMin, AtomicSMax, AtomicUMin, AtomicUMax, AtomicAnd, AtomicOr, AtomicXor],
    )
    .with_property_ids(&[1, 2]),
    family(update!(ANY_FLOATS), &[AtomicFAddEXT, AtomicFMinEXT, AtomicFMaxEXT]).with_property_ids(&[1, 2]),
    family(update!(VALUE), &[AtomicExchange]).with_property_ids(&[1, 2]),
    family(
        ATOMIC.operands(&[POINTER_OPERAND]).results(&[pointee("result", INT)]),
        &[AtomicIIncrement, AtomicIDecrement],
    )
    .with_property_ids(&[1, 2]),
    family(ATOMIC.operands(&[POINTER_OPERAND]).results(&[pointee("result", VALUE)]), &[AtomicLoad])
        .with_property_ids(&[1, 2]),
    family(ATOMIC.operands(&[POINTER_OPERAND, pointee("value", VALUE)]), &[AtomicStore]).with_property_ids(&[1, 2]),
    family(
        row("Stores `value` if memory holds `comparator`, as one step, and gives what was there before.")
            .operands(&[POINTER_OPERAND, pointee("value", INT), pointee("comparator", INT)])
            .results(&[pointee("result", INT)])
            .properties(&[
                SCOPE,
                PropertyDef::typed::<MemorySemantics>("equal_semantics"),
                PropertyDef::typed::<MemorySemantics>("unequal_semantics"),
            ])
            .format("$memory_scope $equal_semantics $unequal_semantics operands attr-dict `:` type($pointer)"),
        &[AtomicCompareExchange, AtomicCompareExchangeWeak],
    )
    .with_property_ids(&[1, 2, 3]),
    family(
        CONTROL_BARRIER.format("$execution_scope `,` $memory_scope `,` $memory_semantics attr-dict"),
        &[ControlBarrier],
    )
    .with_property_ids(&[0, 1, 2]),
    family(
        CONTROL_BARRIER.format("$execution_scope $memory_scope $memory_semantics attr-dict"),
        &[ControlBarrierArriveINTEL, ControlBarrierWaitINTEL],
    )
    .with_property_ids(&[0, 1, 2]),
    family(
        row("Orders memory accesses.")
            .properties(&[SCOPE, SEMANTICS])
            .format("$memory_scope `,` $memory_semantics attr-dict")
            .verify(verify_semantics),
        &[MemoryBarrier],
    )
    .with_property_ids(&[0, 1]),
];

fn verify_semantics(op: Op<'_>, _: &verify::Scope<'_>) -> Checked {
    let orders = MemorySemantics::Acquire
        | MemorySemantics::Release
        | MemorySemantics::AcquireRelease
        | MemorySemantics::SequentiallyConsistent;
    let mut given = op
        .attrs()
        .iter()
        .filter_map(|entry| MemorySemantics::from_attr(op.context(), entry.value));
    op.require(
        given.all(|semantics| (semantics.0 & orders.0).count_ones() <= 1),
        "can have only one memory order in its semantics",
    )
}
