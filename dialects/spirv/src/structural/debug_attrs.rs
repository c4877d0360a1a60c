//! Which attributes a short syntax may show.

use crate::attributes::{LINE, NAME};
use koine_ir::Op;

/// For an op whose syntax in MLIR has no place for attributes. Ours has one, but where MLIR
/// could read the module, only names and lines go there: with anything else the op prints in the generic form.
pub(crate) fn has_only_debug_attrs(op: Op<'_>) -> bool {
    has_only(op, &[])
}

pub(super) fn has_only(op: Op<'_>, others: &[&str]) -> bool {
    let mut names = op
        .other_attrs()
        .map(|entry| entry.name.as_str(op.context()));
    names.all(|name| name == NAME || name == LINE || others.contains(&name))
}
