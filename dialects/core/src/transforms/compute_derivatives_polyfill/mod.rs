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
use crate::transforms::support::allow;
use crate::types::{AddressSpace, Pointer};
use crate::{NewGlobal, References};
use koine_ir::transform::{Pass, PassOptions};
use koine_ir::{Diagnostic, Module, OpId, Type};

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
    let found = check_input(module, Capabilities::NONE)?;
    if !found
        .functions()
        .any(|function| takes_derivatives(&function))
    {
        return Ok(());
    }
    // Every builtin is then read in one way, through a variable.
    SHADER_IO.run(module, options)?;
    Ok(rewrite(module)?)
}

fn rewrite(module: &mut Module) -> Result<(), Diagnostic> {
    let found = CoreModule::find(module)?;
    let references = References::of(found)?;
    let reads = squares::reads(found, &references)?;
    let mut entries = Vec::new();
    let mut names = Vec::new();
    for entry in found.functions().filter(takes_derivatives) {
        entries.push(entry.id());
        names.push(entry.sym_name());
    }
    let mut functions = Vec::new();
    for symbol in references.reachable_from_all(&names) {
        if symbol.is(Func::DEF) {
            functions.push(symbol.id());
        }
    }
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
        symbols.set(entry, DerivativeGroup::KEY, None);
    }
    Ok(())
}

/// The input `subgroup_invocation_id`, which is added before the symbol `first_user` if there is none.
fn lane_variable(module: &mut Module, first_user: OpId) -> Result<NewGlobal, Diagnostic> {
    let io = Io::builtin(BuiltinValue::SubgroupInvocationId);
    for global in CoreModule::find(module)?.globals() {
        if global.io() == Some(io) {
            return Ok(NewGlobal::like(global));
        }
    }
    allow(module, Capabilities::IO_VARIABLES)?;
    let mut symbols = Symbols::of(module)?;
    let pointer = Pointer::new(AddressSpace::In, Type::UI32);
    let mut global = NewGlobal::new(symbols.fresh_name("lane"), pointer);
    global.io = Some(io);
    global.insert(&mut symbols.before(first_user));
    Ok(global)
}
