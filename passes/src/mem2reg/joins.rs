//! Works out what each load gives, and which joins that takes, without changing anything.

use super::graph::{Action, Graph};
use koine_ir::analysis::Forwarding;
use koine_ir::definition::Arity;
use koine_ir::interfaces::{Edge, RegionFlow, Target};
use koine_ir::transform::Rewriter;
use koine_ir::{Op, OpId};

/// What a variable holds at some point.
#[derive(Clone, Copy)]
pub(super) enum Content {
    Initial,
    /// The value of this store.
    Stored(OpId),
    Join(usize),
}

pub(super) struct Join {
    pub(super) variable: usize,
    pub(super) node: usize,
    pub(super) inputs: Vec<Input>,
    pub(super) is_needed: bool,
}

/// What one edge brings to a join.
#[derive(Clone, Copy)]
pub(super) struct Input {
    pub(super) op: OpId,
    pub(super) edge: usize,
    pub(super) content: Content,
}

pub(super) struct Load {
    pub(super) op: OpId,
    pub(super) variable: usize,
    pub(super) content: Content,
}

pub(super) struct Joins {
    /// Those of each variable are together, in the order of the variables.
    pub(super) joins: Vec<Join>,
    /// By node: its joins, in order.
    pub(super) at_node: Vec<Vec<usize>>,
    /// Each after those that dominate it.
    pub(super) loads: Vec<Load>,
    /// By variable: whether it has to stay in memory.
    pub(super) must_stay: Vec<bool>,
}

/// Where one variable is used.
#[derive(Clone, Default)]
struct Usage {
    home: usize,
    stores: Vec<usize>,
    /// Whether a load can give what another node stored.
    crosses_nodes: bool,
}

impl Joins {
    pub(super) fn of(
        rewriter: &Rewriter<'_>,
        graph: &Graph,
        forwarding: &Forwarding,
        count: usize,
    ) -> Self {
        let mut joins = Self {
            joins: Vec::new(),
            at_node: vec![Vec::new(); graph.nodes.len()],
            loads: Vec::new(),
            must_stay: vec![false; count],
        };
        for (variable, usage) in joins.find_usage(graph).into_iter().enumerate() {
            if usage.crosses_nodes && !joins.must_stay[variable] {
                joins.place(graph, forwarding, variable, usage);
            }
        }
        joins.connect(graph, forwarding);
        joins.find_needed(rewriter, graph, forwarding);
        joins
    }

    fn find_usage(&mut self, graph: &Graph) -> Vec<Usage> {
        let mut usages = vec![Usage::default(); self.must_stay.len()];
        for (index, node) in graph.nodes.iter().enumerate() {
            for event in node
                .events
                .iter()
                .filter(|event| event.action == Action::Allocate)
            {
                usages[event.variable].home = index;
            }
        }
        for (index, node) in graph.nodes.iter().enumerate() {
            for event in &node.events {
                let usage = &mut usages[event.variable];
                let is_set_here = usage.home == index || usage.stores.last() == Some(&index);
                match event.action {
                    Action::Load => usage.crosses_nodes |= !is_set_here,
                    Action::Store if !is_set_here => usage.stores.push(index),
                    _ => {}
                }
                let is_hidden = node.unknown_holder != graph.nodes[usage.home].unknown_holder;
                self.must_stay[event.variable] |= is_hidden || node.is_unordered;
            }
        }
        usages
    }

    fn place(&mut self, graph: &Graph, forwarding: &Forwarding, variable: usize, usage: Usage) {
        let mut pending = usage.stores;
        while let Some(node) = pending.pop() {
            let mut meetings = graph.frontiers[node].to_vec();
            if self.join_at(node, variable).is_some() {
                meetings.extend(tied_nodes(graph, forwarding, node));
            }
            for meeting in meetings {
                let is_in_scope =
                    meeting != usage.home && graph.tree.dominates(usage.home, meeting);
                if is_in_scope && self.join_at(meeting, variable).is_none() {
                    self.at_node[meeting].push(self.joins.len());
                    self.joins.push(Join {
                        variable,
                        node: meeting,
                        inputs: Vec::new(),
                        is_needed: false,
                    });
                    pending.push(meeting);
                }
            }
        }
    }

    fn join_at(&self, node: usize, variable: usize) -> Option<usize> {
        let joins = &self.at_node[node];
        let position = joins.binary_search_by_key(&variable, |&join| self.joins[join].variable);
        Some(joins[position.ok()?])
    }

    fn connect(&mut self, graph: &Graph, forwarding: &Forwarding) {
        let mut contents = Contents {
            current: vec![Content::Initial; self.must_stay.len()],
            changes: Vec::new(),
        };
        let mut path: Vec<Dominator> = Vec::new();
        for &node in graph.tree.preorder() {
            while let Some(left) = path.pop_if(|last| !graph.tree.dominates(last.node, node)) {
                contents.undo_to(left.changes_before);
            }
            path.push(Dominator {
                node,
                changes_before: contents.changes.len(),
            });
            for &join in &self.at_node[node] {
                contents.set(self.joins[join].variable, Content::Join(join));
            }
            self.visit(graph, forwarding, node, &mut contents);
        }
        contents.undo_to(0);
        for node in (0..graph.nodes.len()).filter(|&node| !graph.tree.is_reachable(node)) {
            self.visit(graph, forwarding, node, &mut contents);
        }
    }

    fn visit(
        &mut self,
        graph: &Graph,
        forwarding: &Forwarding,
        node: usize,
        contents: &mut Contents,
    ) {
        for event in &graph.nodes[node].events {
            match event.action {
                Action::Load => self.loads.push(Load {
                    op: event.op,
                    variable: event.variable,
                    content: contents.current[event.variable],
                }),
                // Where control never gets, a store may be of a load that comes after it.
                Action::Store if graph.tree.is_reachable(node) => {
                    contents.set(event.variable, Content::Stored(event.op))
                }
                Action::Store | Action::Allocate => {}
            }
        }
        let Some(op) = graph.nodes[node].end else {
            return;
        };
        for (edge, Edge { target, .. }) in
            forwarding.edges(op).unwrap_or_default().iter().enumerate()
        {
            let Some(next) = graph.node_at(*target) else {
                continue;
            };
            for &join in &self.at_node[next] {
                let content = contents.current[self.joins[join].variable];
                self.joins[join].inputs.push(Input { op, edge, content });
            }
        }
    }

    fn find_needed(&mut self, rewriter: &Rewriter<'_>, graph: &Graph, forwarding: &Forwarding) {
        let mut can_grow = vec![None; graph.nodes.len()];
        let mut pending: Vec<Content> = self.loads.iter().map(|load| load.content).collect();
        while let Some(content) = pending.pop() {
            let Content::Join(index) = content else {
                continue;
            };
            let join = &mut self.joins[index];
            if std::mem::replace(&mut join.is_needed, true) {
                continue;
            }
            pending.extend(join.inputs.iter().map(|input| input.content));
            let Join { variable, node, .. } = *join;
            let target = graph.nodes[node].start;
            self.must_stay[variable] |=
                !*can_grow[node].get_or_insert_with(|| can_take_more(rewriter, forwarding, target));
            for tied in tied_nodes(graph, forwarding, node) {
                match self.join_at(tied, variable) {
                    Some(other) => pending.push(Content::Join(other)),
                    None => self.must_stay[variable] = true,
                }
            }
        }
    }
}

struct Dominator {
    node: usize,
    changes_before: usize,
}

/// What each variable holds, with a way back.
struct Contents {
    current: Vec<Content>,
    changes: Vec<Change>,
}

struct Change {
    variable: usize,
    before: Content,
}

impl Contents {
    fn set(&mut self, variable: usize, content: Content) {
        let before = std::mem::replace(&mut self.current[variable], content);
        self.changes.push(Change { variable, before });
    }

    fn undo_to(&mut self, count: usize) {
        for Change { variable, before } in self.changes.drain(count..).rev() {
            self.current[variable] = before;
        }
    }
}

/// The other nodes that get a list of operands that `node` gets, as a loop's end does with its body.
fn tied_nodes(graph: &Graph, forwarding: &Forwarding, node: usize) -> Vec<usize> {
    let mut tied = Vec::new();
    for arrival in forwarding.arrivals(graph.nodes[node].start) {
        let edges = forwarding.edges(arrival.op).unwrap_or_default();
        let own = &edges[arrival.edge];
        if own.is_case() {
            continue;
        }
        for other in edges {
            if other.target != own.target && other.shares_operands_with(own) {
                tied.extend(graph.node_at(other.target));
            }
        }
    }
    tied
}

/// Whether every edge to `target` can pass one more value.
fn can_take_more(rewriter: &Rewriter<'_>, forwarding: &Forwarding, target: Target) -> bool {
    let can_pass = |op: Op<'_>, edge: &Edge| match edge.group {
        Some(group) => op
            .def()
            .is_some_and(|def| def.operand_defs()[group].arity() == Arity::Variadic),
        None => {
            target == Target::After(op.id())
                && op
                    .interface::<RegionFlow>()
                    .is_some_and(RegionFlow::can_fill)
        }
    };
    !forwarding.is_open(target)
        && forwarding.arrivals(target).iter().all(|arrival| {
            let edges = forwarding.edges(arrival.op).unwrap_or_default();
            can_pass(rewriter.op(arrival.op), &edges[arrival.edge])
        })
}
