//! Selections and loops as regions.
//!
//! The block around such an op goes on inside it, and the op's last block goes on after it, so
//! neither adds a block to the binary.

use super::branch::Branch;
use super::debug_attrs::has_only_debug_attrs;
use crate::grammar::{LoopControl, SelectionControl};
use koine_ir::interfaces::{Exit, RegionFlow};
use koine_ir::verify::expect_types;
use koine_ir::{Block, Diagnostic, Op};

koine_ir::ops! {
    /// A selection. Its first block holds the header's branch, and its last is the merge block,
    /// which holds only a `spirv.mlir.merge`.
    pub Selection = "spirv.mlir.selection"() -> (variadic outputs) {
        properties(selection_control: SelectionControl = SelectionControl::None),
        regions(body),
        traits(IN_FUNCTION | NO_REGION_ARGUMENTS | FIXED_BLOCKS | OWN_DEFAULTS),
        implements(RegionFlow::ONCE),
        format("(`control` `(` keyword($selection_control)^ `)`)? (`->` type($outputs)^)? attr-dict-with-keyword $body"),
        fits_mlir_syntax(has_only_debug_attrs),
        verify_regions(|op, _| verify_merge_block(*op)),
    }

    /// A loop. Its first block only branches to the second, the header. Its last is the merge block,
    /// which holds only a `spirv.mlir.merge`, and the one before that is the continue target.
    pub Loop = "spirv.mlir.loop"() -> (variadic outputs) {
        properties(loop_control: LoopControl = LoopControl::None),
        regions(body),
        traits(IN_FUNCTION | NO_REGION_ARGUMENTS | FIXED_BLOCKS | OWN_DEFAULTS),
        implements(RegionFlow::ONCE),
        format("(`control` `(` keyword($loop_control)^ `)`)? (`->` type($outputs)^)? attr-dict-with-keyword $body"),
        fits_mlir_syntax(has_only_debug_attrs),
        verify_regions(|op, _| verify_loop(*op)),
    }

    /// Ends a selection or a loop, with the values that are used after it. It is no instruction.
    pub Merge = "spirv.mlir.merge"(variadic values) {
        traits(TERMINATOR),
        effects(PURE),
        implements(Exit::YIELD),
        parents(&["spirv.mlir.selection", "spirv.mlir.loop"]),
        format("attr-dict ($values^ `:` type($values))?"),
    }
}

fn verify_merge_block(op: Op<'_>) -> Result<(), Diagnostic> {
    let Some(last) = op.region(0).last_block() else {
        return op.require(
            op.results().is_empty(),
            "has no blocks, so it can have no results",
        );
    };
    let merge = last.first_op().filter(|first| first.is(Merge::DEF));
    let merge =
        merge.ok_or_else(|| op.error("needs a last block that holds only a `spirv.mlir.merge`"))?;
    op.require(!last.is_entry(), "needs a block before its merge block")?;
    let mut others = op
        .region(0)
        .blocks()
        .filter(|&block| block != last)
        .filter_map(Block::last_op);
    op.require(
        !others.any(|end| end.is(Merge::DEF)),
        "can have a `spirv.mlir.merge` only in its last block",
    )?;
    expect_types(
        op,
        "the operands of its `spirv.mlir.merge`",
        merge.operands().types(),
        op.results().types(),
    )
}

fn verify_loop(op: Op<'_>) -> Result<(), Diagnostic> {
    verify_merge_block(op)?;
    let blocks: Vec<_> = op.region(0).blocks().collect();
    let [entry, header, ref body @ .., continue_target, _] = *blocks else {
        return op.require(
            blocks.is_empty(),
            "needs at least an entry, a header, a continue target and a merge block",
        );
    };
    let goes_to_header = |block: Block<'_>| {
        block
            .last_op()
            .is_some_and(|end| end.branch_targets().any(|target| target == header))
    };
    let enters = entry
        .first_op()
        .is_some_and(|first| first.is(Branch::DEF) && first.successors().len() == 1)
        && goes_to_header(entry);
    op.require(
        enters,
        "needs a first block that holds only a `spirv.Branch` to the second",
    )?;
    op.require(
        goes_to_header(continue_target),
        "needs its last block but one, the continue target, to branch to the header",
    )?;
    op.require(
        !body
            .iter()
            .chain([&header])
            .any(|&block| goes_to_header(block)),
        "can go back to its header only from its continue target",
    )
}
