//! Which function calls which, as the check of each has found.

use crate::validate::site::Uses;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, Walker};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(in crate::validate) struct Calls<'u> {
    /// By the ids of functions.
    pub(in crate::validate) graph: DiGraphMap<u32, (), FxBuildHasher>,
    pub(in crate::validate) functions: &'u [Uses],
    by_id: FxHashMap<u32, &'u Uses>,
}

impl<'u> Calls<'u> {
    pub(in crate::validate) fn new(functions: &'u [Uses]) -> Self {
        let mut calls = Self {
            graph: DiGraphMap::default(),
            functions,
            by_id: FxHashMap::default(),
        };
        for uses in functions {
            calls.by_id.insert(uses.function, uses);
            calls.graph.add_node(uses.function);
            for call in &uses.calls {
                calls.graph.add_edge(uses.function, call.target, ());
            }
        }
        calls
    }

    /// `function`, and all that it calls, directly or not.
    pub(in crate::validate) fn from(&self, function: u32) -> Vec<&'u Uses> {
        let reached = Dfs::new(&self.graph, function).iter(&self.graph);
        reached
            .filter_map(|id| self.by_id.get(&id).copied())
            .collect()
    }
}
