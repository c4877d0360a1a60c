//! Atomic accesses and barriers.

use super::family::*;
use crate::constraints::*;
use crate::grammar::{MemorySemantics, Scope};
use koine_ir::{Diagnostic, Op};

const ATOMIC: &str = "$memory_scope $semantics operands attr-dict `:` type($pointer)";

instructions! {
    in op;

    /// Reads or changes memory as one step. Its result, if it has one, is what was there before.
    [
        AtomicIAdd, AtomicISub, AtomicSMin, AtomicSMax, AtomicUMin, AtomicUMax, AtomicAnd, AtomicOr,
        AtomicXor,
    ]
    IntUpdate(
        pointer: POINTER,
        value: INT = pointer via POINTEE,
    ) -> (result: INT = pointer via POINTEE) {
        properties(memory_scope: Scope, semantics: MemorySemantics),
        format(ATOMIC),
        verify(|op, _| verify_semantics(*op, op.semantics())),
    }.with_property_ids(&[1, 2])

    /// Reads or changes memory as one step. Its result, if it has one, is what was there before.
    [AtomicFAddEXT, AtomicFMinEXT, AtomicFMaxEXT]
    FloatUpdate(
        pointer: POINTER,
        value: ANY_FLOATS = pointer via POINTEE,
    ) -> (result: ANY_FLOATS = pointer via POINTEE) {
        properties(memory_scope: Scope, semantics: MemorySemantics),
        format(ATOMIC),
        verify(|op, _| verify_semantics(*op, op.semantics())),
    }.with_property_ids(&[1, 2])

    /// Reads or changes memory as one step. Its result, if it has one, is what was there before.
    [AtomicExchange]
    Exchange(
        pointer: POINTER,
        value: VALUE = pointer via POINTEE,
    ) -> (result: VALUE = pointer via POINTEE) {
        properties(memory_scope: Scope, semantics: MemorySemantics),
        format(ATOMIC),
        verify(|op, _| verify_semantics(*op, op.semantics())),
    }.with_property_ids(&[1, 2])

    /// Reads or changes memory as one step. Its result, if it has one, is what was there before.
    [AtomicIIncrement, AtomicIDecrement]
    Step(pointer: POINTER) -> (result: INT = pointer via POINTEE) {
        properties(memory_scope: Scope, semantics: MemorySemantics),
        format(ATOMIC),
        verify(|op, _| verify_semantics(*op, op.semantics())),
    }.with_property_ids(&[1, 2])

    /// Reads or changes memory as one step. Its result, if it has one, is what was there before.
    [AtomicLoad]
    AtomicLoad(pointer: POINTER) -> (result: VALUE = pointer via POINTEE) {
        properties(memory_scope: Scope, semantics: MemorySemantics),
        format(ATOMIC),
        verify(|op, _| verify_semantics(*op, op.semantics())),
    }.with_property_ids(&[1, 2])

    /// Reads or changes memory as one step. Its result, if it has one, is what was there before.
    [AtomicStore]
    AtomicStore(pointer: POINTER, value: VALUE = pointer via POINTEE) {
        properties(memory_scope: Scope, semantics: MemorySemantics),
        format(ATOMIC),
        verify(|op, _| verify_semantics(*op, op.semantics())),
    }.with_property_ids(&[1, 2])

    /// Stores `value` if memory holds `comparator`, as one step, and gives what was there before.
    [AtomicCompareExchange, AtomicCompareExchangeWeak]
    CompareExchange(
        pointer: POINTER,
        value: INT = pointer via POINTEE,
        comparator: INT = pointer via POINTEE,
    ) -> (result: INT = pointer via POINTEE) {
        properties(
            memory_scope: Scope,
            equal_semantics: MemorySemantics,
            unequal_semantics: MemorySemantics,
        ),
        format("$memory_scope $equal_semantics $unequal_semantics operands attr-dict `:` type($pointer)"),
    }.with_property_ids(&[1, 2, 3])

    /// Waits for the other invocations in a scope, and orders memory accesses.
    [ControlBarrier]
    ControlBarrier() {
        properties(execution_scope: Scope, memory_scope: Scope, memory_semantics: MemorySemantics),
        format("$execution_scope `,` $memory_scope `,` $memory_semantics attr-dict"),
        verify(|op, _| verify_semantics(*op, op.memory_semantics())),
    }.with_property_ids(&[0, 1, 2])

    /// Waits for the other invocations in a scope, and orders memory accesses.
    [ControlBarrierArriveINTEL, ControlBarrierWaitINTEL]
    SplitBarrier() {
        properties(execution_scope: Scope, memory_scope: Scope, memory_semantics: MemorySemantics),
        format("$execution_scope $memory_scope $memory_semantics attr-dict"),
        verify(|op, _| verify_semantics(*op, op.memory_semantics())),
    }.with_property_ids(&[0, 1, 2])

    /// Orders memory accesses.
    [MemoryBarrier]
    MemoryBarrier() {
        properties(memory_scope: Scope, memory_semantics: MemorySemantics),
        format("$memory_scope `,` $memory_semantics attr-dict"),
        verify(|op, _| verify_semantics(*op, op.memory_semantics())),
    }.with_property_ids(&[0, 1])
}

fn verify_semantics(op: Op<'_>, semantics: MemorySemantics) -> Result<(), Diagnostic> {
    let orders = MemorySemantics::Acquire
        | MemorySemantics::Release
        | MemorySemantics::AcquireRelease
        | MemorySemantics::SequentiallyConsistent;
    op.require(
        (semantics.0 & orders.0).count_ones() <= 1,
        "can have only one memory order in its semantics",
    )
}
