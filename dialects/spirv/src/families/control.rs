//! Calls, the ends of functions, and the instructions that drive a pipeline stage.

use super::family::*;
use crate::constraints::*;
use crate::structural::Func;
use crate::structural::inlining::may_inline;
use koine_ir::declare::Symbol;
use koine_ir::definition::{AttrConstraint, TypeConstraint};
use koine_ir::interfaces::{CallLike, Exit};
use koine_ir::syntax::function;
use koine_ir::verify::{Scope, expect_types};
use koine_ir::{Attr, Diagnostic, Op, Type};

const TYPED: &str = "operands attr-dict `:` type(operands)";

// Calls and returns take any type, so that a function can hold another dialect's values until they are lowered.
instructions! {
    in op;

    /// Ends a function that gives no value.
    [Return]
    Return() {
        traits(TERMINATOR | IN_FUNCTION),
        implements(Exit::RETURN),
        format("attr-dict"),
        verify(|op, scope| verify_return(*op, scope)),
    }

    /// Ends a function, and gives its value.
    [ReturnValue]
    ReturnValue(value) {
        traits(TERMINATOR | IN_FUNCTION),
        implements(Exit::RETURN),
        format(TYPED),
        verify(|op, scope| verify_return(*op, scope)),
    }.for_any_type()

    /// Ends a block that control never reaches.
    [Unreachable]
    Unreachable() {
        traits(TERMINATOR | IN_FUNCTION),
        implements(Exit::NOWHERE),
        format("attr-dict"),
    }

    /// Ends the invocation, and discards its fragment.
    [Kill]
    Kill() {
        traits(TERMINATOR),
        implements(Exit::NOWHERE),
        format("attr-dict"),
    }

    /// Calls a function.
    [FunctionCall]
    Call(variadic arguments) -> (optional result) {
        properties(
            callee: Symbol,
            arg_attrs: Option<Attr> where AttrConstraint::DICTIONARIES,
            res_attrs: Option<Attr> where AttrConstraint::DICTIONARIES,
        ),
        traits(IN_FUNCTION),
        implements(CallLike::to(<Call>::CALLEE_KEY).inlined_if(may_inline)),
        format("$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, results)"),
        verify(verify_call),
    }.with_property_ids(&[0]).for_any_type()

    /// Ends a vertex or a primitive of a geometry shader.
    [EmitVertex, EndPrimitive]
    Geometry() {
        format("attr-dict"),
    }

    /// Launches mesh workgroups, and ends the task shader.
    [EmitMeshTasksEXT]
    EmitMeshTasks(x: WORD, y: WORD, z: WORD, optional payload: POINTER) {
        traits(TERMINATOR),
        implements(Exit::NOWHERE),
        format(TYPED),
    }

    /// Says how much a mesh shader writes.
    [SetMeshOutputsEXT]
    SetMeshOutputs(vertices: WORD, primitives: WORD) {
        format(TYPED),
    }

    /// Promises that a condition holds.
    [AssumeTrueKHR]
    Assume(condition: TypeConstraint::I1) {
        format("$condition attr-dict"),
    }
}

/// The inputs and results of `op`, if it is a `spirv.func`.
fn signature(op: Op<'_>) -> Option<(&[Type], &[Type])> {
    if op.is(Func::DEF) {
        function::signature(op)
    } else {
        None
    }
}

fn verify_return(op: Op<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    let Some((_, results)) = scope.function().and_then(signature) else {
        return Ok(());
    };
    expect_types(
        op,
        "what it returns",
        op.operands().types(),
        results.iter().copied(),
    )
}

fn verify_call(op: Call<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    let callee = scope.resolve(
        *op,
        op.attr(<Call>::CALLEE_KEY.name()).unwrap_or(Attr::UNIT),
    )?;
    let Some((inputs, results)) = signature(callee) else {
        return Err(op.error("calls something that is not a `spirv.func`"));
    };
    let point_at_callee =
        |error: Diagnostic| error.with_label(callee.location(), "the function is defined here");
    expect_types(
        *op,
        "its arguments",
        op.operands().types(),
        inputs.iter().copied(),
    )
    .map_err(point_at_callee)?;
    let given = op.results().types().filter(|&ty| ty != Type::NONE);
    expect_types(*op, "its results", given, results.iter().copied()).map_err(point_at_callee)
}
