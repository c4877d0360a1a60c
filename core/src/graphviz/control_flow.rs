//! Which blocks branch to which.

use super::{Picture, block_title, op_title, value_title};
use crate::{Block, Module, Op, Region};
use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

/// A box for each block that lists its ops, an arrow for each branch, and a frame around the regions
/// of each op. An arrow labelled with an op's name leads from its block into each region that it runs.
pub fn control_flow(module: &Module) -> String {
    let mut picture = Picture::default();
    draw_op(&mut picture, module.top(), None);
    picture.to_dot()
}

fn draw_op(picture: &mut Picture, op: Op<'_>, block: Option<NodeIndex>) {
    if op.regions().all(|region| region.entry().is_none()) {
        return;
    }
    let is_isolated = op.body().inner(op.id()).is_some();
    picture.frame(&op_title(op), |picture| {
        for region in op.regions() {
            let entry = draw_region(picture, region);
            if !is_isolated
                && let Some(block) = block
                && let Some(entry) = entry
            {
                picture.graph.add_edge(block, entry, op.name().into());
            }
        }
    });
}

/// Returns the node of the entry block.
fn draw_region(picture: &mut Picture, region: Region<'_>) -> Option<NodeIndex> {
    let mut nodes = FxHashMap::default();
    for (position, block) in region.blocks().enumerate() {
        nodes.insert(block.id(), picture.node(&label(block, position)));
    }
    for block in region.blocks() {
        let node = nodes[&block.id()];
        let targets = block.last_op().into_iter().flat_map(Op::branch_targets);
        let has_choice = targets.clone().nth(1).is_some();
        let target_nodes = targets.filter_map(|target| nodes.get(&target.id()));
        for (position, &target) in target_nodes.enumerate() {
            let label = if has_choice {
                position.to_string()
            } else {
                String::new()
            };
            picture.graph.add_edge(node, target, label);
        }
        for op in block.ops() {
            draw_op(picture, op, Some(node));
        }
    }
    region.entry().map(|entry| nodes[&entry.id()])
}

fn label(block: Block<'_>, position: usize) -> String {
    let mut label = block_title(block, position);
    if !block.arguments().is_empty() {
        let arguments: Vec<String> = block.arguments().map(value_title).collect();
        label += &format!("({})", arguments.join(", "));
    }
    for op in block.ops() {
        label += &format!("\n  {}", op_title(op));
    }
    label
}
