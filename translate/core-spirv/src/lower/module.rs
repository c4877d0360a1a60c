//! Puts a `spirv.module` in the place of the `core.module`.

use crate::lower::entry_points::Entry;
use crate::lower::function::{self, Surroundings, Workbench};
use crate::lower::overrides::Overrides;
use crate::lower::types::Types;
use crate::lower::{Lowered, capabilities, globals};
use koine_core::References;
use koine_core::attributes::Unroll;
use koine_core::ops::{CoreModule, Func, Global, Loop, Override};
use koine_ir::threads::map_with;
use koine_ir::{Body, Builder, Diagnostic, InsertPoint, Module, NewOp, Op};
use koine_spirv::attributes::{Requirements, Version};
use koine_spirv::grammar::{AddressingModel, Capability, MemoryModel};
use koine_spirv::ops::SpirvModule;
use rustc_hash::FxHashMap;

pub(crate) fn lower(module: &mut Module) -> Result<(), Vec<Diagnostic>> {
    let source = CoreModule::find(module).map_err(|error| vec![error])?;
    let location = source.location();
    let is_top = *source == module.top();
    let inner = lower_symbols(source).map_err(|error| vec![error])?;
    let capabilities = capabilities::needed(source);
    let extensions = capabilities::extensions(source.context(), &capabilities);
    let has_addresses = capabilities.contains(&Capability::PhysicalStorageBufferAddresses);
    let addressing = if has_addresses {
        AddressingModel::PhysicalStorageBuffer64
    } else {
        AddressingModel::Logical
    };
    let requirements = Requirements {
        version: Version::V1_0,
        capabilities,
        extensions,
    };
    let (context, body, old) = CoreModule::find_mut(module).map_err(|error| vec![error])?;
    let mut new = NewOp::new(context, SpirvModule::DEF, location);
    new.attr("vce_triple", requirements.to_attr(context));
    new.attr("addressing_model", addressing.to_attr(context));
    let new = new
        .attr("memory_model", MemoryModel::GLSL450.to_attr(context))
        .inner(inner)
        .create(body);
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

fn lower_symbols(source: CoreModule<'_>) -> Lowered<Body> {
    if let Some(other) = source
        .children()
        .find(|op| !(op.is(Func::DEF) || op.is(Global::DEF) || op.is(Override::DEF)))
    {
        return Err(function::unsupported(other));
    }
    let context = source.context();
    let symbols = References::of(source)?;
    let mut body = Body::new();
    let region = body.add_root();
    let block = body.add_block(region);
    let mut builder = Builder::new(context, &mut body, InsertPoint::End(block));
    let overrides = Overrides::lower(&mut builder, &symbols)?;

    // A partial count is the one thing here that needs SPIR-V 1.4.
    let has_partial_count =
        |op: Op<'_>| op.is(Loop::DEF) && matches!(Unroll::of(op), Some(Unroll::By(_)));
    let lists_every_global = !source.find_ops(has_partial_count).is_empty();
    let mut entries = Vec::new();
    for function in source.functions() {
        if let Some(stage) = function.stage() {
            entries.push(Entry {
                function,
                stage,
                reached: symbols.reachable_from(function.sym_name()),
                lists_every_global,
            });
        }
    }
    let stages: FxHashMap<_, _> = entries
        .iter()
        .flat_map(|entry| {
            entry
                .globals()
                .map(|global| (global.sym_name(), entry.stage))
        })
        .collect();
    let mut types = Types::new(context, &overrides);
    for global in source.globals() {
        globals::lower(
            &mut builder,
            &mut types,
            global,
            stages.get(&global.sym_name()).copied(),
        )?;
    }

    let surroundings = Surroundings {
        symbols: &symbols,
        overrides: &overrides,
    };
    let functions: Vec<_> = source.functions().collect();
    let start = || Workbench::new(context, surroundings);
    let lowered = map_with(&functions, start, |workbench, &function| {
        workbench.lower(function)
    });
    let mut float_modes = FxHashMap::default();
    for (function, lowered) in functions.into_iter().zip(lowered) {
        let (mut op, modes) = lowered?;
        builder.insert(&mut op);
        float_modes.insert(function.sym_name(), modes);
    }
    for entry in entries.iter() {
        entry.lower(&mut builder, &overrides, &float_modes)?;
    }
    Ok(body)
}
