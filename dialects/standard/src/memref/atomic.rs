//! Changing an element in one step.

use crate::arith::AtomicKind;
use crate::common::checks;
use crate::common::constraints::{ELEMENT, INDEX, MEMREF, is_float, is_signless};
use koine_ir::definition::{Effects, TypeConstraint};
use koine_ir::interfaces::Access;
use koine_ir::verify::Scope;
use koine_ir::{Diagnostic, ops};
use std::iter::once;

const NUMBER: TypeConstraint =
    TypeConstraint::new("a signless integer or a float", |context, ty| {
        is_signless(context, ty) || is_float(context, ty)
    });

ops! {
    /// Combines an element with a value in one step, and gives what the element was.
    pub AtomicRmw = "memref.atomic_rmw"(value: NUMBER = memref via ELEMENT, memref: MEMREF, variadic indices: INDEX) -> (result = value) {
        properties(kind: AtomicKind),
        effects(READ | WRITE),
        format("$kind $value `,` $memref `[` $indices `]` attr-dict `:` `(` type($value) `,` type($memref) `)` `->` type($result)"),
        verify_types(verify_rmw),
        implements(Access::new(&[1], &[1])),
    }

    /// Replaces an element by what its region makes of it, in one step. The region may run several times.
    pub GenericAtomicRmw = "memref.generic_atomic_rmw"(memref: MEMREF, variadic indices: INDEX) -> (result: NUMBER = memref via ELEMENT) {
        regions(body),
        effects(READ | WRITE),
        implicit_terminator(AtomicYield::DEF),
        format("$memref `[` $indices `]` `:` type($memref) $body attr-dict"),
        verify_regions(verify_generic),
    }

    /// Gives the new value of the element.
    pub AtomicYield = "memref.atomic_yield"(value) {
        traits(TERMINATOR),
        effects(PURE),
        parents(&["memref.generic_atomic_rmw"]),
        format("$value attr-dict `:` type($value)"),
    }
}

fn verify_rmw(op: AtomicRmw<'_>) -> Result<(), Diagnostic> {
    checks::expect_indices(*op, op.memref(), op.indices())?;
    if is_float(op.context(), op.value().ty()) {
        op.require(
            !op.kind().is_for_integers(),
            "has a kind for integers, but takes a float",
        )
    } else {
        op.require(
            !op.kind().is_for_floats(),
            "has a kind for floats, but takes an integer",
        )
    }
}

fn verify_generic(op: GenericAtomicRmw<'_>, _: &Scope<'_>) -> Result<(), Diagnostic> {
    checks::expect_arguments(*op, op.body(), once(op.result().ty()))?;
    checks::expect_yielded(*op, op.body(), once(op.result().ty()))?;
    let mut outcome = Ok(());
    op.walk(&mut |inside| {
        if inside != *op && outcome.is_ok() {
            let has_effects = !Effects::NESTED.contains(inside.effects());
            outcome = inside.require(
                !has_effects,
                "has effects, so it cannot be inside `memref.generic_atomic_rmw`",
            );
        }
    });
    outcome
}
