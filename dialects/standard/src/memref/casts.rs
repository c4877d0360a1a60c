//! The ops that give a memref another type, or promise something about it.

use super::{VIEW, expect_same_space};
use crate::common::constraints::{ANY_MEMREF, MEMREF, POWER_OF_TWO};
use crate::common::{Layout, Shaped, are_compatible, checks, sizes};
use koine_ir::transform::Rewriter;
use koine_ir::{Context, Diagnostic, OpId, ops};

ops! {
    /// Gives the same memref a type that says more or less about its rank, sizes and strides.
    pub Cast = "memref.cast"(source: ANY_MEMREF) -> (result: ANY_MEMREF) {
        effects(PURE),
        format("$source attr-dict `:` type($source) `to` type($result)"),
        result_names(&["cast"]),
        verify_types(verify_cast),
        implements(sizes::IF_ALL_STATIC, VIEW, sizes::OF_OPERAND_TYPE),
        fold(|op| sizes::fold_round_trip(*op, |inner| inner.is(Cast::DEF))),
    }

    /// Gives the same memref in another memory space.
    pub MemorySpaceCast = "memref.memory_space_cast"(source: ANY_MEMREF) -> (result: ANY_MEMREF) {
        traits(SPECULATABLE),
        effects(PURE),
        format("$source attr-dict `:` type($source) `to` type($result)"),
        result_names(&["memspacecast"]),
        verify_types(|op| {
            let memory_space = Shaped::of_value(op.result()).memory_space;
            let moved = Shaped { memory_space, ..Shaped::of_value(op.source()) }.build(op.context());
            op.require(moved == op.result().ty(), "can only change the memory space")
        }),
        implements(VIEW),
        fold(|op| sizes::fold_round_trip(*op, |inner| inner.is(MemorySpaceCast::DEF))),
    }

    /// Gives the same memref, and promises that its address is a multiple of so many bytes.
    pub AssumeAlignment = "memref.assume_alignment"(memref: MEMREF) -> (result = memref) {
        properties(alignment: i32 where POWER_OF_TWO),
        effects(PURE),
        format("$memref `,` $alignment attr-dict `:` type($memref)"),
        result_names(&["assume_align"]),
        implements(VIEW),
    }

    /// Gives the same memrefs, and promises that no two overlap.
    pub DistinctObjects = "memref.distinct_objects"(variadic memrefs: MEMREF) -> (variadic results = inferred) {
        effects(PURE),
        format("$memrefs attr-dict `:` type($memrefs)"),
        infer_results(|inputs| Ok(inputs.operand_types(0).to_vec())),
        verify_types(|op| op.require(!op.memrefs().is_empty(), "needs at least one memref")),
    }
}

fn verify_cast(op: Cast<'_>) -> Result<(), Diagnostic> {
    let source = Shaped::of_value(op.source());
    let result = Shaped::of_value(op.result());
    op.require(
        source.is_ranked || result.is_ranked,
        "needs one of its types to be ranked",
    )?;
    checks::expect_same_elements(*op, op.source(), op.result())?;
    checks::expect_compatible_shapes(*op, op.source(), op.result())?;
    expect_same_space(*op, op.source(), op.result())?;
    let is_free = !source.is_ranked || !result.is_ranked || source.layout == result.layout;
    let could_match = is_free || have_compatible_layouts(op.context(), &source, &result);
    checks::expect_related(
        *op,
        could_match,
        "the same strides and offset",
        op.source(),
        op.result(),
    )
}

fn have_compatible_layouts(context: &Context, source: &Shaped<'_>, result: &Shaped<'_>) -> bool {
    let [Some(from), Some(to)] = [source, result].map(|memref| Layout::of(context, memref)) else {
        return false;
    };
    // The stride of a dimension with one element is never used.
    let is_compatible = |at: usize| {
        source.size(at) == Some(1)
            || result.size(at) == Some(1)
            || are_compatible(from.strides[at], to.strides[at])
    };
    are_compatible(from.offset, to.offset) && (0..source.rank()).all(is_compatible)
}

/// For an op that takes any ranked memref: uses what a cast was made from, if its type says no less.
pub(crate) fn skip_casts(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = rewriter.op(id);
    // What is stored must keep its type.
    let stored = usize::from(op.is(super::Store::DEF));
    for (position, operand) in op.operands().enumerate().skip(stored) {
        if let Some(cast) = Cast::defining(operand)
            && sizes::is_at_least_as_static(
                &Shaped::of_value(cast.source()),
                &Shaped::of_value(operand),
            )
            && Shaped::of_value(operand).is_ranked
        {
            let source = cast.source().id();
            rewriter.set_operand(id, position, source);
            return Some(());
        }
    }
    None
}
