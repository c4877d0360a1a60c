//! An override becomes a function constant. Those have no default, so each is read through a function that supplies it.
//!
//! Metal cannot size an array by one. An override that does must have been set, or may be frozen at its default.

use crate::input::portable_module;
use koine_core::ops::{
    Call, Constant, CoreModule, Func, Override, OverrideValue, Return, WorkgroupExtent,
};
use koine_core::overrides::SizeOptions;
use koine_core::transforms::EXPAND_INITIALIZERS;
use koine_core::transforms::support::Symbols;
use koine_core::{Build, overrides};
use koine_ir::analysis::SymbolTable;
use koine_ir::transform::{Pass, PassOptions, for_each_function};
use koine_ir::{Attr, Diagnostic, Module, OpId, Text, Type};
use koine_msl::Function;
use koine_msl::attributes::DEFAULT;
use rustc_hash::FxHashMap;

pub(crate) static PASS: Pass = Pass::new(
    "msl-function-constants",
    "Turns overrides into function constants, and fixes those that size an array.",
    run,
)
.options(SizeOptions::OPTIONS)
.hidden();

fn run(module: &mut Module, options: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let sizes = sizes_to_fix(portable_module(module)?);
    if !sizes.is_empty() {
        if !SizeOptions::from(options).freeze_sizes {
            overrides::refuse_open_sizes(module, &sizes, "Metal")?;
        }
        overrides::freeze(module, &sizes)?;
    }
    supply_defaults(module)
}

/// The overrides that Metal needs a number for.
fn sizes_to_fix(module: CoreModule<'_>) -> Vec<Text> {
    if module.overrides().next().is_none() {
        return Vec::new();
    }
    let symbols = SymbolTable::of(*module);
    let mut sizes = overrides::array_lengths(module);
    // The host gives the size of a threadgroup, which it can do only for a constant that it sets itself.
    for extent in module
        .functions()
        .filter_map(Func::workgroup_size)
        .flatten()
    {
        if let WorkgroupExtent::Override(name) = extent
            && let Some(source) = symbols.get(name).and_then(Override::of)
            && source.constant_id().is_none()
        {
            sizes.push(name);
        }
    }
    sizes
}

/// What stands for the value of an override.
enum Reader {
    Constant(Attr),
    Call(Text),
}

/// A function that gives a function constant if it is set, and otherwise its default.
struct Accessor {
    function: OpId,
    constant: Text,
    ty: Type,
}

fn supply_defaults(module: &mut Module) -> Result<(), Vec<Diagnostic>> {
    let mut symbols = Symbols::of(module)?;
    let mut readers = FxHashMap::default();
    let mut accessors = Vec::new();
    let mut derived = Vec::new();
    for symbol in symbols.ids() {
        let Some(source) = Override::of(symbols.op(symbol)) else {
            continue;
        };
        if source.constant_id().is_none() {
            derived.push(symbol);
        } else if source.start().is_some() {
            let accessor = move_default(&mut symbols, symbol);
            let name = symbols.function(accessor.function).sym_name();
            readers.insert(accessor.constant, Reader::Call(name));
            accessors.push(accessor);
        }
    }
    // Only now is every use of a derived override in a function, or in an initializer that this moves into one.
    EXPAND_INITIALIZERS.run(module, &PassOptions::default())?;
    if accessors.is_empty() && derived.is_empty() {
        return Ok(());
    }
    // One that is still read from has a plain value, which may be what its initializer folded to.
    for source in CoreModule::find(module)?.overrides() {
        if let Some(value) = source.value() {
            readers.insert(source.sym_name(), Reader::Constant(value));
        }
    }
    read_through(module, &readers)?;
    let mut symbols = Symbols::of(module)?;
    for symbol in derived {
        symbols.body.erase(symbol);
    }
    for accessor in accessors {
        return_if_set(&mut symbols, &accessor);
    }
    Ok(())
}

/// Moves the default of an override into a new function, which for now gives only that.
fn move_default(symbols: &mut Symbols<'_>, symbol: OpId) -> Accessor {
    let source = Override::of(symbols.op(symbol)).expect("it is an override");
    let constant = source.sym_name();
    let ty = source.value_type();
    let default = source.value();
    let name = symbols.fresh_name(&format!("get_{}", constant.as_str(symbols.context)));
    let function = symbols.add_initializer_function(symbol, name, ty);
    symbols.clear_initializer(symbol);
    symbols.set(symbol, Override::VALUE_KEY, None);
    symbols.set(symbol, DEFAULT, default);
    Accessor {
        function,
        constant,
        ty,
    }
}

/// This is the one read of the constant itself, so it is added after all others have been replaced.
fn return_if_set(symbols: &mut Symbols<'_>, accessor: &Accessor) {
    let mut body = symbols.edit(accessor.function);
    let constant = OverrideValue::build(&mut body, accessor.ty, accessor.constant);
    let is_set = body.emit(
        Function::IsFunctionConstantDefined.def(),
        &[constant],
        Type::I1,
    );
    body.if_then(is_set, |builder| {
        Return::build(builder, Some(constant));
    });
}

fn read_through(
    module: &mut Module,
    readers: &FxHashMap<Text, Reader>,
) -> Result<(), Vec<Diagnostic>> {
    for_each_function(module, |function| {
        for op in function.ops() {
            let Some(read) = OverrideValue::of(function.op(op)) else {
                continue;
            };
            let ty = read.value().ty();
            let value = match readers.get(&read.source()) {
                Some(&Reader::Constant(value)) => Constant::build(function.before(op), ty, value),
                Some(&Reader::Call(accessor)) => {
                    Call::build_value(function.before(op), accessor, &[], ty)
                }
                None => continue,
            };
            function.replace(op, [value]);
        }
        Ok(())
    })
}
