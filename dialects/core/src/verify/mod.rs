//! The rules that reach beyond one op. They run once every op of a module has passed its own.

mod interface;
mod stages;
mod types;

pub(crate) use interface::interface;

use crate::References;
use crate::attributes::Capabilities;
use crate::ops::CoreModule;
use koine_ir::{Diagnostic, Op};

pub(crate) fn module(module: CoreModule<'_>) -> Result<(), Diagnostic> {
    for op in module.children() {
        op.require(op.symbol_name().is_some(), "cannot stand at module scope")?;
    }
    let references = References::of(module)?;
    types::verify(module, &references)?;
    stages::verify(module, &references)
}

/// The error for an op that `does` something for which its module lacks `capability`.
pub(crate) fn lacks(op: Op<'_>, does: &str, capability: Capabilities) -> Diagnostic {
    let name = Capabilities::DEF
        .name_of(capability.value())
        .unwrap_or_default();
    op.error(format_args!("{does}, which needs the capability `{name}`"))
        .with_help(format!("write `core.module allows {name}`"))
}
