//! Puts a `core.module` in the place of the `spirv.module`.

use crate::lift::buffer_types::BufferTypes;
use crate::lift::entry_points;
use crate::lift::float_modes::FloatModes;
use crate::lift::function::{InitialValue, Workbench};
use crate::lift::globals::Globals;
use crate::lift::overrides::{Overrides, displaced_names, override_type};
use crate::lift::plan::Plan;
use crate::lift::refusal::{lacks, lacks_named};
use crate::lift::surroundings::Surroundings;
use crate::lift::{LiftOptions, declare, instances};
use koine_core::attributes::Capabilities;
use koine_core::ops::{CoreModule, Override};
use koine_core::overrides::{freeze, refuse_open_sizes};
use koine_core::transforms::support::Symbols;
use koine_ir::analysis::SymbolTable;
use koine_ir::threads::map_with;
use koine_ir::verify::verify;
use koine_ir::{Body, Builder, Diagnostic, InsertPoint, Module, NewOp, OpId};
use koine_spirv::attributes::Decorations;
use koine_spirv::grammar::{AddressingModel, Decoration};
use koine_spirv::ops::{EntryPoint, GraphEntryPoint, SpirvModule};
use std::sync::atomic::AtomicU32;

pub(super) fn lift(module: &mut Module, options: &LiftOptions) -> Result<(), Vec<Diagnostic>> {
    let source = find(module)?;
    check_kind(source)?;
    let old = source.id();
    let is_top = *source == module.top();
    let lifted = lift_module(source, options)?;
    replace(module, old, is_top, lifted)?;
    // They name types and constants of the spirv dialect.
    module.aliases_mut().clear();
    // SPIR-V that breaks a rule which its dialect does not check mostly breaks one of core's.
    verify(module)
}

/// The one `spirv.module`: the top op, or an op directly inside that.
fn find(module: &Module) -> Result<SpirvModule<'_>, Diagnostic> {
    let top = module.top();
    let mut found = Vec::from_iter(SpirvModule::of(top));
    found.extend(top.children().filter_map(SpirvModule::of));
    match *found {
        [] => Err(Diagnostic::error(
            top.location(),
            "the input has no `spirv.module`",
        )),
        [only] => Ok(only),
        [_, second, ..] => Err(second.error("is the second in this input, which must have one")),
    }
}

/// Refuses the kinds of module of which nothing can be lifted.
fn check_kind(source: SpirvModule<'_>) -> Result<(), Diagnostic> {
    for entry in source.children().filter_map(EntryPoint::of) {
        entry_points::stage(entry)?;
    }
    if let Some(graph) = source.children().find_map(GraphEntryPoint::of) {
        return Err(graph.error(lacks("data graphs")));
    }
    for op in source.children() {
        if op.op_name().dialect(op.context()) != koine_spirv::DIALECT.name() {
            return Err(op.error("is not SPIR-V, and cannot be lifted"));
        }
    }
    match source.addressing_model() {
        AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64 => Ok(()),
        other => Err(source.error(lacks_named("addressing model", other))),
    }
}

/// Moves the `core.module` of `lifted` to where `old` stands in `module`.
fn replace(
    module: &mut Module,
    old: OpId,
    is_top: bool,
    mut lifted: Module,
) -> Result<(), Diagnostic> {
    let (_, body, op) = CoreModule::find_mut(&mut lifted)?;
    let inner = body
        .replace_inner(op, Body::with_roots(1))
        .expect("a module is isolated");
    let (context, mut outer, top) = module.parts_mut();
    if !is_top && outer.inner(top).is_some() {
        outer = outer.inner_mut(top).expect("it is isolated");
    }
    let op = body.op(context, op);
    let new = NewOp::new(context, CoreModule::DEF, op.location())
        .attrs(op.attrs().to_vec())
        .inner(inner)
        .create(outer);
    if is_top {
        outer.erase(old);
        module.set_top(new);
    } else {
        outer.insert(new, InsertPoint::Before(old));
        outer.erase(old);
    }
    Ok(())
}

fn lift_module(source: SpirvModule<'_>, options: &LiftOptions) -> Result<Module, Vec<Diagnostic>> {
    let context = source.context();
    let symbols = SymbolTable::of(*source);
    let displaced = displaced_names(source, &symbols);
    let surroundings = Surroundings {
        context,
        symbols: &symbols,
        buffer_types: &BufferTypes::of(source),
        overrides: &Overrides::new(context, &symbols, &displaced, None),
        globals: None,
        implicit: None,
        float_modes: FloatModes::default(),
        capabilities: &AtomicU32::new(0),
    };

    // Types need the defaults of overrides, so those are lifted first, into a module that can be interpreted.
    let mut outcome = Ok(());
    let only_overrides =
        CoreModule::new_module(context, source.location(), Capabilities::INT8, |builder| {
            outcome = lift_overrides(source, &surroundings, builder);
        });
    outcome?;
    verify(&only_overrides)?;
    let overrides = Overrides::new(context, &symbols, &displaced, Some(&only_overrides));
    let surroundings = Surroundings {
        overrides: &overrides,
        ..surroundings
    };

    let mut module = only_overrides.clone();
    let outcome = lift_symbols(source, surroundings, &mut Symbols::of(&mut module)?);
    // A default that the user means to replace may be what made the lifting fail.
    let sizes = overrides.fixed_sizes();
    if !options.freeze_sizes && !sizes.is_empty() {
        refuse_open_sizes(&only_overrides, &sizes, "the core dialect")?;
    }
    outcome?;
    if !sizes.is_empty() {
        freeze(&mut module, &sizes)?;
    }
    let (context, body, op) = CoreModule::find_mut(&mut module)?;
    body.set_attr(context, op, CoreModule::CAPABILITIES_KEY.name(), None);
    CoreModule::allow(
        context,
        body,
        op,
        surroundings.allowed() | Capabilities::UNDEFINED_EDGES,
    );
    Ok(module)
}

fn lift_overrides<'a>(
    source: SpirvModule<'a>,
    surroundings: &'a Surroundings<'a>,
    builder: &mut Builder<'_>,
) -> Result<(), Diagnostic> {
    let mut bench = Workbench::new(surroundings);
    for symbol in source.children() {
        let (Some(name), Some(ty)) = (symbol.symbol_name(), override_type(symbol)) else {
            continue;
        };
        let ty = bench.types.lift(ty).map_err(|why| symbol.error(why))?;
        let initial = bench.initial_value(symbol)?;
        let name = surroundings.overrides.name(name);
        let id = Decorations::of(symbol).number(Decoration::SpecId);
        builder.set_location(symbol.location());
        let op = Override::build(builder, name, ty, id, initial.constant);
        builder.body_mut().replace_inner(op, initial.body);
    }
    Ok(())
}

/// Adds the globals and the functions to `result`.
fn lift_symbols<'a>(
    source: SpirvModule<'a>,
    surroundings: Surroundings<'a>,
    result: &mut Symbols<'_>,
) -> Result<(), Diagnostic> {
    let entries = entry_points::all(*source, &surroundings, result)?;
    let plan = Plan::new(*source, &entries)?;
    let (globals, implicit) = declare::all(source, &surroundings, &plan, result);
    let instances = instances::all(&plan, &globals, result)?;
    let surroundings = Surroundings {
        globals: Some(&globals),
        implicit: Some(implicit),
        float_modes: entry_points::shared_float_modes(&entries)?,
        ..surroundings
    };
    let start = || Workbench::new(&surroundings);
    let mut functions = Vec::new();
    for function in map_with(&instances, start, |bench, instance| {
        bench.function(instance)
    }) {
        functions.push(function?);
    }

    let mut builder = Builder::new(
        surroundings.context,
        result.body,
        InsertPoint::End(result.block),
    );
    insert_used_globals(&mut builder, &surroundings, &globals)?;
    for function in functions {
        function.insert(&mut builder);
    }
    Ok(())
}

fn insert_used_globals<'a>(
    builder: &mut Builder<'_>,
    surroundings: &'a Surroundings<'a>,
    globals: &Globals<'a>,
) -> Result<(), Diagnostic> {
    let mut bench = Workbench::new(surroundings);
    for variable in globals.variables() {
        if !variable.is_used() {
            continue;
        }
        let mut new = variable.new;
        if new.io.is_some() {
            surroundings.allow(Capabilities::IO_VARIABLES);
        }
        let initial = match variable.initialized {
            Some(source) => bench.initial_value(*source)?,
            None => InitialValue::constant(None),
        };
        new.value = initial.constant;
        let op = new.insert(builder.set_location(variable.location));
        builder.body_mut().replace_inner(op, initial.body);
    }
    Ok(())
}
