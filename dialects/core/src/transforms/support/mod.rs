//! What the passes share, with each other and with those of the back ends.

mod expansion;
mod locations;
mod readers;
mod retype;
mod symbols;

pub(super) use expansion::check_expansion;
pub use locations::check_locations;
pub use readers::{read_value, readers};
pub use retype::{change_textures, retype, retype_values, with_changed_texture};
pub use symbols::{Symbols, add_parameter, parameter_values};

use crate::attributes::Capabilities;
use crate::ops::CoreModule;
use koine_ir::transform::{Rewriter, for_each_body};
use koine_ir::{Diagnostic, Module, OpId};

/// Checks that a pass can work on `module`, which may not allow any capability of `refused`.
///
/// A pass's input must verify. Debug builds make sure, so that a fault is caught before it spreads.
pub fn check_input(
    module: &Module,
    refused: Capabilities,
) -> Result<CoreModule<'_>, Vec<Diagnostic>> {
    if cfg!(debug_assertions) {
        koine_ir::verify::verify(module)?;
    }
    check_capabilities(module, refused)
}

/// The `core.module`, for a pass that takes every function of the input for one of that module's.
pub fn sole_module(module: &Module) -> Result<CoreModule<'_>, Diagnostic> {
    let found = CoreModule::find(module)?;
    if *found != module.top() {
        for op in module.top().children() {
            op.require(
                op == *found,
                "is outside the `core.module`, which must be alone in its file",
            )?;
        }
    }
    Ok(found)
}

fn check_capabilities(
    module: &Module,
    refused: Capabilities,
) -> Result<CoreModule<'_>, Vec<Diagnostic>> {
    let found = CoreModule::find(module)?;
    let clashing = found.allowed().value() & refused.value();
    if clashing == 0 {
        return Ok(found);
    }
    let first = 1 << clashing.trailing_zeros();
    let name = Capabilities::DEF.name_of(first).unwrap_or_default();
    let error = found.error(format_args!(
        "allows `{name}`, which this pass cannot work with"
    ));
    Err(error.into())
}

/// Adds capabilities to the `core.module`.
pub fn allow(module: &mut Module, more: Capabilities) -> Result<(), Diagnostic> {
    let (context, body, op) = CoreModule::find_mut(module)?;
    CoreModule::allow(context, body, op, more);
    Ok(())
}

/// Calls `rewrite` on each op that the module has now, with new ops going before that op.
pub fn rewrite_ops(
    module: &mut Module,
    rewrite: impl Fn(&mut Rewriter<'_>, OpId) + Sync,
) -> Result<(), Vec<Diagnostic>> {
    check_input(module, Capabilities::NONE)?;
    for_each_body(module, |rewriter| {
        for op in rewriter.ops() {
            rewriter.before(op);
            rewrite(rewriter, op);
        }
        Ok(())
    })
}

/// Whether the ops of `module` must keep their meaning where targets do not define it.
pub fn has_defined_edges(module: &Module) -> bool {
    !CoreModule::find(module)
        .is_ok_and(|found| found.allowed().contains(Capabilities::UNDEFINED_EDGES))
}
