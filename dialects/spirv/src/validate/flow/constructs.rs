//! The nest of selections and loops in a function, and the branches that may leave each.
//!
//! One walk down the dominator tree finds the innermost construct of each block, so that each
//! branch is then judged in constant time.

use super::graph::Graph;
use crate::grammar::op;
use crate::validate::findings::{Result, Violation, require};
use koine_ir::analysis::DominatorTree;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, Walker};
use rustc_hash::FxHashSet;

/// The specification's limit.
const DEEPEST_NEST: usize = 1023;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Function,
    Selection,
    Switch,
    Case,
    Loop,
    Continue,
}

#[derive(Clone, Copy)]
pub(super) struct Construct {
    pub(super) kind: Kind,
    /// The block with the merge instruction.
    pub(super) header: usize,
    /// The first block: the header, the case's target, or the continue target.
    pub(super) entry: usize,
    /// The header of the innermost loop that it is in, or is.
    loop_header: Option<usize>,
    /// The same for a switch, inside that loop.
    switch_header: Option<usize>,
    depth: usize,
}

pub(super) struct Constructs<'g> {
    graph: &'g Graph<'g>,
    pub(super) dominators: DominatorTree,
    /// The reachable blocks, each before those that it leads to, but for back edges.
    pub(super) order: Vec<usize>,
    /// By loop header: the block that branches back to it.
    back_edge_blocks: Vec<Option<usize>>,
    /// By block: whether a switch goes to it.
    is_case: Vec<bool>,
    all: Vec<Construct>,
    /// By block: the innermost construct that holds it, not counting one that it is the header of.
    homes: Vec<usize>,
    /// By block: the same, counting that.
    innermost: Vec<usize>,
}

impl<'g> Constructs<'g> {
    pub(super) fn new(graph: &'g Graph<'g>) -> Result<Self> {
        let count = graph.blocks.len();
        let mut edges = Vec::with_capacity(2 * count);
        let mut is_case = vec![false; count];
        for node in 0..count {
            for target in graph.structural_targets(node) {
                edges.push((node, target));
                is_case[target] |= graph.blocks[node].end.opcode == op::Switch;
            }
        }
        let function = Construct {
            kind: Kind::Function,
            header: 0,
            entry: 0,
            loop_header: None,
            switch_header: None,
            depth: 0,
        };
        let mut constructs = Self {
            graph,
            dominators: DominatorTree::new(count, edges.iter().copied()),
            order: reverse_post_order(count, &edges),
            back_edge_blocks: vec![None; count],
            is_case,
            all: vec![function],
            homes: vec![0; count],
            innermost: vec![0; count],
        };
        constructs.check_headers()?;
        constructs.find_back_edges()?;
        constructs.nest()?;
        Ok(constructs)
    }

    pub(super) fn innermost(&self, node: usize) -> Construct {
        self.all[self.innermost[node]]
    }

    pub(super) fn home(&self, node: usize) -> Construct {
        self.all[self.homes[node]]
    }

    fn check_headers(&self) -> Result {
        let mut is_merge = vec![false; self.graph.blocks.len()];
        for (node, block) in self.graph.blocks.iter().enumerate() {
            let Some(merge) = block.merge else { continue };
            let was_merge = std::mem::replace(&mut is_merge[merge], true);
            require(
                block.end,
                !was_merge,
                "this header's merge block is already that of another",
            )?;
            if !self.dominators.is_reachable(node) {
                continue;
            }
            let holds_merge = merge != node && self.dominators.dominates(node, merge);
            require(
                block.end,
                holds_merge,
                "this header's merge block can be reached without passing the header",
            )?;
            let holds_continue = block
                .continue_target
                .is_none_or(|target| self.dominators.dominates(node, target));
            require(
                block.end,
                holds_continue,
                "this loop's continue target can be reached without passing its header",
            )?;
        }
        Ok(())
    }

    fn find_back_edges(&mut self) -> Result {
        let mut positions = vec![0; self.graph.blocks.len()];
        for (position, &node) in self.order.iter().enumerate() {
            positions[node] = position;
        }
        for &node in &self.order {
            let end = self.graph.blocks[node].end;
            for &target in self.graph.targets(node) {
                if positions[target] > positions[node] {
                    continue;
                }
                let header = &self.graph.blocks[target];
                let Some(continue_target) = header.continue_target else {
                    let error = Violation::at(
                        end.offset,
                        "this branches back to a block that is no loop's header",
                    );
                    return Err(error.with_help("put the blocks in a `spirv.mlir.loop`"));
                };
                require(
                    end,
                    *self.back_edge_blocks[target].get_or_insert(node) == node,
                    "another block already branches back to this loop's header",
                )?;
                require(
                    end,
                    self.dominators.dominates(continue_target, node),
                    "this branches back to a loop's header without passing its continue target",
                )?;
            }
        }
        Ok(())
    }

    fn nest(&mut self) -> Result {
        for position in 0..self.dominators.preorder().len() {
            let node = self.dominators.preorder()[position];
            let block = &self.graph.blocks[node];
            self.homes[node] = self.find_home(node);
            self.innermost[node] = match (block.merge, block.continue_target) {
                (None, _) => self.homes[node],
                (_, Some(_)) => self.open(Kind::Loop, node, node, self.homes[node]),
                _ if block.end.opcode == op::Switch => {
                    self.open(Kind::Switch, node, node, self.homes[node])
                }
                _ => self.open(Kind::Selection, node, node, self.homes[node]),
            };
            let is_too_deep = self.home(node).depth > DEEPEST_NEST;
            require(
                block.label,
                !is_too_deep,
                format_args!("control flow is nested more than {DEEPEST_NEST} deep here"),
            )?;
        }
        Ok(())
    }

    /// The construct that holds `node`, whose dominators have been placed.
    fn find_home(&mut self, node: usize) -> usize {
        let Some(parent) = self.dominators.parent(node) else {
            return 0;
        };
        let above = &self.graph.blocks[parent];
        if above.merge == Some(node) {
            self.homes[parent]
        } else if above.continue_target == Some(node) {
            self.open(Kind::Continue, parent, node, self.innermost[parent])
        } else if above.merge.is_some() && above.end.opcode == op::Switch && self.is_case[node] {
            self.open(Kind::Case, parent, node, self.innermost[parent])
        } else {
            self.innermost[parent]
        }
    }

    fn open(&mut self, kind: Kind, header: usize, entry: usize, outer: usize) -> usize {
        let mut construct = Construct {
            kind,
            header,
            entry,
            ..self.all[outer]
        };
        match kind {
            Kind::Loop => {
                construct.loop_header = Some(header);
                construct.switch_header = None;
            }
            Kind::Switch => construct.switch_header = Some(header),
            _ => {}
        }
        construct.depth += usize::from(header == entry);
        self.all.push(construct);
        self.all.len() - 1
    }

    /// Checks every branch, and that each loop goes round through its continue construct.
    pub(super) fn check(&self) -> Result {
        for &node in &self.order {
            let block = &self.graph.blocks[node];
            for &target in self.graph.targets(node) {
                if !self.may_branch(node, target) {
                    let error = Violation::at(
                        block.end.offset,
                        "this leaves its selection, case or loop for a block that it may not go to",
                    );
                    let error = error.with_related(self.graph.blocks[target].label, "it goes here");
                    return Err(error.with_help("go to its merge block, or to that or the continue target of the innermost loop or switch"));
                }
            }
            if let Some(continue_target) = block.continue_target {
                self.check_continue(node, continue_target)?;
            }
        }
        Ok(())
    }

    fn may_branch(&self, node: usize, target: usize) -> bool {
        let blocks = &self.graph.blocks;
        let from = self.innermost(node);
        if self.back_edge_blocks[target] == Some(node) {
            return true;
        }
        if self.homes[target] == self.innermost[node] {
            return true;
        }
        let leaves_loop = from.loop_header.is_some_and(|header| {
            blocks[header].merge == Some(target) || blocks[header].continue_target == Some(target)
        });
        let leaves_switch = from
            .switch_header
            .is_some_and(|header| blocks[header].merge == Some(target));
        let to = self.home(target);
        let is_in_switch = matches!(from.kind, Kind::Switch | Kind::Case);
        let enters_case =
            is_in_switch && to.kind == Kind::Case && to.entry == target && to.header == from.header;
        leaves_loop
            || leaves_switch
            || enters_case
            || from.kind == Kind::Selection && blocks[from.header].merge == Some(target)
    }

    /// Every path from a continue target comes to the block that branches back.
    fn check_continue(&self, header: usize, continue_target: usize) -> Result {
        let end = self.graph.blocks[header].end;
        let Some(last) = self.back_edge_blocks[header] else {
            return Err(Violation::at(
                end.offset,
                "no block branches back to this loop's header",
            ));
        };
        let mut seen = FxHashSet::default();
        let mut pending = vec![continue_target];
        while let Some(node) = pending.pop() {
            if node == last || !seen.insert(node) {
                continue;
            }
            let before = pending.len();
            pending.extend(self.graph.structural_targets(node));
            let stays = pending.len() > before
                && pending[before..]
                    .iter()
                    .all(|&target| self.dominators.dominates(continue_target, target));
            require(
                self.graph.blocks[node].end,
                stays,
                "this leaves a loop's continue construct, which only its last block may do",
            )?;
        }
        Ok(())
    }
}

fn reverse_post_order(count: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::with_capacity(count, edges.len());
    for _ in 0..count {
        graph.add_node(());
    }
    for &(from, to) in edges {
        graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
    }
    let mut order: Vec<usize> = DfsPostOrder::new(&graph, NodeIndex::new(0))
        .iter(&graph)
        .map(NodeIndex::index)
        .collect();
    order.reverse();
    order
}
