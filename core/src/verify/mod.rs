//! Checks that IR is well formed, so that later code can trust it.
//!
//! Each op is checked in stages, and a stage runs only if those before it passed: the op against
//! its definition and its rule for types, its place among its neighbours, its other rule, everything inside it,
//! and last its rule for its regions. Independent mistakes are all reported, in the order of the ops.

mod definition;
mod placement;
mod scope;
mod walk;

pub(crate) use definition::{check_count, has_parts, is_whole};
pub(crate) use scope::EMPTY_SCOPE;
pub use scope::Scope;

use crate::{Context, Diagnostic, Module, Op, Type};

/// Verifies a whole module. Functions are checked on several threads.
pub fn verify(module: &Module) -> Result<(), Vec<Diagnostic>> {
    let errors = walk::verify_top(module.top(), &Scope::of_top(module.surroundings.as_deref()));
    if errors.is_empty() {
        Ok(())
    } else {
        Err(errors)
    }
}

/// For an op's rule: an error unless `found`, the types of `what`, are those in `wanted`.
pub fn expect_types(
    op: Op<'_>,
    what: &str,
    found: impl Iterator<Item = Type> + Clone,
    wanted: impl Iterator<Item = Type> + Clone,
) -> Result<(), Diagnostic> {
    if found.clone().eq(wanted.clone()) {
        return Ok(());
    }
    let wanted = type_list(op.context(), wanted);
    let found = type_list(op.context(), found);
    Err(op.error(format_args!(
        "needs {what} to be `({wanted})`, not `({found})`"
    )))
}

fn type_list(context: &Context, types: impl Iterator<Item = Type>) -> String {
    let texts: Vec<String> = types.map(|ty| ty.display(context)).collect();
    texts.join(", ")
}
