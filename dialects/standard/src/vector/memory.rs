//! Loads and stores of whole vectors.

use super::mask::{Maskable, unless_masked};
use super::shapes::{
    FIXED_MASK, MASK, OFFSETS, RANKED_VECTOR, expect_same_sizes, expect_type, lanes_of,
};
use crate::common::checks::{expect_indices, expect_related, expect_same_elements};
use crate::common::constraints::{ALIGNMENT, FALSE_IF_ABSENT, INDEX, MEMREF, TENSOR, VECTOR};
use crate::common::{Container, Layout, Shaped, element_type};
use koine_ir::definition::{Effects, EffectsOf, TypeConstraint};
use koine_ir::interfaces::{Access, PointsInto};
use koine_ir::{Context, Diagnostic, Op, Value, Values};

pub(super) const BASE: TypeConstraint =
    TypeConstraint::new("a ranked memref or tensor", |context, ty| {
        MEMREF.allows(context, ty) || TENSOR.allows(context, ty)
    });

const READS: Access = Access::new(&[0], &[]);
const WRITES: Access = Access::new(&[], &[0]);
const MASKS_RESULT: Maskable = Maskable::over(|op| lanes_of(op.result(0)).to_vec());
pub(super) const READS_UNLESS_TENSOR: EffectsOf = EffectsOf {
    effects: |op| effects_on(op, op.operand(0), Effects::READ),
};
const WRITES_UNLESS_TENSOR: EffectsOf = EffectsOf {
    effects: |op| effects_on(op, op.operand(0), Effects::WRITE),
};

koine_ir::ops! {
    /// Reads a vector from the elements of a memref, from one of them on.
    pub Load = "vector.load"(base: MEMREF, variadic indices: INDEX) -> (result: VECTOR) {
        properties(nontemporal: Option<bool> where FALSE_IF_ABSENT, alignment: Option<i64> where ALIGNMENT),
        effects(READ), implements(READS),
        format("$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)"),
        verify_types(|op| verify_whole(*op, op.base(), op.indices(), op.result())),
    }

    /// Writes a vector to the elements of a memref, from one of them on.
    pub Store = "vector.store"(value: VECTOR, base: MEMREF, variadic indices: INDEX) {
        properties(nontemporal: Option<bool> where FALSE_IF_ABSENT, alignment: Option<i64> where ALIGNMENT),
        effects(WRITE), implements(Access::new(&[], &[1])),
        format("$value `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($value)"),
        verify_types(|op| verify_whole(*op, op.base(), op.indices(), op.value())),
    }

    /// Does as `vector.load` where the mask is true, and takes the other lanes from `pass_thru`.
    pub MaskedLoad = "vector.maskedload"(base: MEMREF, variadic indices: INDEX, mask: MASK, pass_thru = result) -> (result: RANKED_VECTOR) {
        properties(alignment: Option<i64> where ALIGNMENT),
        effects(READ), implements(READS),
        format("$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict `:` type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)"),
        verify_types(|op| verify_masked(*op, op.mask(), op.result())),
    }

    /// Does as `vector.store` where the mask is true.
    pub MaskedStore = "vector.maskedstore"(base: MEMREF, variadic indices: INDEX, mask: MASK, value: RANKED_VECTOR) {
        properties(alignment: Option<i64> where ALIGNMENT),
        effects(WRITE), implements(WRITES),
        format("$base `[` $indices `]` `,` $mask `,` $value attr-dict `:` type($base) `,` type($mask) `,` type($value)"),
        verify_types(|op| verify_masked(*op, op.mask(), op.value())),
    }

    /// Reads one element after another into the lanes where the mask is true, and takes the others from `pass_thru`.
    pub ExpandLoad = "vector.expandload"(base: MEMREF, variadic indices: INDEX, mask: FIXED_MASK, pass_thru = result) -> (result: RANKED_VECTOR) {
        properties(alignment: Option<i64> where ALIGNMENT),
        effects(READ), implements(READS),
        format("$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict `:` type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)"),
        verify_types(|op| verify_packed(*op, op.mask(), op.result())),
    }

    /// Writes the lanes where the mask is true to one element after another.
    pub CompressStore = "vector.compressstore"(base: MEMREF, variadic indices: INDEX, mask: FIXED_MASK, value: RANKED_VECTOR) {
        properties(alignment: Option<i64> where ALIGNMENT),
        effects(WRITE), implements(WRITES),
        format("$base `[` $indices `]` `,` $mask `,` $value attr-dict `:` type($base) `,` type($mask) `,` type($value)"),
        verify_types(|op| verify_packed(*op, op.mask(), op.value())),
    }

    /// Reads each lane where the mask is true from its own offset past one element, and takes the others from `pass_thru`.
    pub Gather = "vector.gather"(base: BASE, variadic indices: INDEX, offsets: OFFSETS, mask: MASK, pass_thru = result) -> (result: RANKED_VECTOR) {
        properties(alignment: Option<i64> where ALIGNMENT),
        effects(READ), implements(READS, READS_UNLESS_TENSOR, MASKS_RESULT),
        format(
            "$base `[` $indices `]` `[` $offsets `]` `,` $mask `,` $pass_thru attr-dict `:` \
             type($base) `,` type($offsets) `,` type($mask) `,` type($pass_thru) `into` type($result)"
        ),
        verify_types(|op| verify_masked(*op, op.mask(), op.result()).and(expect_same_sizes(*op, op.offsets(), op.result()))),
    }

    /// Writes each lane where the mask is true at its own offset past one element. Of a tensor it gives a new one.
    pub Scatter = "vector.scatter"(base: BASE, variadic indices: INDEX, offsets: OFFSETS, mask: MASK, value: RANKED_VECTOR) -> (optional result: TENSOR) {
        properties(alignment: Option<i64> where ALIGNMENT),
        effects(WRITE), implements(WRITES, WRITES_UNLESS_TENSOR),
        format(
            "$base `[` $indices `]` `[` $offsets `]` `,` $mask `,` $value attr-dict `:` \
             type($base) `,` type($offsets) `,` type($mask) `,` type($value) (`->` type($result)^)?"
        ),
        verify_types(|op| verify_masked(*op, op.mask(), op.value()).and(expect_same_sizes(*op, op.offsets(), op.value()))),
    }

    /// Sees the inner dimensions of a memref as the lanes of its elements, or the other way round.
    pub TypeCast = "vector.type_cast"(memref: MEMREF) -> (result: MEMREF) {
        traits(SPECULATABLE), effects(PURE), implements(PointsInto { base: 0 }),
        format("$memref attr-dict `:` type($memref) `to` type($result)"),
        verify_types(verify_type_cast),
    }
}

/// `effect` if `base` is in memory.
pub(super) fn effects_on(op: Op<'_>, base: Value<'_>, effect: Effects) -> Effects {
    let is_tensor = Shaped::of_value(base).container == Container::Tensor;
    unless_masked(op, if is_tensor { Effects::PURE } else { effect })
}

fn verify_whole(
    op: Op<'_>,
    base: Value<'_>,
    indices: Values<'_>,
    vector: Value<'_>,
) -> Result<(), Diagnostic> {
    expect_whole_access(op, base, vector)?;
    expect_indices(op, base, indices)
}

/// Checks that [`Load`] and [`Store`] can move `vector` from and to `base`.
pub(crate) fn expect_whole_access(
    op: Op<'_>,
    base: Value<'_>,
    vector: Value<'_>,
) -> Result<(), Diagnostic> {
    let memref = Shaped::of_value(base);
    let lanes = Shaped::of_value(vector);
    let has_one_lane = !lanes.is_scalable() && lanes.element_count() == Some(1);
    let is_contiguous = Layout::of(op.context(), &memref)
        .is_some_and(|layout| layout.strides.last().is_none_or(|&last| last == Some(1)));
    op.require(
        has_one_lane || is_contiguous,
        "needs a memref whose innermost stride is 1",
    )?;
    if VECTOR.allows(op.context(), memref.element) {
        expect_type(op, "its vector", vector, memref.element)?;
    } else {
        expect_same_elements(op, base, vector)?;
    }
    op.require(
        memref.rank() >= lanes.rank(),
        "has a vector with more dimensions than its memref",
    )
}

/// Checks an op whose first operands are a base and its indices.
fn verify_start(op: Op<'_>, vector: Value<'_>) -> Result<(), Diagnostic> {
    expect_same_elements(op, op.operand(0), vector)?;
    expect_indices(op, op.operand(0), op.operand_group(1))
}

fn verify_masked(op: Op<'_>, mask: Value<'_>, vector: Value<'_>) -> Result<(), Diagnostic> {
    verify_start(op, vector)?;
    expect_same_sizes(op, mask, vector)
}

fn verify_packed(op: Op<'_>, mask: Value<'_>, vector: Value<'_>) -> Result<(), Diagnostic> {
    verify_start(op, vector)?;
    let is_as_long = Shaped::of_value(mask).size(0) == Shaped::of_value(vector).size(0);
    expect_related(op, is_as_long, "the same outermost size", mask, vector)
}

/// The sizes of a memref, and then those of its elements.
fn all_sizes(context: &Context, memref: &Shaped<'_>) -> Vec<Option<i64>> {
    let inner = Shaped::of(context, memref.element).map(|element| element.sizes());
    [memref.sizes(), inner.unwrap_or_default()].concat()
}

fn verify_type_cast(op: TypeCast<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let source = Shaped::of_value(op.memref());
    let result = Shaped::of_value(op.result());
    op.require(
        source.is_static(),
        "takes a memref whose sizes are all known",
    )?;
    let is_packed = Layout::of(context, &source) == Some(Layout::contiguous(&source.sizes()));
    op.require(
        is_packed && result.layout.is_none(),
        "needs memrefs with the default layout",
    )?;
    let related = |holds, what| expect_related(*op, holds, what, op.memref(), op.result());
    related(
        source.memory_space == result.memory_space,
        "the same memory space",
    )?;
    related(
        element_type(context, source.element) == element_type(context, result.element),
        "the same type of scalar",
    )?;
    related(
        all_sizes(context, &source) == all_sizes(context, &result),
        "the same sizes, with those of their elements",
    )
}
