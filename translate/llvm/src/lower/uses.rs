//! What the functions that have been lowered refer to.

use crate::tree::GlobalId;
use indexmap::IndexMap;
use koine_spirv::grammar::BuiltIn;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::Dfs;

pub(crate) struct Uses {
    /// By global.
    is_used: Vec<bool>,
    /// A node for each global, and an edge from each function to those that call it.
    callers: DiGraph<(), ()>,
    /// The functions that read each built-in variable.
    readers: IndexMap<BuiltIn, Vec<GlobalId>>,
}

impl Uses {
    pub(super) fn new(global_count: usize) -> Self {
        let mut callers = DiGraph::with_capacity(global_count, 0);
        for _ in 0..global_count {
            callers.add_node(());
        }
        Self {
            is_used: vec![false; global_count],
            callers,
            readers: IndexMap::new(),
        }
    }

    pub(super) fn add(&mut self, id: GlobalId) {
        self.is_used[id.0] = true;
    }

    pub(super) fn add_call(&mut self, caller: GlobalId, callee: GlobalId) {
        self.add(callee);
        self.callers
            .add_edge(NodeIndex::new(callee.0), NodeIndex::new(caller.0), ());
    }

    /// Returns whether `reader` is the first to read `built_in`.
    pub(super) fn add_read(&mut self, reader: GlobalId, built_in: BuiltIn) -> bool {
        let readers = self.readers.entry(built_in).or_default();
        readers.push(reader);
        readers.len() == 1
    }

    pub(super) fn is_used(&self, id: GlobalId) -> bool {
        self.is_used[id.0]
    }

    pub(super) fn is_called(&self, id: GlobalId) -> bool {
        self.callers
            .neighbors(NodeIndex::new(id.0))
            .next()
            .is_some()
    }

    pub(super) fn built_in_count(&self) -> usize {
        self.readers.len()
    }

    /// By global: the built-in variables that it reads, or what it calls does.
    pub(super) fn built_ins_reached(&self) -> Vec<Vec<BuiltIn>> {
        let mut reached = vec![Vec::new(); self.is_used.len()];
        for (&built_in, readers) in &self.readers {
            let mut walk = Dfs::empty(&self.callers);
            for reader in readers {
                walk.move_to(NodeIndex::new(reader.0));
                while let Some(function) = walk.next(&self.callers) {
                    reached[function.index()].push(built_in);
                }
            }
        }
        reached
    }
}
