//! Targets can compute little outside a function, so what an initializer computes is moved into one.
//!
//! One that is constant is folded. Otherwise a private variable is set when each entry point that reaches it starts. An override that cannot be set is
//! read through a call. It stays defined, since an array or a workgroup may take its size from it.

use super::support::{Symbols, check_input};
use crate::attributes::Capabilities;
use crate::ops::{
    AddressOf, Call, CoreModule, Global, Initializer, Override, OverrideValue, Return, Store, Yield,
};
use crate::{NewFunction, References};
use koine_ir::transform::{Mapping, Pass, PassOptions, Patterns, for_each_function};
use koine_ir::{Attr, Body, Diagnostic, Module, Op, OpId, Text, Type};
use rustc_hash::FxHashMap;

/// `--expand-initializers`
pub static EXPAND_INITIALIZERS: Pass = Pass::new(
    "expand-initializers",
    "Moves what the initializers of globals and overrides compute into functions.",
    run,
);

/// The name and type of `symbol`, if its initializer is one to move.
fn computed(symbol: Op<'_>) -> Option<(Text, Type)> {
    let (start, ty) = match Global::of(symbol) {
        Some(global) => (global.start()?, global.pointer().pointee),
        None => Override::of(symbol)
            .filter(|found| found.constant_id().is_none())
            .and_then(|found| found.start().zip(Some(found.value_type())))?,
    };
    symbol
        .symbol_name()
        .filter(|_| matches!(start, Initializer::Computed(_)))
        .zip(Some(ty))
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    check_input(module, Capabilities::NONE)?;
    fold_constants(&mut Symbols::of(module)?)?;
    let found = CoreModule::find(module)?;
    let moved: Vec<_> = found
        .children()
        .filter_map(|symbol| Some((symbol.id(), computed(symbol)?)))
        .collect();
    if moved.is_empty() {
        return Ok(());
    }
    let references = References::of(found)?;
    let mut starts = Vec::new();
    for entry in found
        .functions()
        .filter(|function| function.stage().is_some())
    {
        let globals = references
            .reachable_from(entry.sym_name())
            .into_iter()
            .filter_map(Global::of);
        starts.extend(
            globals
                .filter(|global| computed(**global).is_some())
                .map(|global| (entry.id(), global.sym_name(), global.pointer())),
        );
    }
    let mut symbols = Symbols::of(module)?;
    let functions: FxHashMap<_, _> = moved
        .into_iter()
        .map(|(symbol, (name, ty))| (name, outline(&mut symbols, symbol, name, ty)))
        .collect();
    for (entry, global, pointer) in starts.into_iter().rev() {
        let mut entry = symbols.edit(entry);
        let call = Call::build(&mut entry, &[], Some(pointer.pointee), functions[&global]);
        let value = entry.body().result(call, 0);
        let ty = pointer.ty(entry.context());
        let address = AddressOf::build(&mut entry, ty, global);
        Store::build(&mut entry, address, value);
    }
    for_each_function(module, |function| {
        for op in function.ops() {
            let Some(read) = OverrideValue::of(function.op(op)) else {
                continue;
            };
            let (ty, Some(&callee)) = (read.value().ty(), functions.get(&read.source())) else {
                continue;
            };
            let call = Call::build(function.before(op), &[], Some(ty), callee);
            function.replace_with_op(op, call);
        }
        Ok(())
    })
}

/// Replaces each initializer that depends on no override by its value.
fn fold_constants(symbols: &mut Symbols<'_>) -> Result<(), Diagnostic> {
    let has_initializer = |symbol: &Op<'_>| {
        symbol.children().next().is_some() && (symbol.is(Global::DEF) || symbol.is(Override::DEF))
    };
    let all = symbols.body.block(symbols.context, symbols.block).ops();
    for symbol in Vec::from_iter(all.filter(has_initializer).map(|symbol| symbol.id())) {
        Patterns::canonical().apply(&mut symbols.edit(symbol))?;
        if let Some(value) = symbols
            .op(symbol)
            .children()
            .last()
            .and_then(|last| last.operand(0).constant())
        {
            symbols.body.replace_inner(symbol, Body::with_roots(1));
            symbols.set_attr(symbol, "value", value);
        }
    }
    Ok(())
}

/// Makes a function that computes the initializer of `symbol`, and returns its name.
fn outline(symbols: &mut Symbols<'_>, symbol: OpId, name: Text, ty: Type) -> Text {
    let name = symbols.fresh_name(&format!("{}_initializer", name.as_str(symbols.context)));
    let mut function = NewFunction::new(symbols.context, name, symbols.op(symbol).location());
    let mut builder = function.result(ty, None).builder();
    let mut mapping = Mapping::new();
    for op in symbols.op(symbol).children() {
        match Yield::of(op) {
            Some(last) => Return::build(&mut builder, mapping.value(last.value().id())),
            None => builder.import_op(op, &mut mapping),
        };
    }
    function.insert(&mut symbols.before(symbol));
    if symbols.op(symbol).is(Global::DEF) {
        symbols.body.replace_inner(symbol, Body::with_roots(1));
        symbols.set_attr(symbol, "uninitialized", Attr::UNIT);
    }
    name
}
