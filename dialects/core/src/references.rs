//! Which symbols of a module use which.

use crate::ops::{AddressOf, Call, CoreModule, Func, Global, OverrideValue};
use koine_ir::declare::{Key, Symbol};
use koine_ir::{Attr, Diagnostic, Op, Text, threads};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, DfsPostOrder, EdgeRef};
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
        let mut nodes = FxHashMap::default();
        for symbol in module.children() {
            if let Some(name) = symbol.symbol_name() {
                nodes.insert(name, graph.add_node(symbol));
            }
        }
        let uses = threads::map(graph.node_weights().copied(), |symbol| {
            first_uses(symbol, &nodes)
        });
        for (user, uses) in graph.node_indices().zip(uses) {
            for (used, op) in uses {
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

    /// The property by which `op` refers to a symbol, if it is an op of core that does.
    pub fn key_of(op: Op<'_>) -> Option<Key<Symbol>> {
        if op.is(Call::DEF) {
            Some(Call::CALLEE_KEY)
        } else if op.is(AddressOf::DEF) {
            Some(AddressOf::GLOBAL_KEY)
        } else if op.is(OverrideValue::DEF) {
            Some(OverrideValue::SOURCE_KEY)
        } else {
            None
        }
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
        self.reachable_from_all(&[name])
    }

    /// The same for several symbols together.
    pub fn reachable_from_all(&self, names: &[Text]) -> Vec<Op<'a>> {
        let starts = names.iter().filter_map(|name| self.nodes.get(name));
        // With a set for what it has seen, the search costs what it reaches, and not the size of the module.
        let mut search = Dfs::from_parts(starts.copied().collect(), FxHashSet::default());
        let mut found = Vec::new();
        while let Some(node) = search.next(&self.graph) {
            found.push(node);
        }
        found.sort_unstable();
        found.into_iter().map(|node| self.graph[node]).collect()
    }

    /// The globals among what is [reachable from](Self::reachable_from) `function`.
    pub fn globals_of(&self, function: Func<'_>) -> Vec<Global<'a>> {
        let reached = self.reachable_from(function.sym_name());
        reached.into_iter().filter_map(Global::of).collect()
    }

    /// The functions that `function` calls itself, each once.
    pub fn callees_of(&self, function: Func<'_>) -> impl Iterator<Item = Func<'a>> {
        self.used_by(function.sym_name()).filter_map(Func::of)
    }

    /// The names of the functions that hold an op that `is_wanted` accepts, or call one that does.
    pub fn functions_reaching(&self, is_wanted: impl Fn(Op<'a>) -> bool) -> FxHashSet<Text> {
        let mut found = FxHashSet::default();
        for function in self.in_order().filter_map(Func::of) {
            let mut reaches = self
                .callees_of(function)
                .any(|callee| found.contains(&callee.sym_name()));
            function.walk(&mut |op| reaches |= is_wanted(op));
            if reaches {
                found.insert(function.sym_name());
            }
        }
        found
    }
}

/// The symbols that `symbol` uses, each with the first op that does.
fn first_uses<'a>(symbol: Op<'a>, nodes: &FxHashMap<Text, NodeIndex>) -> Vec<(NodeIndex, Op<'a>)> {
    let mut seen = FxHashSet::default();
    let mut uses = Vec::new();
    symbol.walk(&mut |op| {
        if op.attributes() != Attr::EMPTY_DICTIONARY
            && let Some(key) = References::key_of(op)
            && let Some(name) = key.read(op)
            && let Some(&used) = nodes.get(&name)
            && seen.insert(used)
        {
            uses.push((used, op));
        }
    });
    uses
}

fn post_order(graph: &DiGraph<Op<'_>, Op<'_>>) -> Result<Vec<NodeIndex>, Diagnostic> {
    let mut order = Vec::new();
    let mut is_placed = vec![false; graph.node_count()];
    let mut search = DfsPostOrder::empty(graph);
    for start in graph.node_indices() {
        search.move_to(start);
        while let Some(node) = search.next(graph) {
            for edge in graph.edges(node) {
                if !is_placed[edge.target().index()] {
                    let rule = "closes a cycle: a function or an override cannot depend on itself";
                    return Err(edge.weight().error(rule));
                }
            }
            is_placed[node.index()] = true;
            order.push(node);
        }
    }
    Ok(order)
}
