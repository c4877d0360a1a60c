//! Which symbols of a module use which.

use crate::ops::{AddressOf, Call, CoreModule, OverrideValue};
use koine_ir::{Diagnostic, Op, Text};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;
use rustc_hash::{FxHashMap, FxHashSet};

/// The graph of calls, and of the uses that ops make of globals and overrides. It has no cycles.
#[derive(Debug)]
pub struct References<'a> {
    /// Each edge holds the first op that makes it.
    graph: DiGraph<Op<'a>, Op<'a>>,
    nodes: FxHashMap<Text, NodeIndex>,
    order: Vec<NodeIndex>,
}

impl<'a> References<'a> {
    /// The references in `module`. It fails only on a cycle, which a verified module does not have.
    pub fn of(module: CoreModule<'a>) -> Result<Self, Diagnostic> {
        let mut graph = DiGraph::new();
        let symbols = module
            .children()
            .filter_map(|op| Some((op.symbol_name()?, op)));
        let nodes: FxHashMap<_, _> = symbols
            .map(|(name, op)| (name, graph.add_node(op)))
            .collect();
        let uses = |symbol: Op<'a>| {
            let mut seen = FxHashSet::default();
            let mut found = Vec::new();
            symbol.walk(&mut |op| {
                let used = referenced(op)
                    .and_then(|name| nodes.get(&name))
                    .filter(|&&used| seen.insert(used));
                found.extend(used.map(|&used| (used, op)));
            });
            symbol.symbol_name().map(|_| found)
        };
        for (user, found) in graph
            .node_indices()
            .zip(module.survey(uses).into_iter().flatten())
        {
            for (used, op) in found {
                graph.add_edge(user, used, op);
            }
        }
        let order = post_order(&graph)?;
        Ok(Self {
            graph,
            nodes,
            order,
        })
    }

    /// The symbol called `name`.
    pub fn symbol(&self, name: Text) -> Option<Op<'a>> {
        self.nodes.get(&name).map(|&node| self.graph[node])
    }

    /// Every symbol, each after all those that it uses.
    pub fn in_order(&self) -> impl DoubleEndedIterator<Item = Op<'a>> {
        self.order.iter().map(|&node| self.graph[node])
    }

    /// The symbols that the ops inside `name` refer to, each once.
    pub fn used_by(&self, name: Text) -> impl Iterator<Item = Op<'a>> {
        self.nodes
            .get(&name)
            .into_iter()
            .flat_map(|&node| self.graph.neighbors(node))
            .map(|node| self.graph[node])
    }

    /// The symbols that `name` uses, directly or not, and itself, in the order of the module.
    pub fn reachable_from(&self, name: Text) -> Vec<Op<'a>> {
        let mut found: Vec<_> = self.nodes.get(&name).copied().into_iter().collect();
        let mut seen = FxHashSet::default();
        let mut next = 0;
        while let Some(&node) = found.get(next) {
            found.extend(self.graph.neighbors(node).filter(|&used| seen.insert(used)));
            next += 1;
        }
        found.sort_unstable();
        found.into_iter().map(|node| self.graph[node]).collect()
    }
}

fn referenced(op: Op<'_>) -> Option<Text> {
    let def = op.def()?;
    let users = [
        (Call::DEF, "callee"),
        (AddressOf::DEF, "global"),
        (OverrideValue::DEF, "source"),
    ];
    let (_, property) = users.into_iter().find(|&(user, _)| user == def)?;
    op.attr(property)?.as_symbol(op.context())
}

fn post_order(graph: &DiGraph<Op<'_>, Op<'_>>) -> Result<Vec<NodeIndex>, Diagnostic> {
    let mut order = Vec::new();
    let mut is_placed = vec![false; graph.node_count()];
    let mut search = DfsPostOrder::empty(graph);
    for start in graph.node_indices() {
        search.move_to(start);
        while let Some(node) = search.next(graph) {
            if let Some(back) = graph
                .edges(node)
                .find(|edge| !is_placed[petgraph::visit::EdgeRef::target(edge).index()])
            {
                return Err(back
                    .weight()
                    .error("closes a cycle: a function or an override cannot depend on itself"));
            }
            is_placed[node.index()] = true;
            order.push(node);
        }
    }
    Ok(order)
}
