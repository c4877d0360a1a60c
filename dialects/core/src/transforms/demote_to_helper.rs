//! `core.discard` lets a fragment run on for its neighbours' derivatives, but a target's may end it at once.
//!
//! So a discard only sets a flag, which keeps the invocation from writing to buffers and textures. The one
//! real discard comes just before the entry point returns.

use super::support::{Symbols, check_input};
use crate::attributes::Capabilities;
use crate::builtins::{Atomic, Builtin, Compare, TextureOp, Unary};
use crate::ops::{CoreOp, Discard, Func, Return, Store};
use crate::types::{AddressSpace, Pointer};
use crate::{Build, NewGlobal, References};
use koine_ir::transform::{Pass, PassOptions, Rewriter};
use koine_ir::{Attr, Builder, Diagnostic, InsertPoint, Module, Op, OpId, Type, ValueId};

/// `--demote-to-helper`
pub static DEMOTE_TO_HELPER: Pass = Pass::new(
    "demote-to-helper",
    "Moves each discard to the end of its entry point, and masks the writes after it.",
    run,
);

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let found = check_input(module, Capabilities::NONE)?;
    if found.find_ops_of(|def| def == Discard::DEF).is_empty() {
        return Ok(());
    }
    let references = References::of(found)?;
    let affected = affected_functions(&references);
    let Some(first) = affected.first() else {
        return Ok(());
    };
    let mut symbols = Symbols::of(module)?;
    let pointer = Pointer::new(AddressSpace::Private, Type::I1);
    let mut flag = NewGlobal::new(symbols.fresh_name("is_running"), pointer);
    flag.value = Some(Attr::TRUE);
    flag.insert(&mut symbols.before(first.function));
    for Affected { function, is_entry } in affected {
        let mut function = symbols.edit(function);
        for op in function.ops() {
            function.before(op);
            rewrite(&mut function, op, flag, is_entry);
        }
    }
    Ok(())
}

/// A function that holds a discard, or can run after one.
struct Affected {
    function: OpId,
    is_entry: bool,
}

/// Each comes after those that it calls.
fn affected_functions(references: &References<'_>) -> Vec<Affected> {
    let mut names = references.functions_reaching(|op| op.is(Discard::DEF));
    let mut affected = Vec::new();
    for function in references.in_order().rev().filter_map(Func::of) {
        if names.contains(&function.sym_name()) {
            names.extend(references.callees_of(function).map(Func::sym_name));
            affected.push(Affected {
                function: function.id(),
                is_entry: function.is_entry_point(),
            });
        }
    }
    affected.reverse();
    affected
}

fn rewrite(function: &mut Rewriter<'_>, op: OpId, flag: NewGlobal, is_entry: bool) {
    let view = function.op(op);
    if view.is(Discard::DEF) {
        let address = flag.address(function);
        let no = function.constant(false);
        Store::build(function, address, no);
        function.erase(op);
    } else if is_entry && view.is(Return::DEF) {
        let value = view.operands().ids().next();
        let is_running = flag.load(function);
        let is_discarded = function.builtin(Unary::Not, &[is_running]);
        function.if_then(is_discarded, |builder| {
            Discard::build(builder);
            Return::build(builder, value);
        });
    } else if is_visible_write(view) {
        mask(function, op, flag);
    }
}

fn is_visible_write(op: Op<'_>) -> bool {
    match CoreOp::of(op) {
        Some(CoreOp::Builtin(Builtin::Atomic(atomic))) => atomic != Atomic::Load,
        Some(CoreOp::Builtin(Builtin::Texture(TextureOp::Store))) => true,
        Some(
            CoreOp::Store(_)
            | CoreOp::VolatileStore(_)
            | CoreOp::StoreElement(_)
            | CoreOp::StoreBytes(_),
        ) => {
            let target = Pointer::of(op.context(), op.operand(0).ty());
            target.is_some_and(|target| target.space.is_host_shared())
        }
        _ => false,
    }
}

/// Runs `op` only while the flag is set.
fn mask(function: &mut Rewriter<'_>, op: OpId, flag: NewGlobal) {
    let is_running = flag.load(function);
    let types: Vec<_> = function.op(op).results().types().collect();
    let operands = function.operands(op);
    let results = function.results(op);
    let is_used = function.op(op).results().any(|result| result.is_used());
    let guard = if is_used {
        function.if_else(
            is_running,
            &types,
            |_| results.clone(),
            |builder| results_without_writing(builder, &operands),
        )
    } else {
        function.if_then(is_running, |_| {})
    };
    let then = function
        .op(guard)
        .region(0)
        .entry()
        .expect("it has just been filled")
        .id();
    for (old, new) in results.into_iter().zip(function.results(guard)) {
        function.replace_uses_if(old, new, |user| {
            user.block().map(|block| block.id()) != Some(then)
        });
    }
    function.body_mut().insert(op, InsertPoint::Start(then));
}

/// What an atomic op gives a helper. A compare-exchange must be able to succeed, or a loop round it would never end.
fn results_without_writing(builder: &mut Builder<'_>, operands: &[ValueId]) -> Vec<ValueId> {
    let old = builder.builtin(Atomic::Load, &operands[..1]);
    match *operands {
        [_, expected, _] => vec![old, builder.apply(Compare::Eq, old, expected)],
        _ => vec![old],
    }
}
