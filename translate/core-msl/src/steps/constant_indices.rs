//! Each function constant needs an index of its own, and there are only 65,536.
//!
//! Overrides that share an id are set together, so they become one constant. Each keeps its own default, since it is
//! still read through its own function. An id that is too large is exchanged for the highest index that is free.

use crate::input::portable_module;
use koine_core::builtins::Compare;
use koine_core::ops::{CoreModule, Func, Override, OverrideValue, WorkgroupExtent};
use koine_core::transforms::support::Symbols;
use koine_core::types::Scalar;
use koine_core::{Build, Number};
use koine_ir::transform::{Pass, PassOptions, Rewriter, for_each_function};
use koine_ir::{Diagnostic, Location, Module, OpId, Text, ValueId};
use koine_msl::Function;
use koine_msl::attributes::{DEFAULT, LAST_CONSTANT_INDEX, ORIGINAL_ID};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

pub(crate) static PASS: Pass = Pass::new("msl-constant-indices", "Makes one function constant of those that share an id, and gives each an index that Metal has.", run).hidden();

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    merge_twins(module)?;
    renumber(module)
}

#[derive(Clone, Copy)]
struct Constant {
    op: OpId,
    name: Text,
    scalar: Scalar,
    default: Option<Number>,
    location: Location,
}

/// A constant that gives way to another of the same id.
struct Merge {
    twin: Constant,
    kept: Constant,
}

fn by_id(module: CoreModule<'_>) -> BTreeMap<u32, Vec<Constant>> {
    let mut found = BTreeMap::<u32, Vec<Constant>>::new();
    for source in module.overrides() {
        if let Some(id) = source.constant_id()
            && source.start().is_none()
        {
            found.entry(id).or_default().push(describe(source));
        }
    }
    found
}

fn describe(source: Override<'_>) -> Constant {
    let context = source.context();
    Constant {
        op: source.id(),
        name: source.sym_name(),
        scalar: Scalar::of(context, source.value_type()).expect("an override is a scalar"),
        default: DEFAULT
            .get(*source)
            .and_then(|value| Number::of(context, value)),
        location: source.location(),
    }
}

/// Vulkan sets a Boolean with 32 bits.
fn bits_that_are_set(scalar: Scalar) -> u32 {
    if scalar.is_bool() { 32 } else { scalar.width() }
}

/// By the name of the twin.
fn plan_merges(module: CoreModule<'_>) -> Result<FxHashMap<Text, Merge>, Diagnostic> {
    let mut merges = FxHashMap::default();
    for (id, twins) in by_id(module) {
        // An integer can stand for any other type, even as the size of a workgroup.
        let best = twins
            .iter()
            .min_by_key(|twin| (!twin.scalar.is_integer(), twin.scalar.is_bool()));
        let kept = *best.expect("an id has a constant");
        for twin in twins {
            if bits_that_are_set(twin.scalar) != bits_that_are_set(kept.scalar) {
                let error = Diagnostic::error(
                    twin.location,
                    format!("the constants with the id {id} differ in size"),
                );
                return Err(error.with_label(kept.location, "this is the other"));
            }
            if twin.op != kept.op {
                merges.insert(twin.name, Merge { twin, kept });
            }
        }
    }
    Ok(merges)
}

fn merge_twins(module: &mut Module) -> Result<(), Vec<Diagnostic>> {
    let merges = plan_merges(portable_module(module)?)?;
    if merges.is_empty() {
        return Ok(());
    }
    for_each_function(module, |function| {
        for op in function.ops() {
            if let Some(read) = OverrideValue::of(function.op(op))
                && let Some(merge) = merges.get(&read.source())
            {
                read_kept(function, op, merge);
            }
        }
        Ok(())
    })?;
    let mut symbols = Symbols::of(module)?;
    for function in symbols.function_ids() {
        resize_workgroup(&mut symbols, function, &merges);
    }
    for symbol in symbols.ids() {
        if let Some(name) = symbols.op(symbol).symbol_name()
            && merges.contains_key(&name)
        {
            symbols.body.erase(symbol);
        }
    }
    Ok(())
}

/// Each use reads the constant itself, so that nothing is read before the test whether it is set.
fn read_kept(function: &mut Rewriter<'_>, read: OpId, merge: &Merge) {
    let kept_type = merge.kept.scalar.ty(function.context());
    let old = function.body().result(read, 0);
    let uses: Vec<_> = function.body().uses(old).collect();
    for used in uses {
        let mut value = OverrideValue::build(function.before(used.op), kept_type, merge.kept.name);
        let asks_if_set =
            Function::of(function.op(used.op)) == Some(Function::IsFunctionConstantDefined);
        if !asks_if_set {
            value = reinterpret(function, value, merge.twin.scalar);
        }
        function.set_operand(used.op, used.index, value);
    }
    function.erase(read);
}

fn reinterpret(function: &mut Rewriter<'_>, value: ValueId, scalar: Scalar) -> ValueId {
    if scalar.is_bool() && !function.shape(value).scalar.is_bool() {
        let bits = function.bits(value);
        return function.apply_int(Compare::Ne, bits, 0);
    }
    function.bitcast(value, scalar.lanes(1))
}

/// A host that leaves the constant unset dispatches by its reflected default, which must then be the workgroup's.
fn resize_workgroup(symbols: &mut Symbols<'_>, function: OpId, merges: &FxHashMap<Text, Merge>) {
    let context = symbols.context;
    let Some(mut extents) = symbols.function(function).workgroup_size() else {
        return;
    };
    for extent in &mut extents {
        let WorkgroupExtent::Override(name) = *extent else {
            continue;
        };
        let Some(Merge { twin, kept }) = merges.get(&name) else {
            continue;
        };
        *extent = WorkgroupExtent::Override(kept.name);
        let default = twin
            .default
            .map(|size| Number::from_bits(kept.scalar, size.bits()).attr(context));
        symbols.set(kept.op, DEFAULT, default);
    }
    symbols.set(function, Func::WORKGROUP_SIZE_KEY, Some(extents));
}

fn renumber(module: &mut Module) -> Result<(), Vec<Diagnostic>> {
    let constants = by_id(CoreModule::find(module)?);
    let mut free = (0..=LAST_CONSTANT_INDEX)
        .rev()
        .filter(|index| !constants.contains_key(index));
    let mut symbols = Symbols::of(module)?;
    for (&id, only) in constants.range(LAST_CONSTANT_INDEX + 1..) {
        let Constant { op, location, .. } = only[0];
        let Some(index) = free.next() else {
            let message = "Metal has no index left for this function constant";
            return Err(Diagnostic::error(location, message).into());
        };
        symbols.set(op, Override::CONSTANT_ID_KEY, Some(index));
        symbols.set(op, ORIGINAL_ID, Some(id));
    }
    Ok(())
}
