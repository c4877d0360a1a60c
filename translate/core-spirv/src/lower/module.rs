//! Puts a `spirv.module` in the place of the `core.module`.

use crate::lower::entry_points::Entry;
use crate::lower::function::{Workbench, unsupported};
use crate::lower::overrides::Overrides;
use crate::lower::types::Types;
use crate::lower::{capabilities, globals};
use koine_core::References;
use koine_core::attributes::{ALIASED, Stage, Unroll};
use koine_core::ops::{CoreModule, Func, Global, Loop, Override};
use koine_ir::threads::map_with;
use koine_ir::{Body, Builder, Diagnostic, InsertPoint, Module, NewOp, Op, Text};
use koine_spirv::attributes::{Requirements, Version};
use koine_spirv::grammar::{AddressingModel, Capability, MemoryModel};
use koine_spirv::ops::SpirvModule;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) fn lower(module: &mut Module) -> Result<(), Diagnostic> {
    let source = CoreModule::find(module)?;
    let location = source.location();
    let is_top = *source == module.top();
    let inner = lower_symbols(source)?;
    let capabilities = capabilities::needed(source);
    let addressing = if capabilities.contains(&Capability::PhysicalStorageBufferAddresses) {
        AddressingModel::PhysicalStorageBuffer64
    } else {
        AddressingModel::Logical
    };
    let requirements = Requirements {
        version: Version::V1_0,
        extensions: capabilities::extensions(source.context(), &capabilities),
        capabilities,
    };

    let (context, body, old) = CoreModule::find_mut(module)?;
    let mut new = NewOp::new(context, SpirvModule::DEF, location);
    SpirvModule::ADDRESSING_MODEL_KEY.set_on(&mut new, addressing);
    SpirvModule::MEMORY_MODEL_KEY.set_on(&mut new, MemoryModel::GLSL450);
    SpirvModule::VCE_TRIPLE_KEY.set_on(&mut new, Some(requirements.to_attr(context)));
    let new = new.inner(inner).create(body);
    if is_top {
        module.set_top(new);
    } else {
        body.insert(new, InsertPoint::Before(old));
        body.erase(old);
    }
    // They name types and constants of the core dialect.
    module.aliases_mut().clear();
    Ok(())
}

/// The body of the new module.
fn lower_symbols(source: CoreModule<'_>) -> Result<Body, Diagnostic> {
    for op in source.children() {
        if !op.is(Func::DEF) && !op.is(Global::DEF) && !op.is(Override::DEF) {
            return Err(unsupported(op));
        }
    }
    let context = source.context();
    let symbols = References::of(source)?;
    let entries = entries(source, &symbols);
    let mut body = Body::new();
    let region = body.add_root();
    let block = body.add_block(region);
    let mut builder = Builder::new(context, &mut body, InsertPoint::End(block));
    let overrides = Overrides::lower(&mut builder, &symbols)?;

    let stages = stages(&entries);
    let sharing = sharing_a_binding(&entries);
    let mut types = Types::new(context, &overrides);
    for global in source.globals() {
        let stage = stages.get(&global.sym_name()).copied();
        let is_aliased = ALIASED.get(*global) || sharing.contains(&global.sym_name());
        globals::lower(&mut builder, &mut types, global, stage, is_aliased)?;
    }

    let functions: Vec<_> = source.functions().collect();
    let start = || Workbench::new(context, &symbols, &overrides);
    let outcomes = map_with(&functions, start, |bench, &function| bench.lower(function));
    let mut float_modes = FxHashMap::default();
    for (function, outcome) in functions.into_iter().zip(outcomes) {
        let mut lowered = outcome?;
        builder.insert(&mut lowered.op);
        float_modes.insert(function.sym_name(), lowered.float_modes);
    }

    for entry in &entries {
        entry.lower(&mut builder, &overrides, &float_modes)?;
    }
    Ok(body)
}

fn entries<'a>(source: CoreModule<'a>, symbols: &References<'a>) -> Vec<Entry<'a>> {
    let lists_every_global = !source.find_ops(needs_version_1_4).is_empty();
    let mut entries = Vec::new();
    for function in source.functions() {
        if let Some(stage) = function.stage() {
            let reached = symbols.reachable_from(function.sym_name());
            entries.push(Entry {
                function,
                stage,
                reached,
                lists_every_global,
            });
        }
    }
    entries
}

/// The stage that each input and output is decorated for. A compute shader needs no such decoration, and minds none.
/// What the other two stages still share is decorated alike for both.
fn stages(entries: &[Entry<'_>]) -> FxHashMap<Text, Stage> {
    let mut stages = FxHashMap::default();
    for entry in entries {
        for global in entry.globals() {
            if entry.stage != Stage::Compute && global.io().is_some() {
                stages.insert(global.sym_name(), entry.stage);
            }
        }
    }
    stages
}

/// The storage buffers and textures that share a binding in some entry point. A driver must be told that they overlap.
fn sharing_a_binding(entries: &[Entry<'_>]) -> FxHashSet<Text> {
    let mut aliased = FxHashSet::default();
    for entry in entries {
        let mut by_binding = FxHashMap::default();
        for global in entry.globals() {
            let name = global.sym_name();
            if global.storage_access().is_some()
                && let Some(binding) = global.binding()
                && let Some(other) = by_binding.insert((binding.group, binding.number), name)
            {
                aliased.insert(other);
                aliased.insert(name);
            }
        }
    }
    aliased
}

/// A partial count is the one thing here that does.
fn needs_version_1_4(op: Op<'_>) -> bool {
    op.is(Loop::DEF) && matches!(Unroll::of(op), Some(Unroll::By(_)))
}
