//! Keeps a lowering away from a dialect that has taken the place of a standard one.

use koine_ir::definition::Dialect;
use koine_ir::{Diagnostic, Module};

/// Refuses the first op that has the prefix of one of `dialects` and is not that dialect's.
/// A lowering finds ops by their names, and such an op may have any parts and meaning.
pub fn refuse_replaced(module: &Module, dialects: &[&Dialect]) -> Result<(), Diagnostic> {
    let context = module.context();
    let mut replaced = Vec::new();
    for dialect in dialects {
        if !context.registry().has(dialect) {
            replaced.push(dialect.name());
        }
    }
    if replaced.is_empty() {
        return Ok(());
    }
    let mut outcome = Ok(());
    module.top().walk(&mut |op| {
        let prefix = op.op_name().dialect(context);
        if outcome.is_ok() && replaced.contains(&prefix) {
            outcome = Err(op.error(format_args!(
                "is not of the standard `{prefix}` dialect, so it needs a lowering of its own"
            )));
        }
    });
    outcome
}
