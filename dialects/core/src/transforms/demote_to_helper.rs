//! `core.discard` lets a fragment run on for its neighbours' derivatives, but a target's may end it at once.
//!
//! So a discard only sets a flag, which keeps the invocation from writing to buffers and textures. The one
//! real discard comes just before the entry point returns.

use super::support::{Symbols, check_input};
use crate::attributes::Capabilities;
use crate::builtins::{Atomic, Builtin, TextureOp};
use crate::ops::{
    AddressOf, Discard, Func, Return, Store, StoreBytes, StoreElement, VolatileStore,
};
use crate::types::{AddressSpace, Pointer};
use crate::{Build, NewGlobal, References};
use koine_ir::transform::{Pass, PassOptions, Rewriter};
use koine_ir::{Attr, Builder, Diagnostic, InsertPoint, Module, Op, OpId, Text, Type, ValueId};
use rustc_hash::FxHashSet;

/// `--demote-to-helper`
pub static DEMOTE_TO_HELPER: Pass = Pass::new(
    "demote-to-helper",
    "Moves each discard to the end of its entry point, and masks the writes after it.",
    run,
);

const FLAG: Pointer = Pointer::new(AddressSpace::Private, Type::I1);

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let found = check_input(module, Capabilities::NONE)?;
    if found.find_ops(|op| op.is(Discard::DEF)).is_empty() {
        return Ok(());
    }
    let references = References::of(found)?;
    let affected = affected_functions(&references);
    let Some(&first) = affected.first() else {
        return Ok(());
    };
    let mut symbols = Symbols::of(module)?;
    let mut flag = NewGlobal::new(symbols.fresh_name("is_running"), FLAG);
    flag.value = Some(Attr::TRUE);
    flag.insert(&mut symbols.before(first.0));
    for (function, is_discarding_entry) in affected {
        let mut function = symbols.edit(function);
        for op in function.ops() {
            function.before(op);
            rewrite(&mut function, op, flag.name, is_discarding_entry);
        }
    }
    Ok(())
}

/// The functions that can run after a discard or hold one, and whether each is an entry point.
fn affected_functions(references: &References<'_>) -> Vec<(OpId, bool)> {
    let functions: Vec<_> = references.in_order().filter_map(Func::of).collect();
    let callees = |function: Func<'_>| {
        references
            .used_by(function.sym_name())
            .filter_map(Func::of)
            .map(Func::sym_name)
    };
    let mut affected = FxHashSet::default();
    for &function in &functions {
        let mut discards = callees(function).any(|callee| affected.contains(&callee));
        function.walk(&mut |op| discards |= op.is(Discard::DEF));
        if discards {
            affected.insert(function.sym_name());
        }
    }
    for &function in functions.iter().rev() {
        if affected.contains(&function.sym_name()) {
            affected.extend(callees(function));
        }
    }
    let functions = functions
        .into_iter()
        .filter(|function| affected.contains(&function.sym_name()));
    functions
        .map(|function| (function.id(), function.stage().is_some()))
        .collect()
}

fn rewrite(function: &mut Rewriter<'_>, op: OpId, flag: Text, is_entry: bool) {
    let view = function.op(op);
    if view.is(Discard::DEF) {
        let address = address(function, flag);
        let no = function.constant(false);
        Store::build(function, address, no);
        function.erase(op);
    } else if is_entry && view.is(Return::DEF) {
        let value = view.operands().ids().next();
        let address = address(function, flag);
        let is_running = function.load(address);
        let is_discarded = function.builtin(crate::builtins::Unary::Not, &[is_running]);
        function.if_then(is_discarded, |builder| {
            Discard::build(builder);
            Return::build(builder, value);
        });
    } else if is_visible_write(view) {
        mask(function, op, flag);
    }
}

fn address(builder: &mut Builder<'_>, flag: Text) -> ValueId {
    AddressOf::build(builder, FLAG.ty(builder.context()), flag)
}

fn is_visible_write(op: Op<'_>) -> bool {
    let is_to_buffer = || {
        Pointer::of(op.context(), op.operand(0).ty()).is_some_and(|to| to.space.is_host_shared())
    };
    match Builtin::of(op) {
        Some(Builtin::Atomic(atomic)) => atomic != Atomic::Load,
        Some(builtin) => builtin == TextureOp::Store.into(),
        None => {
            [
                Store::DEF,
                VolatileStore::DEF,
                StoreElement::DEF,
                StoreBytes::DEF,
            ]
            .iter()
            .any(|def| op.is(def))
                && is_to_buffer()
        }
    }
}

/// Runs `op` only while the flag is set. Otherwise its results are zero.
fn mask(function: &mut Rewriter<'_>, op: OpId, flag: Text) {
    let address = address(function, flag);
    let is_running = function.load(address);
    let types = Vec::from_iter(function.op(op).results().types());
    let results = function.results(op);
    let guard = if types.is_empty() {
        function.if_then(is_running, |_| {})
    } else {
        let zeros = |builder: &mut Builder<'_>| types.iter().map(|&ty| builder.zero(ty)).collect();
        function.if_else(is_running, &types, |_| results.clone(), zeros)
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
