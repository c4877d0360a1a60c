//! Which names count in the spirv dialect, where a name is an `OpName` unless the reader has made it up.

use koine_ir::{Module, Op, Text};
use std::collections::HashSet;

#[cfg(feature = "spirv")]
pub(super) use koine_spirv::given_symbol_name;

#[cfg(not(feature = "spirv"))]
pub(super) fn given_symbol_name(written: &str) -> Option<&str> {
    Some(written)
}

fn is_spirv(op: Op<'_>) -> bool {
    op.name().starts_with("spirv.")
}

/// Whether the name of the result of `op` is an `OpName`.
pub(super) fn names_result(op: Op<'_>) -> bool {
    op.name() == "spirv.Variable"
}

/// Whether the names of the blocks of `op`, and of their arguments, are `OpName`s.
pub(super) fn names_blocks(op: Op<'_>) -> bool {
    is_spirv(op)
}

/// The symbols whose spelling says no more than their `OpName`. Any other counts as it is spelled.
pub(super) fn symbols(module: &Module) -> HashSet<String> {
    let context = module.context();
    let mut found = HashSet::new();
    let mut exported = Vec::new();
    module.top().walk(&mut |op| {
        if is_spirv(op)
            && let Some(name) = op.symbol_name()
        {
            found.insert(name.as_str(context).to_owned());
        }
        if let Some(name) = exported_symbol(op) {
            exported.push(name);
        }
    });
    for name in exported {
        found.remove(name.as_str(context));
    }
    found
}

/// An entry point with no name of its own takes its function's, even an automatic one.
fn exported_symbol(op: Op<'_>) -> Option<Text> {
    let is_entry_point = is_spirv(op) && op.name().contains("EntryPoint");
    if !is_entry_point || op.attr("entry_name").is_some() {
        return None;
    }
    op.attr("fn")?.as_symbol(op.context())
}
