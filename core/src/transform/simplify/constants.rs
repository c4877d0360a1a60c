//! Gives a function one op for each constant, at its start.

use crate::definition::{Effects, Traits};
use crate::transform::Rewriter;
use crate::{Attr, BlockId, InsertPoint, OpId, OpName, Region, Type};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

#[derive(PartialEq, Eq, Hash)]
struct SharedConstant {
    home: BlockId,
    name: OpName,
    attributes: Attr,
    ty: Type,
}

/// Says whether any two have become one.
pub(in crate::transform) fn share_constants(rewriter: &mut Rewriter<'_>, ops: &[OpId]) -> bool {
    let is_function = rewriter
        .owner()
        .is_some_and(|owner| owner.has(Traits::FUNCTION));
    let Some(entry) = rewriter
        .entry()
        .filter(|_| is_function && rewriter.body().roots().len() == 1)
    else {
        return false;
    };
    // By block: where its constants go.
    let mut homes = vec![entry; rewriter.body().block_capacity()];
    let mut last_in_home: FxHashMap<BlockId, OpId> = FxHashMap::default();
    let mut shared = FxHashMap::default();
    let mut has_merged = false;
    for &id in ops {
        let op = rewriter.op(id);
        let Some(block) = op.block() else { continue };
        let home = homes[block.id().index()];
        if rewriter.body().inner(id).is_none() {
            for region in op.regions() {
                // An op that is not registered may be isolated, for all that is known.
                set_homes(region, op.def().map(|_| home), &mut homes);
            }
        }
        if !op.has(Traits::CONSTANT) || op.effects() != Effects::PURE || op.has(Traits::BLOCK_LOCAL)
        {
            continue;
        }
        let constant = SharedConstant {
            home,
            name: op.op_name(),
            attributes: op.attributes(),
            ty: op.result(0).ty(),
        };
        match shared.entry(constant) {
            Entry::Occupied(first) => {
                rewriter.replace_with_op(id, *first.get());
                has_merged = true;
            }
            Entry::Vacant(free) => {
                free.insert(id);
                let point = match last_in_home.insert(home, id) {
                    Some(previous) => InsertPoint::After(previous),
                    None => InsertPoint::Start(home),
                };
                rewriter.body_mut().insert(id, point);
            }
        }
    }
    has_merged
}

fn set_homes(region: Region<'_>, outer: Option<BlockId>, homes: &mut [BlockId]) {
    if let Some(entry) = region.entry() {
        for block in region.blocks() {
            homes[block.id().index()] = outer.unwrap_or(entry.id());
        }
    }
}
