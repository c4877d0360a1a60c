//! The names that the text gives to blocks and phis, which a `spirv.mlir.decorate` overrides.

use crate::attributes::NAME;
use crate::ops::{self};
use crate::write::notes::has_empty_name;
use koine_ir::{Block, Op, Region, Text, Value};
fn gives_name(op: Op<'_>) -> bool {
    op.is(ops::Decorate::DEF)
        && op.attr(NAME).is_some()
        && !has_empty_name(op.context(), op.attributes())
}

pub(crate) fn is_block_renamed(block: Block<'_>) -> bool {
    let mut next = block.first_op();
    // A merge block goes on after the op of its construct.
    if next.is_some_and(|first| first.is(ops::Merge::DEF)) {
        next = block.region().and_then(Region::op).and_then(Op::next);
    }
    while let Some(op) = next
        && op.regions().len() == 0
    {
        if gives_name(op) && op.operands().is_empty() && ops::Decorate::TARGET_KEY.get(op).is_none()
        {
            return true;
        }
        next = op.next();
    }
    false
}

/// The name of the phi that `argument` of `block` is.
pub(crate) fn phi_name(block: Block<'_>, argument: Value<'_>) -> Option<Text> {
    if argument.has_name() {
        return kept_name(argument);
    }
    if block.next().is_some() {
        return None;
    }
    // A merge block's phi is seen outside, and named there, as a result of its op.
    let position = argument.body().uses(argument.id()).next()?.index;
    kept_name(block.region()?.op()?.results().get(position)?)
}

fn kept_name(value: Value<'_>) -> Option<Text> {
    let name = value.name()?;
    if value.users().any(gives_name) {
        None
    } else {
        Some(name)
    }
}
