//! Splits a function into its blocks, and finds the edges between them.

use crate::binary::{Fault, FunctionSpan, Index, Inst, Line, instructions};
use crate::grammar::{Opcode, op};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A merge instruction, with its blocks by position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Header<'w> {
    pub(crate) inst: Inst<'w>,
    pub(crate) merge: usize,
    pub(crate) continue_target: Option<usize>,
}

/// A debug instruction that is in a function, but in none of its blocks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stray<'w> {
    pub(crate) inst: Inst<'w>,
    pub(crate) line: Option<Line>,
}

#[derive(Debug)]
pub(crate) struct BasicBlock<'w> {
    pub(crate) label: Inst<'w>,
    pub(crate) terminator: Inst<'w>,
    /// The line in force at its start.
    pub(crate) line: Option<Line>,
    pub(crate) phis: Vec<Inst<'w>>,
    pub(crate) header: Option<Header<'w>>,
    pub(crate) targets: SmallVec<[usize; 2]>,
    pub(crate) after_terminator: Vec<Stray<'w>>,
}

impl BasicBlock<'_> {
    /// Its targets, and the blocks that its merge instruction names.
    pub(crate) fn mentions(&self) -> impl Iterator<Item = usize> + Clone {
        let merge = self.header.map(|header| header.merge);
        let continue_target = self.header.and_then(|header| header.continue_target);
        self.targets
            .iter()
            .copied()
            .chain(merge)
            .chain(continue_target)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Blocks<'w> {
    pub(crate) parameters: Vec<Inst<'w>>,
    pub(crate) before_first_label: Vec<Stray<'w>>,
    pub(crate) all: Vec<BasicBlock<'w>>,
    /// The offset of each block's label. Searching these touches far less memory than searching the blocks.
    starts: SmallVec<[u32; 12]>,
    /// By the blocks at the ends of an edge: the id that each phi takes along it.
    incoming: FxHashMap<(usize, usize), SmallVec<[u32; 4]>>,
}

fn shapes_blocks(opcode: Opcode) -> bool {
    opcode.is_terminator()
        || matches!(
            opcode,
            op::Label | op::Phi | op::SelectionMerge | op::LoopMerge
        )
}

/// The offset of the first instruction of a function that no variable can follow.
fn end_of_variables(index: &Index<'_>, span: FunctionSpan<'_>) -> usize {
    let may_precede = |inst: &Inst<'_>| {
        matches!(
            inst.opcode,
            op::FunctionParameter | op::Label | op::Line | op::NoLine | op::Undef | op::Nop
        ) || index
            .resolve(*inst)
            .is_ok_and(|resolved| resolved.opcode.may_precede_variables())
    };
    instructions(index.words, span.head.end, span.end)
        .find(|inst| !may_precede(inst))
        .map_or(span.end, |inst| inst.offset)
}

impl<'w> Blocks<'w> {
    pub(crate) fn new(index: &Index<'w>, span: FunctionSpan<'w>) -> Result<Self, Fault> {
        let mut blocks = Self {
            all: Vec::with_capacity(span.block_count),
            ..Self::default()
        };
        let mut line = span.line;
        let mut open: Option<BasicBlock<'w>> = None;
        let end_of_variables = end_of_variables(index, span);
        let mut rest = instructions(index.words, span.head.end, span.end);
        while let Some(inst) = rest.next() {
            match (inst.opcode, &mut open) {
                (op::Line, None) => line = Some(inst.split()?.0),
                (op::NoLine, None) => line = None,
                (op::FunctionParameter, None) if blocks.all.is_empty() => {
                    blocks.parameters.push(inst)
                }
                (op::Label, None) => {
                    open = Some(BasicBlock {
                        label: inst,
                        terminator: inst,
                        line: line.take(),
                        phis: Vec::new(),
                        header: None,
                        targets: SmallVec::new(),
                        after_terminator: Vec::new(),
                    });
                }
                (_, None)
                    if span.block_count != 0 && index.resolve(inst)?.opcode.is_non_semantic() =>
                {
                    match blocks.all.last_mut() {
                        Some(block) => block.after_terminator.push(Stray { inst, line }),
                        None => blocks.before_first_label.push(Stray { inst, line }),
                    }
                }
                (_, None) => return Err(inst.fault("it must be inside a block")),
                (op::Label, Some(_)) => {
                    return Err(inst.fault("the block before it has no terminator"));
                }
                (opcode, Some(block)) if opcode.is_terminator() => {
                    block.terminator = inst;
                    blocks.all.extend(open.take());
                }
                (op::Line | op::NoLine, Some(_)) => {}
                (
                    _,
                    Some(BasicBlock {
                        header: Some(header),
                        ..
                    }),
                ) => {
                    return Err(header
                        .inst
                        .fault("it must come just before its block's branch"));
                }
                (op::Phi, Some(_)) if blocks.all.is_empty() => {
                    return Err(inst.fault("it cannot be in the first block"));
                }
                (op::Phi, Some(block)) => block.phis.push(inst),
                (op::SelectionMerge | op::LoopMerge, Some(block)) => {
                    block.header = Some(Header {
                        inst,
                        merge: 0,
                        continue_target: None,
                    })
                }
                (opcode, _) if opcode.is_variable() && inst.offset > end_of_variables => {
                    return Err(inst.fault("it must be at the start of its function"));
                }
                _ => {
                    rest.skip_while_opcode(|opcode| !shapes_blocks(opcode) && !opcode.is_variable())
                }
            }
        }
        if let Some(block) = open {
            return Err(block.label.fault("its block has no terminator"));
        }
        blocks.starts = blocks
            .all
            .iter()
            .map(|block| block.label.offset as u32)
            .collect();
        for block in 0..blocks.all.len() {
            blocks.link(index, block)?;
        }
        for block in 0..blocks.all.len() {
            blocks.read_phis(index, block)?;
        }
        Ok(blocks)
    }

    /// The parameters for the first block, and the phis for any other.
    pub(crate) fn arguments_of(&self, block: usize) -> &[Inst<'w>] {
        if block == 0 {
            &self.parameters
        } else {
            &self.all[block].phis
        }
    }

    /// The block that holds the instruction at `offset`. Parameters belong to the first.
    #[inline]
    pub(crate) fn at(&self, offset: usize) -> usize {
        self.starts
            .partition_point(|&start| start as usize <= offset)
            .saturating_sub(1)
    }

    fn labelled(&self, index: &Index<'_>, user: Inst<'_>, label: u32) -> Result<usize, Fault> {
        if let Ok(block) = self.starts.binary_search(&(index.offset_of(label) as u32)) {
            return Ok(block);
        }
        index.require(user, label)?;
        Err(user.fault(format_args!("%{label} is not a block of this function")))
    }

    fn link(&mut self, index: &Index<'w>, block: usize) -> Result<(), Fault> {
        let BasicBlock {
            terminator,
            mut header,
            ..
        } = self.all[block];
        let target = |user: Inst<'_>, label: u32| match self.labelled(index, user, label)? {
            0 => Err(user.fault("it names the function's first block")),
            block => Ok(block),
        };
        let labels: SmallVec<[u32; 2]> = match terminator.opcode {
            op::Branch => terminator.split::<1>()?.0[..].into(),
            op::BranchConditional => terminator.split::<3>()?.0[1..].into(),
            op::Switch => [terminator.split::<2>()?.0[1]]
                .into_iter()
                .chain(index.cases(terminator)?.map(|(_, label)| label))
                .collect(),
            _ => SmallVec::new(),
        };
        if let Some(Header {
            inst,
            merge,
            continue_target,
        }) = &mut header
        {
            index.for_each_piece(*inst, &mut |_| Ok(()))?;
            if labels.is_empty() {
                return Err(inst.fault("it must be followed by a branch"));
            }
            *merge = target(*inst, inst.operands[0])?;
            if inst.opcode == op::LoopMerge {
                *continue_target = Some(target(*inst, inst.operands[1])?);
            }
        }
        let mut targets = SmallVec::<[usize; 2]>::new();
        for label in labels {
            targets.push(target(terminator, label)?);
        }
        for &target in &targets {
            if !self.all[target].phis.is_empty() {
                self.incoming.insert((block, target), SmallVec::new());
            }
        }
        self.all[block].targets = targets;
        self.all[block].header = header;
        Ok(())
    }

    fn read_phis(&mut self, index: &Index<'w>, block: usize) -> Result<(), Fault> {
        for position in 0..self.all[block].phis.len() {
            let phi = self.all[block].phis[position];
            let (pairs, []) = phi.operands.as_chunks() else {
                return Err(phi.fault("its last value has no block"));
            };
            for &[value, label] in pairs {
                let parent = self.labelled(index, phi, label)?;
                let values = self.incoming.get_mut(&(parent, block));
                let values = values.ok_or_else(|| {
                    phi.fault(format_args!("%{label} does not branch to its block"))
                })?;
                if values.len() == position {
                    values.push(value);
                }
                if values.get(position).is_some_and(|&first| first != value) {
                    return Err(phi.fault(format_args!(
                        "it has two values for the branch from %{label}"
                    )));
                }
            }
        }
        Ok(())
    }

    /// The id that each phi of `to` takes when control comes from `from`.
    pub(crate) fn arguments(&self, from: usize, to: usize) -> Result<&[u32], Fault> {
        let phis = &self.all[to].phis;
        if phis.is_empty() {
            return Ok(&[]);
        }
        let values: &[u32] = match self.incoming.get(&(from, to)) {
            Some(values) => values,
            None => &[],
        };
        match phis.get(values.len()) {
            Some(phi) => Err(phi.fault(format_args!(
                "it has no value for the branch from %{}",
                self.all[from].label.id
            ))),
            None => Ok(values),
        }
    }
}
