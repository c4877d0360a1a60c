//! Calls and returns.

use super::{Func, Loop};
use koine_ir::declare::Symbol;
use koine_ir::interfaces::{CallLike, Exit};
use koine_ir::syntax::function;
use koine_ir::verify::{Scope, expect_types};
use koine_ir::{Attr, Builder, Diagnostic, Text, Type, ValueId};

koine_ir::ops! {
    /// Calls a function. A pointer is passed as it is, so two parameters may point to the same memory.
    pub Call = "core.call"(variadic arguments) -> (optional result) {
        properties(callee: Symbol),
        traits(IN_FUNCTION),
        implements(CallLike::to(Call::CALLEE_KEY)),
        format("$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, results)"),
        verify(verify_call),
    }

    /// Ends the function, from any depth, and gives its result. It cannot stand in a loop's `continuing`.
    pub Return = "core.return"(optional value) {
        traits(TERMINATOR | IN_FUNCTION),
        implements(Exit::RETURN),
        format("attr-dict ($value^ `:` type($value))?"),
        verify(verify_return),
    }
}

impl Call<'_> {
    /// Inserts a call of a function whose result has the type `ty`, and gives that result.
    pub fn build_value(
        builder: &mut Builder<'_>,
        callee: Text,
        arguments: &[ValueId],
        ty: Type,
    ) -> ValueId {
        let call = Call::build(builder, arguments, Some(ty), callee);
        builder.body().result(call, 0)
    }
}

fn verify_call(op: Call<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    let target = scope.resolve(*op, Attr::symbol(op.context(), op.callee()))?;
    let labelled =
        |error: Diagnostic| error.with_label(target.location(), "the callee is defined here");
    let is_callable = target.is(Func::DEF) && Func::STAGE_KEY.get(target).is_none();
    let (true, Some((inputs, results))) = (is_callable, function::signature(target)) else {
        return Err(labelled(
            op.error("must call a `core.func` that is no entry point"),
        ));
    };
    expect_types(
        *op,
        "its arguments",
        op.arguments().types(),
        inputs.iter().copied(),
    )
    .map_err(labelled)?;
    expect_types(
        *op,
        "its result",
        op.results().types(),
        results.iter().copied(),
    )
    .map_err(labelled)
}

fn verify_return(op: Return<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    let is_continuing =
        |(region, owner)| Loop::of(owner).is_some_and(|found| found.continuing() == region);
    op.require(
        !super::exits::surroundings(*op).any(is_continuing),
        "cannot stand in the `continuing` of a loop",
    )?;
    let (_, results) = scope
        .function()
        .and_then(function::signature)
        .unwrap_or_default();
    expect_types(
        *op,
        "its value",
        op.operands().types(),
        results.iter().copied(),
    )
}
