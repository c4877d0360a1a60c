//! Which functions each entry point may reach.

use crate::validate::site::Uses;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, Walker};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(in crate::validate) struct Reach<'u> {
    /// By the ids of functions.
    pub(in crate::validate) calls: DiGraphMap<u32, (), FxBuildHasher>,
    pub(in crate::validate) functions: &'u [Uses],
    by_id: FxHashMap<u32, &'u Uses>,
}

impl<'u> Reach<'u> {
    pub(in crate::validate) fn new(functions: &'u [Uses]) -> Self {
        let mut reach = Self {
            calls: DiGraphMap::default(),
            functions,
            by_id: FxHashMap::default(),
        };
        for uses in functions {
            reach.by_id.insert(uses.function, uses);
            reach.calls.add_node(uses.function);
            for call in &uses.calls {
                reach.calls.add_edge(uses.function, call.target, ());
            }
        }
        reach
    }

    /// `function`, and all that it calls, directly or not.
    pub(in crate::validate) fn from(&self, function: u32) -> Vec<&'u Uses> {
        let reached = Dfs::new(&self.calls, function).iter(&self.calls);
        reached
            .filter_map(|id| self.by_id.get(&id).copied())
            .collect()
    }
}
