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
    let enters_from = block.filter(|_| op.body().inner(op.id()).is_none());
    picture.frame(&op_title(op), |picture| {
        for region in op.regions() {
            if let Some((from, entry)) = enters_from.zip(draw_region(picture, region)) {
                picture.graph.add_edge(from, entry, op.name().into());
            }
        }
    });
}

/// Returns the node of the entry block.
fn draw_region(picture: &mut Picture, region: Region<'_>) -> Option<NodeIndex> {
    let numbered = region.blocks().enumerate();
    let nodes: FxHashMap<_, _> = numbered
        .map(|(position, block)| (block.id(), picture.node(&label(block, position))))
        .collect();
    for block in region.blocks() {
        let node = nodes[&block.id()];
        let targets = block.last_op().into_iter().flat_map(Op::branch_targets);
        let has_choice = targets.clone().nth(1).is_some();
        for (position, &target) in targets
            .filter_map(|target| nodes.get(&target.id()))
            .enumerate()
        {
            picture.graph.add_edge(
                node,
                target,
                if has_choice {
                    position.to_string()
                } else {
                    String::new()
                },
            );
        }
        for op in block.ops() {
            draw_op(picture, op, Some(node));
        }
    }
    region.entry().map(|entry| nodes[&entry.id()])
}

fn label(block: Block<'_>, position: usize) -> String {
    let arguments = block
        .arguments()
        .map(value_title)
        .collect::<Vec<_>>()
        .join(", ");
    let head = block_title(block, position)
        + &if arguments.is_empty() {
            arguments
        } else {
            format!("({arguments})")
        };
    block
        .ops()
        .fold(head, |label, op| label + "\n  " + &op_title(op))
}
