//! Gives spec constants their values for good, and folds what depends on them.
//!
//! Each becomes a `spirv.Constant` with the same symbol, so the types and modes that name it need no change.

mod fold;
mod workgroup_size;

pub use workgroup_size::{Extent, set_workgroup_size, workgroup_sizes};

use crate::ops::SpirvModule;
use crate::passes::for_each_module;
use crate::types::Array;
use koine_ir::{Attr, Context, Diagnostic, Module, Node, Op, Text};
use rustc_hash::{FxHashMap, FxHashSet};

/// Fixes each `spirv.SpecConstant` that `values` names at that value, which must be of its type.
pub fn set_constants(
    module: &mut Module,
    values: &FxHashMap<Text, Attr>,
) -> Result<(), Diagnostic> {
    let (context, body, top) = module.parts_mut();
    for_each_module(context, body, top, &mut |body, op| {
        let Some(found) = SpirvModule::of(body.op(context, op)) else {
            return Ok(());
        };
        let rounding = fold::Rounding::of(found);
        let folded = fold::known_symbols(found, values, rounding);
        check_lengths(found, &folded)?;
        if let Some(inner) = body.inner_mut(op) {
            fold::replace(context, inner, &folded, rounding);
        }
        Ok(())
    })
}

/// Refuses values that leave an array without elements.
fn check_lengths(module: SpirvModule<'_>, known: &fold::Known) -> Result<(), Diagnostic> {
    let context = module.context();
    let mut seen = FxHashSet::default();
    let mut error = None;
    module.walk(&mut |op| {
        let mut pending = vec![Node::from(op.attributes())];
        pending.extend(op.results().types().map(Node::from));
        while let Some(node) = pending.pop() {
            if seen.insert(node) {
                node.for_each_child(context, |child| pending.push(child));
                if error.is_none() {
                    error = empty_array(context, node, known, op);
                }
            }
        }
    });
    match error {
        Some(error) => Err(error),
        None => Ok(()),
    }
}

fn empty_array(
    context: &Context,
    node: Node,
    known: &fold::Known,
    user: Op<'_>,
) -> Option<Diagnostic> {
    let Node::Type(ty) = node else { return None };
    let name = Array::of(context, ty)?.length.as_symbol(context)?;
    let length = known.get(&name)?.value.as_int(context)?;
    if length > 0 {
        return None;
    }
    let name = name.as_str(context);
    Some(user.error(format_args!(
        "has an array whose length, `@{name}`, is {length} with these values"
    )))
}
