//! The step of C's `for` is a list of expressions, so any other `continuing` block moves into the body.
//! It is never copied, since copies would nest.
//!
//! With one `continue` it goes before that. With more it goes to the start of the body, and is skipped the first time.

use crate::Build;
use crate::ops::{
    BreakIf, Continue, ExitIf, ExitLoop, If, Loop, Store, Switch, exit_target, is_step,
};
use crate::transforms::support::sole_module;
use koine_ir::transform::{Pass, PassOptions, Rewriter, for_each_function};
use koine_ir::{BlockId, Diagnostic, InsertPoint, Module, Op, OpId, Type};
use rustc_hash::FxHashMap;

/// `--inline-continuing`
pub static INLINE_CONTINUING: Pass = Pass::new(
    "inline-continuing",
    "Moves the `continuing` block of each loop into its body, unless it can be the step of a \
     `for`. Loops may carry no values.",
    run,
)
.hidden();

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    sole_module(module)?;
    for_each_function(module, rewrite)
}

fn rewrite(function: &mut Rewriter<'_>) -> Result<(), Diagnostic> {
    let mut loops = Vec::new();
    let mut continues = FxHashMap::<_, Vec<_>>::default();
    for op in function.ops() {
        let op = function.op(op);
        if op.is(Continue::DEF)
            && let Some(target) = exit_target(op)
        {
            continues.entry(target.id()).or_default().push(op.id());
        } else if let Some(block) = Loop::of(op).and_then(|found| found.continuing().entry()) {
            let is_bare =
                op.operands().is_empty() && op.results().is_empty() && block.arguments().is_empty();
            op.require(
                is_bare,
                "carries values, which `--remove-terminator-args` must replace first",
            )?;
            if !is_step(block) {
                loops.push((op.id(), block.id()));
            }
        }
    }
    // Inner loops go first, as they may be erased with a block that nothing reaches.
    for (op, continuing) in loops.into_iter().rev() {
        let may_break = function
            .block(continuing)
            .last_op()
            .is_some_and(|last| last.is(BreakIf::DEF));
        match continues.remove(&op).unwrap_or_default()[..] {
            [] => function.body_mut().erase_block(continuing),
            [only] if !(may_break && is_in_switch(function.op(only))) => {
                inline(function, continuing, only)
            }
            _ => inline_at_start(function, op, continuing),
        }
    }
    Ok(())
}

/// Whether a `break` beside `op` would leave a switch, and not the loop.
fn is_in_switch(op: Op<'_>) -> bool {
    let mut around = op.parent();
    while let Some(owner) = around {
        if !owner.is(If::DEF) {
            return owner.is(Switch::DEF);
        }
        around = owner.parent();
    }
    false
}

fn inline(function: &mut Rewriter<'_>, continuing: BlockId, before: OpId) {
    function.before(before);
    if let [condition] = function.inline_yielding(continuing, &[])[..] {
        function.before(before).if_then(condition, |builder| {
            ExitLoop::build(builder, &[]);
        });
    }
}

fn inline_at_start(function: &mut Rewriter<'_>, op: OpId, continuing: BlockId) {
    let has_run = function.before(op).var(Type::I1, None);
    function.set_name(has_run, "has_run");
    let body = Loop::of(function.op(op))
        .expect("it is a loop")
        .body_block()
        .id();
    let condition = function.at(InsertPoint::Start(body)).load(has_run);
    let gate = If::build(function, condition, &[]);
    let yes = function.constant(true);
    Store::build(function, has_run, yes);
    let region = function.op(gate).region(0).id();
    let block = function.add_block(region, &[]);
    let end = ExitIf::build(function.at(InsertPoint::End(block)), &[]);
    inline(function, continuing, end);
}
