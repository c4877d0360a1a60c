//! Reading and replacing the branch at the end of a block.

use crate::attributes::LINE;
use crate::ops::{Branch, CONTROL_PARAMETERS, Merges, Undef};
use koine_ir::interfaces::Target;
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, Block, BlockId, Op, OpId, ValueId};

/// One edge of a branch.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Jump {
    pub(super) target: BlockId,
    pub(super) arguments: Vec<ValueId>,
}

pub(super) fn jumps(branch: Op<'_>) -> Vec<Jump> {
    let mut jumps = Vec::new();
    for edge in branch.edges().unwrap_or_default() {
        if let Target::Block(target) = edge.target {
            let arguments = branch.operands().slice(edge.operands).ids().collect();
            jumps.push(Jump { target, arguments });
        }
    }
    jumps
}

/// The terminator of a verified block.
pub(super) fn end_of<'a>(function: &'a Rewriter<'_>, block: BlockId) -> Op<'a> {
    function
        .block(block)
        .last_op()
        .expect("a block of a function has a terminator")
}

/// Where `block` goes, if it ends in a `spirv.Branch` without a merge instruction.
pub(super) fn plain_target(block: Block<'_>) -> Option<BlockId> {
    let end = block.last_op()?;
    if !end.is(Branch::DEF) || end.successors().len() != 1 {
        return None;
    }
    Some(end.successors().next()?.id())
}

/// Replaces the terminator `old` by a `spirv.Branch` with the same line, and returns that.
pub(super) fn replace_by_jump(function: &mut Rewriter<'_>, old: OpId, jump: &Jump) -> OpId {
    let line = function.op(old).attr(LINE);
    let mut branch = function.before(old).start(Branch::DEF);
    branch
        .operands(jump.arguments.iter().copied())
        .successor(jump.target)
        .attr(LINE, line);
    let new = function.insert(&mut branch);
    function.erase(old);
    new
}

/// The merge instruction of a branch, with the parameters of its controls.
#[derive(Clone, Copy)]
pub(super) struct Carried {
    merges: Option<Merges>,
    parameters: Option<Attr>,
}

impl Carried {
    pub(super) fn by(branch: Op<'_>) -> Self {
        Self {
            merges: Merges::of(branch),
            parameters: branch.attr(CONTROL_PARAMETERS),
        }
    }

    pub(super) fn give_to(self, function: &mut Rewriter<'_>, branch: OpId) {
        Merges::set(function, branch, self.merges);
        function.set_attr(branch, CONTROL_PARAMETERS, self.parameters);
    }
}

/// A jump to `target` whose arguments are all undefined. They go where new ops do.
pub(super) fn undefined_jump(function: &mut Rewriter<'_>, target: BlockId) -> Jump {
    let types: Vec<_> = function.block(target).arguments().types().collect();
    let arguments = types
        .into_iter()
        .map(|ty| Undef::build(function, ty))
        .collect();
    Jump { target, arguments }
}

/// Makes `branch` name `new` wherever it names `old`.
pub(super) fn retarget(function: &mut Rewriter<'_>, branch: OpId, old: BlockId, new: BlockId) {
    let named = function.op(branch).successors().map(Block::id);
    let successors: Vec<_> = named
        .map(|block| if block == old { new } else { block })
        .collect();
    function.body_mut().set_successors(branch, &successors);
}
