//! Targets can compute little outside a function, so what an initializer computes is moved into one.
//!
//! One that is constant is folded. Otherwise a private variable is set when each entry point that reaches it
//! starts. An override that cannot be set is read through a call. It stays defined, since an array or a workgroup
//! may take its size from it.

use super::support::{Symbols, check_input};
use crate::attributes::Capabilities;
use crate::ops::{Call, CoreModule, CoreOp, Global, Initializer, Override, OverrideValue, Store};
use crate::{NewGlobal, References};
use koine_ir::transform::{Pass, PassOptions, Patterns, for_each_function};
use koine_ir::{Diagnostic, Module, Op, OpId, Text, Type};
use rustc_hash::FxHashMap;

/// `--expand-initializers`
pub static EXPAND_INITIALIZERS: Pass = Pass::new(
    "expand-initializers",
    "Moves what the initializers of globals and overrides compute into functions.",
    run,
);

/// A global or an override whose initializer is one to move.
struct Computed {
    symbol: OpId,
    name: Text,
    ty: Type,
}

impl Computed {
    fn of(symbol: Op<'_>) -> Option<Self> {
        let (start, ty) = match CoreOp::of(symbol)? {
            CoreOp::Global(global) => (global.start()?, global.pointer().pointee),
            CoreOp::Override(source) if source.constant_id().is_none() => {
                (source.start()?, source.value_type())
            }
            _ => return None,
        };
        let Initializer::Computed(_) = start else {
            return None;
        };
        Some(Self {
            symbol: symbol.id(),
            name: symbol.symbol_name()?,
            ty,
        })
    }
}

/// A global that an entry point must set when it starts.
struct Start {
    entry: OpId,
    global: NewGlobal,
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    check_input(module, Capabilities::NONE)?;
    fold_constants(&mut Symbols::of(module)?)?;
    let found = CoreModule::find(module)?;
    let moved: Vec<_> = found.children().filter_map(Computed::of).collect();
    if moved.is_empty() {
        return Ok(());
    }
    let starts = find_starts(found)?;

    let mut symbols = Symbols::of(module)?;
    let mut functions = FxHashMap::default();
    for computed in moved {
        functions.insert(computed.name, outline(&mut symbols, &computed));
    }
    // Each goes to the start of its entry point, so the last is inserted first.
    for Start { entry, global } in starts.into_iter().rev() {
        let mut entry = symbols.edit(entry);
        let value = Call::build_value(
            &mut entry,
            functions[&global.name],
            &[],
            global.pointer.pointee,
        );
        let address = global.address(&mut entry);
        Store::build(&mut entry, address, value);
    }
    for_each_function(module, |function| {
        for op in function.ops() {
            if let Some(read) = OverrideValue::of(function.op(op))
                && let Some(&callee) = functions.get(&read.source())
            {
                let ty = read.value().ty();
                let value = Call::build_value(function.before(op), callee, &[], ty);
                function.replace(op, [value]);
            }
        }
        Ok(())
    })
}

fn find_starts(module: CoreModule<'_>) -> Result<Vec<Start>, Diagnostic> {
    let references = References::of(module)?;
    let mut starts = Vec::new();
    for entry in module.entry_points() {
        for global in references.globals_of(entry) {
            if Computed::of(*global).is_some() {
                starts.push(Start {
                    entry: entry.id(),
                    global: NewGlobal::like(global),
                });
            }
        }
    }
    Ok(starts)
}

/// Replaces each initializer that depends on no override by its value.
fn fold_constants(symbols: &mut Symbols<'_>) -> Result<(), Diagnostic> {
    for symbol in symbols.ids() {
        let view = symbols.op(symbol);
        let is_variable = view.is(Global::DEF) || view.is(Override::DEF);
        if !is_variable || view.children().next().is_none() {
            continue;
        }
        Patterns::canonical().apply(&mut symbols.edit(symbol))?;
        let last = symbols.op(symbol).children().last();
        if let Some(value) = last.and_then(|last| last.operand(0).constant()) {
            symbols.clear_initializer(symbol);
            symbols.set(symbol, Global::VALUE_KEY, Some(value));
        }
    }
    Ok(())
}

/// Moves an initializer into a function, and returns that function's name.
fn outline(symbols: &mut Symbols<'_>, computed: &Computed) -> Text {
    let own_name = computed.name.as_str(symbols.context);
    let name = symbols.fresh_name(&format!("{own_name}_initializer"));
    symbols.add_initializer_function(computed.symbol, name, computed.ty);
    if symbols.op(computed.symbol).is(Global::DEF) {
        symbols.clear_initializer(computed.symbol);
        symbols.set(computed.symbol, Global::UNINITIALIZED_KEY, true);
    }
    name
}
