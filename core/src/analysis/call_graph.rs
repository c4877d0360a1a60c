//! Which functions of a symbol table call which.

use super::References;
use crate::definition::Traits;
use crate::interfaces::CallLike;
use crate::{Block, Body, Op, OpId, Text, threads};
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

/// The functions directly inside one symbol table, and the [calls](CallLike) between them. A
/// function is known by its position among them.
#[derive(Clone, Debug, Default)]
pub struct CallGraph {
    functions: Vec<Function>,
    positions: FxHashMap<Text, usize>,
}

/// One function of a [`CallGraph`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Function {
    /// Its op, in the body of the table.
    pub op: OpId,
    /// The calls that it makes, in order.
    pub calls: Vec<CallSite>,
    /// The calls that are made of it.
    pub callers: Vec<CallSite>,
    /// Whether it may be called from elsewhere too, because it is public or something else names it.
    pub is_exposed: bool,
    /// Whether its calls can lead back to it.
    pub is_recursive: bool,
    /// The length of the longest chain of calls from it, without those that lead back.
    pub height: usize,
}

/// One call.
#[derive(Clone, Copy, Debug)]
pub struct CallSite {
    /// The function that makes it.
    pub caller: usize,
    /// The function that it calls.
    pub callee: usize,
    /// The call, in the body of the caller.
    pub op: OpId,
}

/// What one op of the table holds.
struct Contents {
    calls: Vec<NamedCall>,
    /// The symbols that it names in any other way.
    references: Vec<Text>,
}

struct NamedCall {
    op: OpId,
    callee: Text,
}

impl CallGraph {
    /// The graph of `table`, whose regions are in `body`.
    pub fn of(table: Op<'_>, body: &Body) -> Self {
        let context = table.context();
        let mut children = Vec::new();
        for &root in body.roots() {
            children.extend(body.region(context, root).blocks().flat_map(Block::ops));
        }
        let mut graph = Self::default();
        for &op in &children {
            if let Some(name) = function_name(op) {
                graph.positions.insert(name, graph.functions.len());
                graph.functions.push(Function {
                    op: op.id(),
                    calls: Vec::new(),
                    callers: Vec::new(),
                    is_exposed: !op.is_discardable(),
                    is_recursive: false,
                    height: 0,
                });
            }
        }
        let scanned = threads::map_with(
            &children,
            || References::new(context),
            |references, &op| scan(op, references),
        );
        for (op, contents) in children.into_iter().zip(scanned) {
            if let Some(caller) = function_name(op).and_then(|name| graph.find(name)) {
                graph.add_calls(caller, contents.calls);
            }
            graph.expose(contents.references);
        }
        let mut references = References::new(context);
        references.add_attr(table.attributes());
        graph.expose(references.take_names());
        graph.find_heights();
        graph
    }

    fn add_calls(&mut self, caller: usize, calls: Vec<NamedCall>) {
        for NamedCall { op, callee } in calls {
            if let Some(callee) = self.find(callee) {
                let site = CallSite { caller, callee, op };
                self.functions[caller].calls.push(site);
                self.functions[callee].callers.push(site);
            }
        }
    }

    /// Says that the functions of these names may be called from elsewhere.
    pub fn expose(&mut self, names: impl IntoIterator<Item = Text>) {
        for name in names {
            if let Some(function) = self.find(name) {
                self.functions[function].is_exposed = true;
            }
        }
    }

    fn find_heights(&mut self) {
        let mut edges = DiGraph::<(), ()>::new();
        for _ in &self.functions {
            edges.add_node(());
        }
        for call in self.functions.iter().flat_map(|function| &function.calls) {
            edges.add_edge(NodeIndex::new(call.caller), NodeIndex::new(call.callee), ());
        }
        // Callees come first. Unlike Tarjan's, this algorithm does not recurse.
        let mut is_done = vec![false; self.functions.len()];
        for cycle in petgraph::algo::kosaraju_scc(&edges) {
            let mut height = 0;
            let mut is_recursive = false;
            for callee in cycle.iter().flat_map(|&member| edges.neighbors(member)) {
                if is_done[callee.index()] {
                    height = height.max(self.functions[callee.index()].height + 1);
                } else {
                    is_recursive = true;
                }
            }
            for member in cycle {
                is_done[member.index()] = true;
                self.functions[member.index()].height = height;
                self.functions[member.index()].is_recursive = is_recursive;
            }
        }
    }

    /// The functions, in order.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// The function of this name.
    pub fn find(&self, name: Text) -> Option<usize> {
        self.positions.get(&name).copied()
    }

    /// Every function, each after those that it calls, unless they lead back to it.
    pub fn callees_first(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.functions.len()).collect();
        order.sort_by_key(|&function| self.functions[function].height);
        order
    }

    /// By function: whether it is one of `starts`, or calls from one of them can lead to it.
    pub fn reached_from(&self, starts: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut is_reached = vec![false; self.functions.len()];
        let mut pending = Vec::from_iter(starts);
        while let Some(function) = pending.pop() {
            if !std::mem::replace(&mut is_reached[function], true) {
                pending.extend(
                    self.functions[function]
                        .calls
                        .iter()
                        .map(|call| call.callee),
                );
            }
        }
        is_reached
    }
}

fn function_name(op: Op<'_>) -> Option<Text> {
    if op.has(Traits::FUNCTION) && op.has(Traits::ISOLATED) {
        op.symbol_name()
    } else {
        None
    }
}

fn scan(top: Op<'_>, references: &mut References<'_>) -> Contents {
    let context = top.context();
    let own_body = function_name(top).and_then(|_| top.body().inner(top.id()));
    let mut calls = Vec::new();
    top.walk(&mut |op| {
        if op.attrs().is_empty() && op.opaque_properties().is_none() {
            return;
        }
        let is_own = own_body.is_some_and(|body| std::ptr::eq(body, op.body()));
        if is_own
            && let Some(call) = op.interface::<CallLike>()
            && let Some(callee) = op.callee_name()
        {
            calls.push(NamedCall {
                op: op.id(),
                callee,
            });
            for entry in op.attrs() {
                if entry.name.as_str(context) != call.callee_property() {
                    references.add_attr(entry.value);
                }
            }
        } else {
            references.add_attr(op.attributes());
            if let Some(properties) = op.opaque_properties() {
                references.add_attr(properties);
            }
        }
    });
    Contents {
        calls,
        references: references.take_names(),
    }
}
