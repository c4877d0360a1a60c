//! What the passes share, with each other and with those of the back ends.

mod expansion;
mod retype;

mod symbols;

pub(super) use expansion::check_expansion;
pub use retype::{change_textures, retype, retype_values};

pub use symbols::{Symbols, set_signature};

use crate::attributes::Capabilities;
use crate::ops::CoreModule;
use koine_ir::transform::{PassOptions, Rewriter, for_each_body};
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

fn check_capabilities(
    module: &Module,
    refused: Capabilities,
) -> Result<CoreModule<'_>, Vec<Diagnostic>> {
    let found = CoreModule::find(module)?;
    let mut each = (0..u32::BITS).map(|bit| 1 << bit & refused.value() & found.allowed().value());
    match each
        .find(|&bit| bit != 0)
        .and_then(|bit| Capabilities::DEF.name_of(bit))
    {
        Some(name) => Err(vec![found.error(format_args!(
            "allows `{name}`, which this pass cannot work with"
        ))]),
        None => Ok(found),
    }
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

/// Whether the switch `name` is on. With no options at all, every switch is.
pub(super) fn is_on(options: &PassOptions, name: &str) -> bool {
    options.flag(name) || *options == PassOptions::default()
}
