//! Completes the list of variables that each entry point uses.

use crate::attributes::Version;
use crate::binary::{Binary, Fault, Index, Reach, must_be_listed};
use crate::grammar::StorageClass;
use crate::ops::EntryPoint;
use koine_ir::{Body, Context, OpId, Text};
use rustc_hash::{FxHashMap, FxHashSet};

/// Appends to each entry point of `module` the variables that it reaches and does not list.
/// The module has been written as `binary`.
pub(super) fn complete_interfaces(
    context: &Context,
    body: &mut Body,
    module: OpId,
    binary: &Binary,
    version: Version,
) -> Result<(), Fault> {
    let index = Index::new(binary.words())?;
    let reach = Reach::new(&index)?;
    let ids = &binary.symbol_ids;
    let names: FxHashMap<u32, Text> = ids.iter().map(|(&name, &id)| (id, name)).collect();
    let mut changes = Vec::new();
    let ops = body.op(context, module).children();
    for entry in ops.filter_map(EntryPoint::of) {
        let Some(&function) = ids.get(&entry.r#fn()) else {
            continue;
        };
        let mut interface = entry.interface();
        let listed: FxHashSet<Text> = interface.iter().copied().collect();
        for variable in reach.variables(function, &[]) {
            if must_be_listed(StorageClass(variable.word(0)), version.value())
                && let Some(name) = names.get(&variable.id)
                && !listed.contains(name)
            {
                interface.push(*name);
            }
        }
        changes.push((entry.id(), interface));
    }
    if let Some(inner) = body.inner_mut(module) {
        for (entry, interface) in changes {
            EntryPoint::INTERFACE_KEY.set_in(context, inner, entry, interface);
        }
    }
    Ok(())
}
