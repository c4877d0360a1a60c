//! Calls, the ends of functions, and the instructions that drive a pipeline stage.

use super::*;
use crate::grammar::op::*;
use crate::ops::Func;
use crate::ops::constraints::*;
use koine_ir::definition::*;
use koine_ir::syntax::function;
use koine_ir::verify::{Scope, expect_types};
use koine_ir::{Attr, Op};

const fn exit(summary: &'static str) -> OpDef {
    row(summary).traits(Traits::TERMINATOR).format("attr-dict")
}

const fn count(name: &'static str) -> ValueDef {
    ValueDef::new(name, WORD)
}

const TYPED: &str = "operands attr-dict `:` type(operands)";

/// Calls and returns take any type, so that a function can hold another dialect's values until they are lowered.
pub(super) static FAMILIES: &[Family] = &[
    family(
        exit("Ends a function that gives no value.")
            .traits(Traits::IN_FUNCTION)
            .verify(verify_return),
        &[Return],
    ),
    family(
        exit("Ends a function, and gives its value.")
            .traits(Traits::IN_FUNCTION)
            .operands(&[ValueDef::new("value", TypeConstraint::ANY)])
            .format(TYPED)
            .verify(verify_return),
        &[ReturnValue],
    )
    .for_any_type(),
    family(
        exit("Ends a block that control never reaches.").traits(Traits::IN_FUNCTION),
        &[Unreachable],
    ),
    family(
        exit("Ends the invocation, and discards its fragment."),
        &[Kill],
    ),
    family(
        row("Calls a function.")
            .traits(Traits::IN_FUNCTION)
            .operands(&[ValueDef::new("arguments", TypeConstraint::ANY).variadic()])
            .results(&[ValueDef::new("result", TypeConstraint::ANY).optional()])
            .properties(&[
                PropertyDef::new("callee", AttrConstraint::SYMBOL),
                function::ARGUMENT_ATTRS,
                function::RESULT_ATTRS,
            ])
            .format("$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, results)")
            .verify(verify_call),
        &[FunctionCall],
    )
    .with_property_ids(&[0])
    .for_any_type(),
    family(
        row("Ends a vertex or a primitive of a geometry shader.").format("attr-dict"),
        &[EmitVertex, EndPrimitive],
    ),
    family(
        exit("Launches mesh workgroups, and ends the task shader.")
            .operands(&[
                count("x"),
                count("y"),
                count("z"),
                ValueDef::new("payload", POINTER).optional(),
            ])
            .format(TYPED),
        &[EmitMeshTasksEXT],
    ),
    family(
        row("Says how much a mesh shader writes.")
            .operands(&[count("vertices"), count("primitives")])
            .format(TYPED),
        &[SetMeshOutputsEXT],
    ),
    family(
        row("Promises that a condition holds.")
            .operands(&[ValueDef::new("condition", TypeConstraint::I1)])
            .format("$condition attr-dict"),
        &[AssumeTrueKHR],
    ),
];

fn verify_return(op: Op<'_>, scope: &Scope<'_>) -> Checked {
    match scope
        .function()
        .filter(|function| function.is(Func::DEF))
        .and_then(function::signature)
    {
        Some((_, results)) => expect_types(
            op,
            "what it returns",
            op.operands().types(),
            results.iter().copied(),
        ),
        None => Ok(()),
    }
}

fn verify_call(op: Op<'_>, scope: &Scope<'_>) -> Checked {
    let callee = scope.resolve(op, op.attr("callee").unwrap_or(Attr::UNIT))?;
    let signature = function::signature(callee).filter(|_| callee.is(Func::DEF));
    let (inputs, results) =
        signature.ok_or_else(|| op.error("calls something that is not a `spirv.func`"))?;
    expect_types(
        op,
        "its arguments",
        op.operands().types(),
        inputs.iter().copied(),
    )
    .and_then(|()| {
        expect_types(
            op,
            "its results",
            op.results()
                .types()
                .filter(|&ty| ty != koine_ir::Type::NONE),
            results.iter().copied(),
        )
    })
    .map_err(|error| error.with_label(callee.location(), "the function is defined here"))
}
