//! Checks where an op stands, where it branches to, and the shape of its regions.

use super::{Scope, expect_types};
use crate::definition::{OpDef, Traits};
use crate::{Block, Diagnostic, Op, Region};

#[inline(always)]
pub(super) fn check_position<'a>(
    op: Op<'a>,
    def: &OpDef,
    scope: &Scope<'a>,
) -> Result<(), Diagnostic> {
    if def.has(Traits::TERMINATOR) && op.next().is_some() {
        return Err(op.error("must be the last op in its block"));
    }
    if !def.parent_names().is_empty()
        && !scope
            .parent_of(op)
            .is_some_and(|parent| def.parent_names().contains(&parent.name()))
    {
        return Err(op.error(format_args!(
            "must be directly inside `{}`",
            def.parent_names().join("` or `")
        )));
    }
    if def.has(Traits::IN_SYMBOL_TABLE) || def.has(Traits::SYMBOL) && op.symbol_name().is_some() {
        let parent = scope.parent_of(op).and_then(Op::def);
        if parent.is_some_and(|parent| !parent.has(Traits::SYMBOL_TABLE)) {
            return Err(op.error("must be directly inside a module"));
        }
    }
    Ok(())
}

pub(super) fn check_successors(op: Op<'_>) -> Result<(), Diagnostic> {
    if op.successors().len() == 0 {
        return Ok(());
    }
    if op.next().is_some() {
        return Err(op.error("has successors, so it must be the last op in its block"));
    }
    for successor in op.successors() {
        if successor.region() != op.block().and_then(Block::region) {
            return Err(op.error("branches to a block of another region"));
        }
        if successor.is_entry() {
            return Err(op.error("branches to the entry block of its region"));
        }
    }
    Ok(())
}

/// It runs after the op's own rule, which may be what makes its operand lists meaningful.
pub(super) fn check_successor_operands(op: Op<'_>) -> Result<(), Diagnostic> {
    for (successor, operands) in op
        .successors()
        .zip(op.successor_operands().unwrap_or_default())
    {
        expect_types(
            op,
            "the values that it passes to its successor",
            operands.types(),
            successor.arguments().types(),
        )?;
    }
    Ok(())
}

pub(super) fn check_regions(op: Op<'_>) -> Result<(), Diagnostic> {
    if op.has(Traits::ISOLATED) && op.regions().any(|region| region.op().is_some()) {
        return Err(op.error("is isolated from above, so its regions must be in a body of its own"));
    }
    for region in op.regions() {
        if region.has_many_blocks()
            && (op.has(Traits::SINGLE_BLOCK) || op.has(Traits::GRAPH_REGIONS))
        {
            return Err(op.error("must have a single block in each region"));
        }
        if op.has(Traits::NO_REGION_ARGUMENTS)
            && region
                .entry()
                .is_some_and(|entry| !entry.arguments().is_empty())
        {
            return Err(op.error("must have no arguments in its entry block"));
        }
        if let Some(terminator) = op.def().and_then(OpDef::terminator)
            && let Some(block) = region.entry()
            && !block.last_op().is_some_and(|last| last.is(terminator))
        {
            return Err(op.error(format_args!(
                "needs its regions to end with `{}`",
                terminator.name()
            )));
        }
    }
    Ok(())
}

pub(super) fn check_terminator(
    owner: Op<'_>,
    region: Region<'_>,
    block: Block<'_>,
) -> Result<(), Diagnostic> {
    let may_lack_one =
        !region.has_many_blocks() && owner.def().is_none_or(|def| def.has(Traits::NO_TERMINATOR));
    match block.last_op() {
        _ if may_lack_one => Ok(()),
        None => Err(owner.error("has an empty block, which needs at least a terminator")),
        Some(last) if last.def().is_some_and(|def| !def.has(Traits::TERMINATOR)) => {
            Err(last.error("ends its block, but is not a terminator"))
        }
        Some(_) => Ok(()),
    }
}
