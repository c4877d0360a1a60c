//! An override becomes a function constant. Those have no default, so each is read through a function that supplies it.
//!
//! Metal cannot size an array by one. An override that does, and those it depends on, are fixed at their defaults.

use crate::step::{self, one, set_module_attr, step};
use koine_core::attributes::FIXED_OVERRIDES;
use koine_core::interpreter::Interpreter;
use koine_core::ops::{Call, CoreModule, Func, Initializer, Override, OverrideValue, Return, WorkgroupExtent, Yield};
use koine_core::transforms::EXPAND_INITIALIZERS;
use koine_core::transforms::support::{Outcome, Symbols, retype};
use koine_core::types::{Array, BindingArray, CoreType, Length};
use koine_core::{Build, NewFunction, Number, References};
use koine_ir::declare::Property;
use koine_ir::limits::with_stack;
use koine_ir::transform::{Mapping, for_each_function};
use koine_ir::{Attr, Body, Context, Diagnostic, Module, NamedAttr, OpId, Text, Type};
use koine_msl::Function;
use koine_msl::attributes::DEFAULT;
use koine_msl::types::used_in;
use rustc_hash::{FxHashMap, FxHashSet};

step!(
    "msl-function-constants",
    "Turns overrides into function constants, and fixes those that size an array.",
    accepts(INT8 | VECTOR_ELEMENT_POINTERS | IO_VARIABLES),
    adds(NONE),
    |module, _| {
        fix_sizes(module)?;
        supply_defaults(module)
    }
);

type Values = FxHashMap<Text, Number>;

/// The overrides that must be known now, each with its value.
fn values_to_fix(module: &Module) -> Result<Values, Diagnostic> {
    let (found, context) = (CoreModule::find(module)?, module.context());
    if found.overrides().next().is_none() {
        return Ok(Values::default());
    }
    let references = References::of(found)?;
    let length = |(ty, _)| match CoreType::of(context, ty)? {
        CoreType::Array(Array { length: Length::Override(name), .. })
        | CoreType::BindingArray(BindingArray { length: Length::Override(name), .. }) => Some(name),
        _ => None,
    };
    // The host gives the size of a threadgroup, which it can do only for a constant that it sets itself.
    let derived = |extent| match extent {
        WorkgroupExtent::Override(name) => {
            Override::of(references.symbol(name)?)?.constant_id().is_none().then_some(name)
        }
        WorkgroupExtent::Fixed(_) => None,
    };
    let mut pending: Vec<_> = used_in(found).into_iter().filter_map(length).collect();
    pending.extend(found.functions().filter_map(Func::workgroup_size).flatten().filter_map(derived));
    let (sizes, mut needed): (FxHashSet<_>, _) = (pending.iter().copied().collect(), FxHashSet::default());
    while let Some(name) = pending.pop() {
        if needed.insert(name) {
            pending.extend(references.used_by(name).filter_map(|used| used.symbol_name()));
        }
    }
    let (mut interpreter, mut values) = (Interpreter::new(module)?, Values::default());
    for source in references.in_order().filter_map(Override::of).filter(|source| needed.contains(&source.sym_name())) {
        source
            .require(source.start().is_some(), "needs a default, since Metal must know the size that depends on it")?;
        let value = interpreter.value_of_override(source.sym_name())?;
        let is_sound = !sizes.contains(&source.sym_name()) || (1..=i32::MAX.into()).contains(&value.as_int());
        source.require(is_sound, format_args!("is {}, which cannot be a size", value.as_int()))?;
        values.insert(source.sym_name(), value);
    }
    Ok(values)
}

fn fix_sizes(module: &mut Module) -> Outcome {
    let values = values_to_fix(module).map_err(one)?;
    if values.is_empty() {
        return Ok(());
    }
    retype(module, |context, ty| with_fixed_lengths(context, ty, &values))?;
    let mut lost = CoreModule::find(module).map_err(one)?.fixed_overrides().to_vec();
    let mut symbols = Symbols::of(module)?;
    let context = symbols.context;
    for symbol in symbols.body.op_ids(symbols.block).collect::<Vec<_>>() {
        let source = Override::of(symbols.op(symbol)).map(|source| (source.sym_name(), source.constant_id()));
        if let Some((name, id, value)) =
            source.and_then(|(name, id)| Some((name, id, values.get(&name)?.attr(context))))
        {
            lost.extend(id.map(|_| NamedAttr { name, value }));
            symbols.body.replace_inner(symbol, Body::with_roots(1));
            symbols.set_attr(symbol, "constant_id", None);
            symbols.set_attr(symbol, "value", value);
        } else if let Some(extents) = Func::of(symbols.op(symbol)).and_then(Func::workgroup_size) {
            let fix = |extent| match extent {
                WorkgroupExtent::Override(name) => {
                    values.get(&name).map_or(extent, |size| WorkgroupExtent::Fixed(size.bits() as u32))
                }
                WorkgroupExtent::Fixed(_) => extent,
            };
            symbols.set_attr(
                symbol,
                "workgroup_size",
                <Vec<WorkgroupExtent>>::write(context, extents.into_iter().map(fix).collect()),
            );
        }
    }
    let lost = (!lost.is_empty()).then(|| Attr::dictionary(context, lost));
    set_module_attr(module, FIXED_OVERRIDES, lost)
}

/// No struct holds such an array, so only pointers and arrays are followed.
fn with_fixed_lengths(context: &Context, ty: Type, values: &Values) -> Option<Type> {
    let inner = |ty| with_stack(|| with_fixed_lengths(context, ty, values)).unwrap_or(ty);
    let fix = |length| match length {
        Length::Override(name) => values.get(&name).map_or(length, |value| Length::Fixed(value.bits() as u32)),
        _ => length,
    };
    Some(match CoreType::of(context, ty)? {
        CoreType::Pointer(pointer) => pointer.to(inner(pointer.pointee)).ty(context),
        CoreType::BindingArray(array) => BindingArray { length: fix(array.length), ..array }.ty(context),
        CoreType::Array(array) => match inner(array.element) {
            element if element == array.element => Array { length: fix(array.length), ..array }.ty(context),
            element => Array::new(context, element, fix(array.length)).ty(context),
        },
        _ => return None,
    })
}

/// What stands for the value of an override.
enum Reader {
    Constant(Attr),
    Call(Text),
}

fn supply_defaults(module: &mut Module) -> Outcome {
    let found = CoreModule::find(module).map_err(one)?;
    let defaulted: Vec<_> =
        found.overrides().filter(|source| source.start().is_some()).map(|source| source.id()).collect();
    if defaulted.is_empty() {
        return step::run(&EXPAND_INITIALIZERS, module);
    }
    let mut symbols = Symbols::of(module)?;
    let (mut readers, mut accessors, mut derived) = (FxHashMap::default(), Vec::new(), Vec::new());
    for symbol in defaulted {
        let source = Override::of(symbols.op(symbol)).expect("it is an override");
        let (name, ty, value) = (source.sym_name(), source.value_type(), source.value());
        if source.constant_id().is_none() {
            derived.push(symbol);
            continue;
        }
        let accessor = symbols.fresh_name(&format!("get_{}", name.as_str(symbols.context)));
        accessors.push((default_function(&mut symbols, symbol, accessor, ty), name, ty));
        readers.insert(name, Reader::Call(accessor));
        symbols.body.replace_inner(symbol, Body::with_roots(1));
        symbols.set_attr(symbol, "value", None);
        symbols.set_attr(symbol, DEFAULT, value);
    }
    // Only now is every use of a derived override in a function, or in an initializer that this moves into one.
    // One that is still read from afterwards has a plain value, which may be what its initializer folded to.
    step::run(&EXPAND_INITIALIZERS, module)?;
    let constant = |source: Override<'_>| Some((source.sym_name(), Reader::Constant(source.value()?)));
    readers.extend(CoreModule::find(module).map_err(one)?.overrides().filter_map(constant));
    read_through(module, &readers)?;
    let mut symbols = Symbols::of(module)?;
    derived.into_iter().for_each(|symbol| symbols.body.erase(symbol));
    for (accessor, name, ty) in accessors {
        let mut body = symbols.edit(accessor);
        let constant = OverrideValue::build(&mut body, ty, name);
        let is_set = body.emit(Function::IsFunctionConstantDefined.def(), &[constant], Type::I1);
        body.if_then(is_set, |builder| _ = Return::build(builder, Some(constant)));
    }
    Ok(())
}

/// A function called `name` that gives the default of the override `source`.
fn default_function(symbols: &mut Symbols<'_>, source: OpId, name: Text, ty: Type) -> OpId {
    let view = symbols.op(source);
    let mut function = NewFunction::new(symbols.context, name, view.location());
    let (mut builder, mut mapping) = (function.result(ty, None).builder(), Mapping::new());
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

fn read_through(module: &mut Module, readers: &FxHashMap<Text, Reader>) -> Outcome {
    for_each_function(module, |function| {
        for op in function.ops() {
            let Some((source, ty)) = OverrideValue::of(function.op(op)).map(|read| (read.source(), read.value().ty()))
            else {
                continue;
            };
            let value = match readers.get(&source) {
                Some(&Reader::Constant(value)) => koine_core::ops::Constant::build(function.before(op), ty, value),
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
