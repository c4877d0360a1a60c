//! Says whether a module is Metal in all but spelling. Each op has already passed its own verifier.

mod entry_points;
mod functions;
mod layout;
mod types;

use crate::attributes::{LAST_CONSTANT_INDEX, Modes};
use crate::names;
use crate::ops::Table;
use koine_core::ops::{CoreModule, Func, Override};
use koine_ir::{Diagnostic, Module, NameStyle, Namer, Op, Text, Type};
use rustc_hash::FxHashSet;

const SCOPE_RULES: NameStyle = NameStyle {
    is_allowed: names::is_free,
    ..names::STYLE
};

/// Checks Metal's rules that reach beyond one op. `module` must have passed the generic verifier.
pub fn verify(module: &Module) -> Result<(), Diagnostic> {
    declared_types(CoreModule::find(module)?)?;
    Ok(())
}

/// Verifies `module`, and gives the types that it must declare, in order.
pub(crate) fn declared_types(module: CoreModule<'_>) -> Result<Vec<Type>, Diagnostic> {
    let mut globals = Namer::new(SCOPE_RULES);
    for symbol in module.children() {
        let is_constant = Override::of(symbol).is_some_and(|constant| constant.start().is_none());
        if !is_constant && !symbol.is(Func::DEF) && !symbol.is(Table::DEF) {
            return Err(unconverted(symbol));
        }
        declare(&mut globals, symbol, symbol.symbol_name())?;
    }
    verify_constant_indices(module)?;
    let declared = types::verify(module, &mut globals)?;
    let modes = Modes::of(*module);
    let outcomes = module.survey(|symbol| {
        let Some(function) = Func::of(symbol) else {
            return Ok(());
        };
        entry_points::verify(function)?;
        functions::verify(function, modes, &globals)
    });
    for outcome in outcomes {
        outcome?;
    }
    Ok(declared)
}

fn verify_constant_indices(module: CoreModule<'_>) -> Result<(), Diagnostic> {
    let mut taken = FxHashSet::default();
    for constant in module.overrides() {
        let Some(index) = constant.constant_id() else {
            continue;
        };
        constant.require(
            index <= LAST_CONSTANT_INDEX,
            format_args!("has the index {index}, and Metal's last is {LAST_CONSTANT_INDEX}"),
        )?;
        constant.require(
            taken.insert(index),
            format_args!("has the index {index}, as another function constant does"),
        )?;
    }
    Ok(())
}

fn unconverted(op: Op<'_>) -> Diagnostic {
    op.error("has no spelling in Metal as it stands")
        .with_help("`--convert-core-to-msl` converts the core dialect")
}

/// Takes `name` in `scope` for what `op` declares.
fn declare(scope: &mut Namer<'_>, op: Op<'_>, name: Option<Text>) -> Result<(), Diagnostic> {
    match name {
        Some(name) if scope.claim(op.context(), name) => Ok(()),
        _ => Err(bad_name(op, name)),
    }
}

fn bad_name(op: Op<'_>, name: Option<Text>) -> Diagnostic {
    let error = match name {
        Some(name) => op.error(format_args!(
            "declares {:?}, which is taken or no name in Metal",
            name.as_str(op.context())
        )),
        None => op.error("declares a value that has no name"),
    };
    error.with_help("`--rename-conflicts` gives everything a name of its own")
}
