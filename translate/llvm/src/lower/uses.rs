//! What the functions that have been lowered refer to.

use crate::tree::GlobalId;
use koine_spirv::grammar::BuiltIn;
use rustc_hash::FxHashSet;

pub(crate) struct Uses {
    /// By global. A function is used only by a call.
    is_used: Vec<bool>,
    built_ins: FxHashSet<BuiltIn>,
}

impl Uses {
    pub(super) fn new(global_count: usize) -> Self {
        Self {
            is_used: vec![false; global_count],
            built_ins: FxHashSet::default(),
        }
    }

    pub(super) fn add(&mut self, id: GlobalId) {
        self.is_used[id.0] = true;
    }

    /// Returns whether this is the first read of `built_in`.
    pub(super) fn add_read(&mut self, built_in: BuiltIn) -> bool {
        self.built_ins.insert(built_in)
    }

    pub(super) fn is_used(&self, id: GlobalId) -> bool {
        self.is_used[id.0]
    }

    pub(super) fn built_in_count(&self) -> usize {
        self.built_ins.len()
    }
}
