//! The blocks of a function, numbered in the order of the binary.

use crate::binary::{FunctionSpan, Inst, instructions};
use crate::grammar::op;
use crate::validate::facts::Facts;
use crate::validate::findings::{Result, Violation, require};
use std::ops::Range;

pub(super) struct Block<'w> {
    pub(super) label: Inst<'w>,
    pub(super) end: Inst<'w>,
    pub(super) merge_instruction: Option<Inst<'w>>,
    pub(super) merge: Option<usize>,
    /// If it is a loop's header.
    pub(super) continue_target: Option<usize>,
    /// Among the graph's targets.
    targets: Range<usize>,
}

pub(super) struct Graph<'w> {
    pub(super) blocks: Vec<Block<'w>>,
    targets: Vec<usize>,
}

impl<'w> Graph<'w> {
    /// Also checks where the phis and variables stand.
    pub(super) fn new(facts: &Facts<'w>, span: FunctionSpan<'_>) -> Result<Self> {
        let mut graph = Self {
            blocks: Vec::with_capacity(span.block_count),
            targets: Vec::new(),
        };
        let mut is_at_start = false;
        let mut follows_other = false;
        for inst in instructions(facts.index.words, span.head.end, span.end) {
            let is_entry = graph.blocks.len() == 1;
            match inst.opcode {
                op::Label => {
                    graph.blocks.push(Block {
                        label: inst,
                        end: inst,
                        merge_instruction: None,
                        merge: None,
                        continue_target: None,
                        targets: 0..0,
                    });
                    is_at_start = true;
                    follows_other = false;
                }
                op::Phi => require(
                    inst,
                    is_at_start && !follows_other && !is_entry,
                    "a phi must be at the start of a block, and not of the first",
                )?,
                op::Variable => require(
                    inst,
                    is_at_start && is_entry,
                    "a variable must be at the start of its function's first block",
                )?,
                op::Line | op::NoLine | op::UntypedVariableKHR => {}
                op::ExtInst | op::ExtInstWithForwardRefsKHR => {
                    let is_debug_info = facts.index.resolve(inst)?.opcode.set().is_debug_info();
                    require(
                        inst,
                        is_debug_info || !graph.blocks.is_empty(),
                        "this must be inside a block",
                    )?;
                    follows_other |= !is_debug_info;
                }
                opcode => {
                    is_at_start = false;
                    let Some(block) = graph.blocks.last_mut() else {
                        continue;
                    };
                    if matches!(opcode, op::SelectionMerge | op::LoopMerge) {
                        block.merge_instruction = Some(inst);
                    } else {
                        block.end = inst;
                    }
                }
            }
        }
        for node in 0..graph.blocks.len() {
            graph.link(facts, node)?;
        }
        Ok(graph)
    }

    fn link(&mut self, facts: &Facts<'w>, node: usize) -> Result {
        let end = self.blocks[node].end;
        let start = self.targets.len();
        let labels = match end.opcode {
            op::Branch => 0..1,
            op::BranchConditional => 1..3,
            op::Switch => 1..2,
            _ => 0..0,
        };
        for position in labels {
            self.targets
                .push(self.node_of(facts, end, end.word(position))?);
        }
        if end.opcode == op::Switch {
            for (_, label) in facts.index.cases(end)? {
                self.targets.push(self.node_of(facts, end, label)?);
            }
        }
        self.blocks[node].targets = start..self.targets.len();
        if let Some(merge) = self.blocks[node].merge_instruction {
            self.blocks[node].merge = Some(self.node_of(facts, merge, merge.word(0))?);
            if merge.opcode == op::LoopMerge {
                self.blocks[node].continue_target =
                    Some(self.node_of(facts, merge, merge.word(1))?);
            }
        }
        Ok(())
    }

    fn node_of(&self, facts: &Facts<'_>, user: Inst<'_>, label: u32) -> Result<usize> {
        let found = self
            .blocks
            .binary_search_by_key(&facts.index.offset_of(label), |block| block.label.offset);
        found.map_err(|_| {
            Violation::at(
                user.offset,
                "this names something that is not a block of its function",
            )
        })
    }

    /// The blocks that `node` branches to. A switch has its default first.
    pub(super) fn targets(&self, node: usize) -> &[usize] {
        &self.targets[self.blocks[node].targets.clone()]
    }

    /// Those, and the blocks that its merge instruction names. The specification's structural rules follow these edges.
    pub(super) fn structural_targets(&self, node: usize) -> impl Iterator<Item = usize> {
        let block = &self.blocks[node];
        self.targets(node)
            .iter()
            .copied()
            .chain(block.merge)
            .chain(block.continue_target)
    }
}
