//! An override becomes a function constant. Those have no default, so each is read through a function that supplies it.
//!
//! Metal cannot size an array by one. An override that does must have been set, or may be frozen at its default.

use crate::step::{self, step};
use koine_core::ops::{
    Call, CoreModule, Func, Initializer, Override, OverrideValue, Return, WorkgroupExtent, Yield,
};
use koine_core::overrides::{self, FREEZE_SIZES};
use koine_core::transforms::EXPAND_INITIALIZERS;
use koine_core::transforms::support::Symbols;
use koine_core::{Build, NewFunction};
use koine_ir::analysis::SymbolTable;
use koine_ir::transform::{Mapping, for_each_function};
use koine_ir::{Attr, Body, Diagnostic, Module, OpId, Text, Type};
use koine_msl::Function;
use koine_msl::attributes::DEFAULT;
use rustc_hash::FxHashMap;

step!(
    "msl-function-constants",
    "Turns overrides into function constants, and fixes those that size an array.",
    accepts(INT8 | VECTOR_ELEMENT_POINTERS | IO_VARIABLES),
    adds(NONE),
    |module, options| {
        let sizes = sizes_to_fix(CoreModule::find(module)?);
        if !sizes.is_empty() {
            if !options.flag(FREEZE_SIZES.name()) {
                overrides::refuse_open_sizes(module, &sizes, "Metal")?;
            }
            overrides::freeze(module, &sizes)?;
        }
        supply_defaults(module)
    },
    &[FREEZE_SIZES]
);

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
            && symbols
                .get(name)
                .and_then(Override::of)
                .is_some_and(|source| source.constant_id().is_none())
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

fn supply_defaults(module: &mut Module) -> Result<(), Vec<Diagnostic>> {
    let found = CoreModule::find(module)?;
    let defaulted: Vec<_> = found
        .overrides()
        .filter(|source| source.start().is_some())
        .map(|source| source.id())
        .collect();
    if defaulted.is_empty() {
        return step::run(&EXPAND_INITIALIZERS, module);
    }
    let mut symbols = Symbols::of(module)?;
    let mut readers = FxHashMap::default();
    let mut accessors = Vec::new();
    let mut derived = Vec::new();
    for symbol in defaulted {
        let source = Override::of(symbols.op(symbol)).expect("it is an override");
        let name = source.sym_name();
        let ty = source.value_type();
        let value = source.value();
        if source.constant_id().is_none() {
            derived.push(symbol);
            continue;
        }
        let accessor = symbols.fresh_name(&format!("get_{}", name.as_str(symbols.context)));
        accessors.push((
            default_function(&mut symbols, symbol, accessor, ty),
            name,
            ty,
        ));
        readers.insert(name, Reader::Call(accessor));
        symbols.body.replace_inner(symbol, Body::with_roots(1));
        symbols.set_attr(symbol, "value", None);
        symbols.set_attr(symbol, DEFAULT, value);
    }
    // Only now is every use of a derived override in a function, or in an initializer that this moves into one.
    // One that is still read from afterwards has a plain value, which may be what its initializer folded to.
    step::run(&EXPAND_INITIALIZERS, module)?;
    let constant =
        |source: Override<'_>| Some((source.sym_name(), Reader::Constant(source.value()?)));
    readers.extend(CoreModule::find(module)?.overrides().filter_map(constant));
    read_through(module, &readers)?;
    let mut symbols = Symbols::of(module)?;
    for symbol in derived {
        symbols.body.erase(symbol);
    }
    for (accessor, name, ty) in accessors {
        let mut body = symbols.edit(accessor);
        let constant = OverrideValue::build(&mut body, ty, name);
        let is_set = body.emit(
            Function::IsFunctionConstantDefined.def(),
            &[constant],
            Type::I1,
        );
        body.if_then(is_set, |builder| {
            Return::build(builder, Some(constant));
        });
    }
    Ok(())
}

/// A function called `name` that gives the default of the override `source`.
fn default_function(symbols: &mut Symbols<'_>, source: OpId, name: Text, ty: Type) -> OpId {
    let view = symbols.op(source);
    let mut function = NewFunction::new(symbols.context, name, view.location());
    let mut builder = function.result(ty, None).builder();
    let mut mapping = Mapping::new();
    if let Some(Initializer::Constant(value)) = Override::of(view).and_then(Override::start) {
        let value = koine_core::ops::Constant::build(&mut builder, ty, value);
        Return::build(&mut builder, Some(value));
    }
    for op in view.children() {
        match Yield::of(op) {
            Some(last) => Return::build(&mut builder, mapping.value(last.value().id())),
            None => builder.import_op(op, &mut mapping),
        };
    }
    function.insert(&mut symbols.before(source))
}

fn read_through(
    module: &mut Module,
    readers: &FxHashMap<Text, Reader>,
) -> Result<(), Vec<Diagnostic>> {
    for_each_function(module, |function| {
        for op in function.ops() {
            let Some((source, ty)) =
                OverrideValue::of(function.op(op)).map(|read| (read.source(), read.value().ty()))
            else {
                continue;
            };
            let value = match readers.get(&source) {
                Some(&Reader::Constant(value)) => {
                    koine_core::ops::Constant::build(function.before(op), ty, value)
                }
                Some(&Reader::Call(accessor)) => {
                    let call = Call::build(function.before(op), &[], Some(ty), accessor);
                    function.body().result(call, 0)
                }
                None => continue,
            };
            function.replace(op, [value]);
        }
        Ok(())
    })
}
