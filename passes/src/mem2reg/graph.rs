//! The control flow of a whole body as one graph, with what happens to the variables along it.
//!
//! A node is a run of ops that starts at a block, or after an op with regions. Besides its real
//! edges, such an op has one to each of its regions and one past itself. A node then dominates
//! another only if its values can be used there.

use super::Variable;
use koine_ir::analysis::{DominatorTree, Forwarding};
use koine_ir::interfaces::{Access, Target};
use koine_ir::transform::Rewriter;
use koine_ir::{Op, OpId, Region};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Allocate,
    Load,
    Store,
}

#[derive(Clone, Copy)]
pub(super) struct Event {
    pub(super) action: Action,
    pub(super) variable: usize,
    pub(super) op: OpId,
}

pub(super) struct Node {
    pub(super) start: Target,
    pub(super) events: Vec<Event>,
    /// The terminator, or the op with regions.
    pub(super) end: Option<OpId>,
    /// The nearest op around it whose control flow is not known.
    pub(super) unknown_holder: Option<OpId>,
    /// Whether its ops may run in any order.
    pub(super) is_unordered: bool,
}

pub(super) struct Graph {
    /// The first stands for the way in, and has no ops.
    pub(super) nodes: Vec<Node>,
    pub(super) tree: DominatorTree,
    pub(super) frontiers: Vec<SmallVec<[usize; 2]>>,
    positions: FxHashMap<Target, usize>,
}

impl Graph {
    pub(super) fn of(
        rewriter: &Rewriter<'_>,
        ops: &[OpId],
        forwarding: &Forwarding,
        variables: &[Variable],
    ) -> Self {
        let mut events = vec![None; rewriter.body().op_capacity()];
        for (index, variable) in variables.iter().enumerate() {
            add_events(rewriter.op(variable.op), index, &mut events);
        }
        let mut draft = Draft::default();
        draft.add_node(Target::Caller, None, false);
        let is_unordered = rewriter.owner().is_some_and(Op::holds_graphs);
        for &root in rewriter.body().roots() {
            draft.add_region(0, rewriter.region(root), None, is_unordered);
        }
        let mut current = 0;
        for &id in ops {
            let op = rewriter.op(id);
            match (op.previous(), op.block()) {
                (None, Some(block)) => current = draft.positions[&Target::Block(block.id())],
                (Some(previous), _) if holds_regions(previous) => {
                    current = draft.positions[&Target::After(previous.id())]
                }
                _ => {}
            }
            draft.nodes[current].events.extend(events[id.index()]);
            if holds_regions(op) || op.next().is_none() {
                draft.end_node(current, op, forwarding);
            }
        }
        let Draft {
            nodes,
            edges,
            positions,
        } = draft;
        let tree = DominatorTree::new(nodes.len(), edges.iter().copied());
        Self {
            frontiers: tree.frontiers(edges),
            nodes,
            tree,
            positions,
        }
    }

    /// The node that starts at `target`, if that is in this body.
    pub(super) fn node_at(&self, target: Target) -> Option<usize> {
        if target == Target::Caller {
            return None;
        }
        self.positions.get(&target).copied()
    }
}

fn holds_regions(op: Op<'_>) -> bool {
    op.regions().len() > 0 && op.body().inner(op.id()).is_none()
}

fn add_events(slot: Op<'_>, variable: usize, events: &mut [Option<Event>]) {
    let mut add = |op: Op<'_>, action| {
        events[op.id().index()] = Some(Event {
            action,
            variable,
            op: op.id(),
        });
    };
    add(slot, Action::Allocate);
    for user in slot.result(0).users() {
        if Access::of(user).is_some_and(Access::is_load) {
            add(user, Action::Load);
        } else {
            add(user, Action::Store);
        }
    }
}

#[derive(Default)]
struct Draft {
    nodes: Vec<Node>,
    edges: Vec<(usize, usize)>,
    positions: FxHashMap<Target, usize>,
}

impl Draft {
    fn add_node(
        &mut self,
        start: Target,
        unknown_holder: Option<OpId>,
        is_unordered: bool,
    ) -> usize {
        self.positions.insert(start, self.nodes.len());
        self.nodes.push(Node {
            start,
            events: Vec::new(),
            end: None,
            unknown_holder,
            is_unordered,
        });
        self.nodes.len() - 1
    }

    fn add_region(
        &mut self,
        from: usize,
        region: Region<'_>,
        unknown_holder: Option<OpId>,
        is_unordered: bool,
    ) {
        for block in region.blocks() {
            let is_unordered = is_unordered && !region.has_many_blocks();
            let node = self.add_node(Target::Block(block.id()), unknown_holder, is_unordered);
            if block.is_entry() {
                self.edges.push((from, node));
            }
        }
    }

    fn end_node(&mut self, node: usize, op: Op<'_>, forwarding: &Forwarding) {
        self.nodes[node].end = Some(op.id());
        if holds_regions(op) {
            let outer = self.nodes[node].unknown_holder;
            let after = Target::After(op.id());
            let inner = if forwarding.is_open(after) {
                Some(op.id())
            } else {
                outer
            };
            for region in op.regions() {
                self.add_region(node, region, inner, op.holds_graphs());
            }
            let next = self.add_node(after, outer, self.nodes[node].is_unordered);
            self.edges.push((node, next));
        }
        let targets: SmallVec<[Target; 2]> = match forwarding.edges(op.id()) {
            Some(edges) => edges.iter().map(|edge| edge.target).collect(),
            None => op
                .successors()
                .map(|block| Target::Block(block.id()))
                .collect(),
        };
        for target in targets {
            if target != Target::Caller {
                self.edges.push((node, self.positions[&target]));
            }
        }
    }
}
