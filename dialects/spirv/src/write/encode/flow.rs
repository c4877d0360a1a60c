//! What is known of a function's blocks while they are encoded.

use crate::grammar::Opcode;
use crate::write::code::Word;
use koine_ir::{Body, Location};
use rustc_hash::{FxHashMap, FxHashSet};

/// A merge instruction that waits for its branch.
pub(crate) struct Merge {
    pub(crate) opcode: Opcode,
    pub(crate) words: Vec<Word>,
    pub(crate) location: Location,
}

/// A branch to a block that has phis.
pub(crate) struct Incoming {
    /// The label of the block that it ends.
    pub(crate) parent: u32,
    /// One for each phi.
    pub(crate) ids: Vec<u32>,
}

/// Where a phi goes among the words, once the branches to its block are known.
pub(crate) struct Phi {
    pub(crate) position: usize,
    pub(crate) label: u32,
    pub(crate) index: usize,
    pub(crate) ty: Word,
    pub(crate) id: u32,
    pub(crate) location: Location,
}

#[derive(Default)]
pub(crate) struct Flow {
    /// By block.
    pub(crate) labels: Vec<Option<u32>>,
    /// By block: its place in its region.
    pub(crate) positions: Vec<usize>,
    /// The label of the block being written.
    pub(crate) current: u32,
    pub(crate) phis: Vec<Phi>,
    /// The first of the current block's phis that has no position yet.
    pub(crate) unplaced: usize,
    /// By the label of their target.
    pub(crate) incoming: FxHashMap<u32, Vec<Incoming>>,
    /// The merge instruction of the loop whose header is being written.
    pub(crate) loop_merge: Option<Merge>,
    /// Whether the function's variables have all been written.
    pub(crate) has_hoisted: bool,
    /// The labels and phis that have the name which the text gives them.
    pub(crate) named: FxHashSet<u32>,
}

impl Flow {
    pub(crate) fn new(body: &Body) -> Self {
        Self {
            labels: vec![None; body.block_capacity()],
            positions: vec![0; body.block_capacity()],
            ..Self::default()
        }
    }
}
