//! Puts a `core.module` in the place of the `spirv.module`.

use crate::lift::Lifted;
use crate::lift::buffer_types::BufferTypes;
use crate::lift::entry_points::{self, Entry};
use crate::lift::float_modes::FloatModes;
use crate::lift::function::Workbench;
use crate::lift::globals::{Declarer, Global, Globals, VariableId};
use crate::lift::handles::Usage;
use crate::lift::overrides::{self, Overrides};
use crate::lift::plan::Plan;
use crate::lift::refusal::{lacks, lacks_named};
use crate::lift::types::Types;
use koine_core::attributes::{BuiltinValue, Capabilities, Io};
use koine_core::ops::CoreModule;
use koine_core::overrides::{freeze, refuse_open_sizes};
use koine_core::transforms::support::Symbols;
use koine_core::types::{AddressSpace, Pointer};
use koine_ir::analysis::SymbolTable;
use koine_ir::threads::map_with;
use koine_ir::verify::verify;
use koine_ir::{Body, Builder, Context, Diagnostic, InsertPoint, Module, NewOp, Type};
use koine_spirv::grammar::{AddressingModel, MemoryModel};
use koine_spirv::ops::{EntryPoint, GlobalVariable, GraphEntryPoint, SpirvModule};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

type Errors = Vec<Diagnostic>;

/// What a function may refer to.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub(super) context: &'a Context,
    pub(super) symbols: &'a SymbolTable<'a>,
    pub(super) buffer_types: &'a BufferTypes,
    pub(super) overrides: &'a Overrides<'a>,
    /// There are none while overrides and globals are being declared.
    pub(super) globals: Option<(&'a Globals<'a>, Implicit)>,
    pub(super) float_modes: FloatModes,
    capabilities: &'a AtomicU32,
}

/// The variables that the source does without, and what else the whole module tells.
#[derive(Clone, Copy)]
pub(super) struct Implicit {
    /// Whether a function that was called has ended the invocation.
    pub(super) is_killed: VariableId,
    /// Whether the invocation has been demoted. There is none unless the module asks that.
    pub(super) is_demoted: Option<VariableId>,
    pub(super) helper_invocation: VariableId,
    pub(super) subgroup_invocation: VariableId,
    pub(super) subgroup_size: VariableId,
    pub(super) has_workgroup_memory: bool,
    /// Whether any function has `OpDemoteToHelperInvocation`.
    pub(super) demotes: bool,
}

impl Surroundings<'_> {
    pub(super) fn allow(&self, capability: Capabilities) {
        self.capabilities.fetch_or(capability.value(), Relaxed);
    }
}

pub(super) fn lift(module: &mut Module, freezes_sizes: bool) -> Result<(), Errors> {
    let source = find(module).map_err(|error| vec![error])?;
    let old = source.id();
    let location = source.location();
    let is_top = *source == module.top();
    let mut lifted = lift_module(source, freezes_sizes)?;
    let (_, body, op) = CoreModule::find_mut(&mut lifted).map_err(|error| vec![error])?;
    let inner = body
        .replace_inner(op, Body::with_roots(1))
        .expect("a module is isolated");

    let (context, outer, top) = module.parts_mut();
    let attributes = body.op(context, op).attrs().to_vec();
    let outer = if is_top || outer.inner(top).is_none() {
        outer
    } else {
        outer.inner_mut(top).expect("it is isolated")
    };
    let new = NewOp::new(context, CoreModule::DEF, location)
        .attrs(attributes)
        .inner(inner)
        .create(outer);
    if !is_top {
        outer.insert(new, InsertPoint::Before(old));
    }
    outer.erase(old);
    if is_top {
        module.set_top(new);
    }
    // They name types and constants of the spirv dialect.
    module.aliases_mut().clear();
    // SPIR-V that breaks a rule which its dialect does not check mostly breaks one of core's.
    verify(module)
}

/// The one `spirv.module`: the top op, or an op directly inside that.
fn find(module: &Module) -> Lifted<SpirvModule<'_>> {
    let top = module.top();
    let mut found = SpirvModule::of(top)
        .into_iter()
        .chain(top.children().filter_map(SpirvModule::of));
    match (found.next(), found.next()) {
        (Some(only), None) => Ok(only),
        (Some(_), Some(second)) => {
            Err(second.error("is the second in this input, which must have one"))
        }
        (None, _) => Err(Diagnostic::error(
            top.location(),
            "the input has no `spirv.module`",
        )),
    }
}

/// Refuses the kinds of module of which nothing can be lifted.
fn check_kind(source: SpirvModule<'_>) -> Lifted {
    for entry in source.children().filter_map(EntryPoint::of) {
        entry_points::stage(entry).map(drop)?;
    }
    if let Some(graph) = source.children().find_map(GraphEntryPoint::of) {
        return Err(graph.error(lacks("data graphs")));
    }
    if let Some(foreign) = source
        .children()
        .find(|op| op.op_name().dialect(op.context()) != "spirv")
    {
        return Err(foreign.error("is not SPIR-V, and cannot be lifted"));
    }
    match source.addressing_model() {
        AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64 => Ok(()),
        other => Err(source.error(lacks_named("addressing model", other))),
    }
}

fn lift_module(source: SpirvModule<'_>, freezes_sizes: bool) -> Result<Module, Errors> {
    let one = |error| vec![error];
    check_kind(source).map_err(one)?;
    let context = source.context();
    let symbols = SymbolTable::of(*source);
    let surroundings = Surroundings {
        context,
        symbols: &symbols,
        buffer_types: &BufferTypes::of(source),
        overrides: &Overrides::new(context, &symbols, None),
        globals: None,
        float_modes: FloatModes::default(),
        capabilities: &AtomicU32::new(0),
    };

    // Types need the defaults of overrides, so those are lifted first, into a module that can be interpreted.
    let mut outcome = Ok(());
    let first = CoreModule::new_module(context, source.location(), Capabilities::INT8, |builder| {
        let mut bench = Workbench::new(&surroundings);
        outcome = source
            .children()
            .try_for_each(|symbol| overrides::declare(builder, &mut bench, symbol));
    });
    outcome.map_err(one)?;
    verify(&first)?;
    let overrides = Overrides::new(context, &symbols, Some(&first));

    let mut module = first.clone();
    let lifted = lift_symbols(
        source,
        Surroundings {
            overrides: &overrides,
            ..surroundings
        },
        &mut Symbols::of(&mut module)?,
    );
    // A default that the user means to replace may be what made the lifting fail.
    let sizes = overrides.fixed_sizes();
    if !freezes_sizes && !sizes.is_empty() {
        refuse_open_sizes(&first, &sizes, "the core dialect")?;
    }
    lifted.map_err(one)?;
    if !sizes.is_empty() {
        freeze(&mut module, &sizes)?;
    }
    let (context, body, op) = CoreModule::find_mut(&mut module).map_err(one)?;
    let needed = Capabilities::from_value(surroundings.capabilities.load(Relaxed))
        .unwrap_or(Capabilities::NONE);
    body.set_attr(context, op, "capabilities", None);
    CoreModule::allow(context, body, op, needed | Capabilities::UNDEFINED_EDGES);
    Ok(module)
}

fn lift_symbols<'a>(
    source: SpirvModule<'a>,
    surroundings: Surroundings<'a>,
    result: &mut Symbols<'_>,
) -> Lifted {
    let entries = entry_points::all(
        *source,
        surroundings.symbols,
        surroundings.overrides,
        result,
    )?;
    let plan = Plan::new(*source, &entries)?;
    let (globals, implicit) = declare_globals(source, &surroundings, &plan, result);
    let instances = plan.instances(result, |name| match globals.lifted.get(&name) {
        Some(&Ok(Global::Whole(_, usage))) => usage,
        _ => Usage::default(),
    })?;
    let surroundings = Surroundings {
        globals: Some((&globals, implicit)),
        float_modes: float_modes(&entries)?,
        ..surroundings
    };
    let functions = map_with(
        &instances,
        || Workbench::new(&surroundings),
        |bench, instance| bench.function(instance),
    );
    let functions = functions.into_iter().collect::<Lifted<Vec<_>>>()?;

    let mut builder = Builder::new(
        surroundings.context,
        result.body,
        InsertPoint::End(result.block),
    );
    let mut bench = Workbench::new(&surroundings);
    for variable in globals
        .variables
        .iter()
        .filter(|variable| variable.is_used.load(Relaxed))
    {
        let mut new = variable.new;
        if new.io.is_some() {
            surroundings.allow(Capabilities::IO_VARIABLES);
        }
        let initializer;
        (new.value, initializer) = variable
            .initialized
            .map_or(Ok((None, Body::with_roots(1))), |op| bench.default_of(*op))?;
        let op = new.insert(builder.set_location(variable.location));
        builder.body_mut().replace_inner(op, initializer);
    }
    for function in functions {
        function.insert(&mut builder);
    }
    Ok(())
}

/// Entry points may share functions, so they must agree.
fn float_modes(entries: &[Entry<'_>]) -> Lifted<FloatModes> {
    let modes = entries
        .first()
        .map(|first| first.float_modes)
        .unwrap_or_default();
    let other = entries.iter().find(|entry| entry.float_modes != modes);
    other.map_or(Ok(modes), |other| {
        Err(other
            .op
            .error(lacks("float modes that differ between entry points")))
    })
}

fn declare_globals<'a>(
    source: SpirvModule<'a>,
    surroundings: &Surroundings<'a>,
    plan: &Plan<'_>,
    names: &mut Symbols<'_>,
) -> (Globals<'a>, Implicit) {
    let context = source.context();
    let location = source.location();
    let is_all_coherent = source.memory_model() == MemoryModel::Vulkan;
    let mut declarer = Declarer {
        context,
        types: Types::new(surroundings),
        names,
        globals: Globals::default(),
        is_all_coherent,
    };
    for global in source.children().filter_map(GlobalVariable::of) {
        if let Some(&used) = plan.globals.get(&global.sym_name()) {
            declarer.declare(global, used);
        }
    }
    let has_workgroup_memory = declarer
        .globals
        .variables
        .iter()
        .any(|found| found.new.pointer.space == AddressSpace::Workgroup);
    let is_helper = |global: &_| {
        matches!(
            global,
            Ok(Global::Interface(crate::lift::interface::Node::Helper))
        )
    };
    let asks_for_helper = plan.asks_for_helper || declarer.globals.lifted.values().any(is_helper);
    let mut flag = |name| {
        declarer
            .add(
                name,
                Pointer::new(AddressSpace::Private, Type::I1),
                location,
            )
            .0
    };
    let is_killed = flag("is_killed");
    let is_demoted = asks_for_helper.then(|| flag("is_demoted"));
    let mut input = |value, ty| {
        declarer.builtin(
            None,
            Pointer::new(AddressSpace::In, ty),
            Io::builtin(value),
            location,
        )
    };
    let implicit = Implicit {
        is_killed,
        is_demoted,
        helper_invocation: input(BuiltinValue::HelperInvocation, Type::I1),
        subgroup_invocation: input(BuiltinValue::SubgroupInvocationId, Type::UI32),
        subgroup_size: input(BuiltinValue::SubgroupSize, Type::UI32),
        has_workgroup_memory,
        demotes: plan.demotes,
    };
    (declarer.globals, implicit)
}
