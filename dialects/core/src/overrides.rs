//! Fixes overrides at a value, so that a host can no longer set them.

use crate::attributes::FIXED_OVERRIDES;
use crate::interpreter::Interpreter;
use crate::ops::{Constant, CoreModule, Func, Override, OverrideValue, WorkgroupExtent};
use crate::transforms::support::{Symbols, retype};
use crate::types::{Array, BindingArray, CoreType, Length};
use crate::{Number, References};
use koine_ir::limits::with_stack;
use koine_ir::transform::{PassOption, for_each_body};
use koine_ir::{Attr, Context, Diagnostic, Module, NamedAttr, Op, Text, Type};
use rustc_hash::{FxHashMap, FxHashSet};

koine_ir::pass_options! {
    /// The options of a pass that needs a number for some size.
    pub SizeOptions {
        /// Fix an override at its default if a size depends on it. Without this, that is an error.
        freeze_sizes as "freeze-sizes": bool,
    }
}

/// The one option in [`SizeOptions`]: whether a pass may [`freeze`] the overrides behind a size.
pub const FREEZE_SIZES: PassOption = SizeOptions::OPTIONS[0];

/// The value of each of some overrides.
pub type Values = FxHashMap<Text, Number>;

/// Fixes each override that `values` names at that value, which must be of its type.
///
/// Those overrides, and all that are then computed from constants alone, become constants wherever they are used.
pub fn set(module: &mut Module, values: &Values) -> Result<(), Vec<Diagnostic>> {
    let mut symbols = Symbols::of(module)?;
    for symbol in symbols.ids() {
        if let Some(name) = symbols.op(symbol).symbol_name()
            && let Some(value) = values.get(&name)
        {
            symbols.clear_initializer(symbol);
            symbols.set(symbol, Override::CONSTANT_ID_KEY, None);
            symbols.set(
                symbol,
                Override::VALUE_KEY,
                Some(value.attr(symbols.context)),
            );
        }
    }
    let known = constant_overrides(module)?;
    check_sizes(module, &known)?;
    replace(module, &known)
}

/// Gives each of the overrides `sizes` a number, by fixing the ones that it depends on at their defaults.
/// The module lists those in [`FIXED_OVERRIDES`].
pub fn freeze(module: &mut Module, sizes: &[Text]) -> Result<(), Vec<Diagnostic>> {
    let (values, listed) = defaults_behind(module, sizes)?;
    set(module, &values)?;
    if !listed.is_empty() {
        let (context, body, op) = CoreModule::find_mut(module)?;
        let listed = Attr::dictionary(context, listed);
        body.set_attr(context, op, FIXED_OVERRIDES, Some(listed));
    }
    Ok(())
}

/// An error for each id that a host could set, and on which one of the overrides `sizes` depends.
/// `needs` says who needs a number there, such as "Metal".
pub fn refuse_open_sizes(
    module: &Module,
    sizes: &[Text],
    needs: &str,
) -> Result<(), Vec<Diagnostic>> {
    let found = CoreModule::find(module)?;
    let mut errors = Vec::new();
    let mut reported = FxHashSet::default();
    for source in dependencies(found, sizes)? {
        let Some(id) = source.constant_id() else {
            continue;
        };
        if !reported.insert(id) {
            continue;
        }
        let name = source.sym_name().as_str(found.context());
        let message = format!(
            "the constant `{name}`, with SpecId {id}, gives a size that {needs} cannot leave open"
        );
        let help = format!(
            "set it with `--override {id}=VALUE`, or accept its default with `--freeze-sizes`"
        );
        errors.push(Diagnostic::error(source.location(), message).with_help(help));
    }
    if errors.is_empty() {
        Ok(())
    } else {
        Err(errors)
    }
}

/// Sets the size of the workgroups of every compute entry point.
pub fn set_workgroup_size(module: &mut Module, size: [u32; 3]) -> Result<(), Vec<Diagnostic>> {
    change_extents(module, |axis, _| WorkgroupExtent::Fixed(size[axis]))
}

/// The overrides `names` and those that they depend on, in the order of the module.
fn dependencies<'a>(
    module: CoreModule<'a>,
    names: &[Text],
) -> Result<Vec<Override<'a>>, Diagnostic> {
    let references = References::of(module)?;
    let needed = references.reachable_from_all(names);
    Ok(needed.into_iter().filter_map(Override::of).collect())
}

/// The defaults of the overrides that must be fixed for `sizes`, and the module's list with those added.
fn defaults_behind(
    module: &Module,
    sizes: &[Text],
) -> Result<(Values, Vec<NamedAttr>), Diagnostic> {
    let found = CoreModule::find(module)?;
    let ids: FxHashSet<u32> = dependencies(found, sizes)?
        .into_iter()
        .filter_map(Override::constant_id)
        .collect();
    let mut interpreter = Interpreter::new(module)?;
    let mut values = Values::default();
    let mut listed = found.fixed_overrides().to_vec();
    // Overrides that share an id are one to the host, so none stays open while another is fixed.
    for source in found.overrides() {
        let Some(id) = source.constant_id() else {
            continue;
        };
        if !ids.contains(&id) {
            continue;
        }
        if source.start().is_none() {
            let error = source.error("has no default, and a size depends on it");
            return Err(error.with_help(format!("set it with `--override {id}=VALUE`")));
        }
        let value = interpreter.value_of_override(source.sym_name())?;
        values.insert(source.sym_name(), value);
        listed.push(NamedAttr {
            name: source.sym_name(),
            value: value.attr(found.context()),
        });
    }
    Ok((values, listed))
}

/// The value of each override that neither has an id nor depends on one that has.
fn constant_overrides(module: &Module) -> Result<Values, Diagnostic> {
    let references = References::of(CoreModule::find(module)?)?;
    let mut closed = Vec::new();
    let mut is_closed = FxHashSet::default();
    for source in references.in_order().filter_map(Override::of) {
        let mut used = references
            .used_by(source.sym_name())
            .filter_map(Op::symbol_name);
        if source.constant_id().is_none() && used.all(|name| is_closed.contains(&name)) {
            is_closed.insert(source.sym_name());
            closed.push(source.sym_name());
        }
    }
    let values = Interpreter::new(module)?.values_of_overrides(&closed)?;
    Ok(closed.into_iter().zip(values).collect())
}

/// The overrides that give the length of an array in `module`, whose types hold no such array in a struct.
pub fn array_lengths(module: CoreModule<'_>) -> Vec<Text> {
    let mut names = Vec::new();
    for (mut ty, _) in module.value_types() {
        loop {
            let (inner, length) = match CoreType::of(module.context(), ty) {
                Some(CoreType::Pointer(pointer)) => (pointer.pointee, Length::Runtime),
                Some(CoreType::Array(array)) => (array.element, array.length),
                Some(CoreType::BindingArray(array)) => (array.element, array.length),
                _ => break,
            };
            if let Length::Override(name) = length {
                names.push(name);
            }
            ty = inner;
        }
    }
    names
}

fn check_sizes(module: &Module, values: &Values) -> Result<(), Diagnostic> {
    let found = CoreModule::find(module)?;
    let mut sizes: FxHashSet<Text> = array_lengths(found).into_iter().collect();
    for extent in found.functions().filter_map(Func::workgroup_size).flatten() {
        if let WorkgroupExtent::Override(name) = extent {
            sizes.insert(name);
        }
    }
    for source in found.overrides() {
        let Some(value) = values.get(&source.sym_name()) else {
            continue;
        };
        let size = value.as_int();
        if sizes.contains(&source.sym_name()) && !(1..=i32::MAX.into()).contains(&size) {
            let error = source.error(format_args!("is {size}, which cannot be a size"));
            return Err(error.with_help("`--override` gives a constant another value"));
        }
    }
    Ok(())
}

/// Erases the overrides in `values`, and puts their values wherever they were used.
fn replace(module: &mut Module, values: &Values) -> Result<(), Vec<Diagnostic>> {
    retype(module, |context, ty| {
        with_fixed_lengths(context, ty, values)
    })?;
    change_extents(module, |_, extent| match extent {
        WorkgroupExtent::Override(name) if values.contains_key(&name) => {
            WorkgroupExtent::Fixed(values[&name].bits() as u32)
        }
        _ => extent,
    })?;
    for_each_body(module, |body| {
        for id in body.ops() {
            let op = body.op(id);
            if let Some(read) = OverrideValue::of(op)
                && let Some(value) = values.get(&read.source())
            {
                let ty = op.result(0).ty();
                let value = value.attr(body.context());
                let constant = Constant::build(body.before(id), ty, value);
                body.replace(id, [constant]);
            } else if Override::of(op).is_some_and(|source| values.contains_key(&source.sym_name()))
            {
                body.erase(id);
            }
        }
        Ok(())
    })
}

fn change_extents(
    module: &mut Module,
    change: impl Fn(usize, WorkgroupExtent) -> WorkgroupExtent,
) -> Result<(), Vec<Diagnostic>> {
    let mut symbols = Symbols::of(module)?;
    for function in symbols.function_ids() {
        let Some(mut extents) = symbols.function(function).workgroup_size() else {
            continue;
        };
        for (axis, extent) in extents.iter_mut().enumerate() {
            *extent = change(axis, *extent);
        }
        symbols.set(function, Func::WORKGROUP_SIZE_KEY, Some(extents));
    }
    Ok(())
}

fn with_fixed_lengths(context: &Context, ty: Type, values: &Values) -> Option<Type> {
    let inner = |ty| with_stack(|| with_fixed_lengths(context, ty, values)).unwrap_or(ty);
    let fix = |length| match length {
        Length::Override(name) if values.contains_key(&name) => {
            Length::Fixed(values[&name].bits() as u32)
        }
        _ => length,
    };
    Some(match CoreType::of(context, ty)? {
        CoreType::Pointer(pointer) => pointer.to(inner(pointer.pointee)).ty(context),
        CoreType::BindingArray(array) => BindingArray {
            length: fix(array.length),
            ..array
        }
        .ty(context),
        // Only the outermost array can have such a length.
        CoreType::Array(array) => Array {
            length: fix(array.length),
            ..array
        }
        .ty(context),
        _ => return None,
    })
}
