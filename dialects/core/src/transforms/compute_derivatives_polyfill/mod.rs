//! Some targets have derivatives only in fragment shaders, but quad functions in compute shaders too.
//!
//! There a quad is four invocations in a row. Derivatives become differences within it, and an entry point that
//! wants squares numbers its invocations anew, so that each such row is a square.

mod differences;
mod squares;

use super::SHADER_IO;
use super::support::{Symbols, check_input};
use crate::attributes::{BuiltinValue, Capabilities, DerivativeGroup, Io};
use crate::ops::{CoreModule, Func};
use crate::types::{AddressSpace, Pointer};
use crate::{NewGlobal, References};
use koine_ir::transform::{Pass, PassOptions};
use koine_ir::{Diagnostic, Module, OpId, Type};
use rustc_hash::FxHashSet;

/// `--compute-derivatives-polyfill`
pub static COMPUTE_DERIVATIVES_POLYFILL: Pass = Pass::new(
    "compute-derivatives-polyfill",
    "Works out the derivatives in compute shaders with quad functions.",
    run,
);

fn takes_derivatives(function: &Func<'_>) -> bool {
    DerivativeGroup::of(*function).is_some()
}

fn run(module: &mut Module, options: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    if !check_input(module, Capabilities::NONE)?
        .functions()
        .any(|function| takes_derivatives(&function))
    {
        return Ok(());
    }
    // Every builtin is then read in one way, through a variable.
    SHADER_IO.run(module, options)?;
    rewrite(module).map_err(Vec::from)
}

fn rewrite(module: &mut Module) -> Result<(), Diagnostic> {
    let found = CoreModule::find(module)?;
    let references = References::of(found)?;
    let reads = squares::reads(found, &references)?;
    let mut entries = Vec::new();
    let mut reached = FxHashSet::default();
    for entry in found.functions().filter(takes_derivatives) {
        entries.push(entry.id());
        reached.extend(
            references
                .reachable_from(entry.sym_name())
                .iter()
                .map(|symbol| symbol.id()),
        );
    }
    let functions: Vec<_> = found
        .functions()
        .map(|function| function.id())
        .filter(|id| reached.contains(id))
        .collect();
    let lane = lane_variable(module, functions[0])?;

    let mut symbols = Symbols::of(module)?;
    for read in reads {
        read.renumber(&mut symbols);
    }
    for function in functions {
        let mut function = symbols.edit(function);
        for op in function.ops() {
            differences::rewrite(&mut function, op, lane)?;
        }
    }
    for entry in entries {
        symbols.set_attr(entry, DerivativeGroup::KEY, None);
    }
    Ok(())
}

/// The input `subgroup_invocation_id`, which is added before the symbol `first_user` if there is none.
fn lane_variable(module: &mut Module, first_user: OpId) -> Result<NewGlobal, Diagnostic> {
    let io = Io::builtin(BuiltinValue::SubgroupInvocationId);
    if let Some(global) = CoreModule::find(module)?
        .globals()
        .find(|global| global.io() == Some(io))
    {
        return Ok(NewGlobal::new(global.sym_name(), global.pointer()));
    }
    let (context, body, op) = CoreModule::find_mut(module)?;
    CoreModule::allow(context, body, op, Capabilities::IO_VARIABLES);
    let mut symbols = Symbols::of(module)?;
    let mut global = NewGlobal::new(
        symbols.fresh_name("lane"),
        Pointer::new(AddressSpace::In, Type::UI32),
    );
    global.io = Some(io);
    global.insert(&mut symbols.before(first_user));
    Ok(global)
}
