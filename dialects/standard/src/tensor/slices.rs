//! Reading and replacing a slice. The slice's own type may leave out dimensions of size 1.

use crate::common::constraints::{INDEX, TENSOR};
use crate::common::mixed::MIXED;
use crate::common::{Shaped, Slice, checks, kept_positions, sizes, tensor_type};
use koine_ir::declare::DenseArray;
use koine_ir::definition::Folded;
use koine_ir::{Diagnostic, Op, Value, ops};

ops! {
    /// Gives a slice of a tensor.
    pub ExtractSlice = "tensor.extract_slice"(source: TENSOR, variadic offsets: INDEX, variadic sizes: INDEX, variadic strides: INDEX)
        -> (result: TENSOR) {
        properties(static_offsets: DenseArray<i64>, static_sizes: DenseArray<i64>, static_strides: DenseArray<i64>),
        effects(PURE),
        format("$source `` custom<Mixed>($offsets, $static_offsets) custom<Mixed>($sizes, $static_sizes)
                custom<Mixed>($strides, $static_strides) attr-dict `:` type($source) `to` type($result)"),
        directives(&[MIXED]),
        result_names(&["extracted_slice"]),
        verify_types(|op| verify_slice(*op, op.source(), op.result())),
        implements(sizes::OF_SLICE),
        fold(fold_extract),
    }

    /// Gives a tensor with a slice replaced.
    pub InsertSlice = "tensor.insert_slice"(source: TENSOR, dest: TENSOR, variadic offsets: INDEX, variadic sizes: INDEX, variadic strides: INDEX)
        -> (result = dest) {
        properties(static_offsets: DenseArray<i64>, static_sizes: DenseArray<i64>, static_strides: DenseArray<i64>),
        effects(PURE),
        format("$source `into` $dest `` custom<Mixed>($offsets, $static_offsets) custom<Mixed>($sizes, $static_sizes)
                custom<Mixed>($strides, $static_strides) attr-dict `:` type($source) `into` type($dest)"),
        directives(&[MIXED]),
        result_names(&["inserted_slice"]),
        verify_types(|op| verify_slice(*op, op.dest(), op.source())),
        fold(fold_insert),
    }

    /// Replaces a slice of a tensor that an `scf.forall` shares.
    pub ParallelInsertSlice = "tensor.parallel_insert_slice"(source: TENSOR, dest: TENSOR, variadic offsets: INDEX, variadic sizes: INDEX, variadic strides: INDEX) {
        properties(static_offsets: DenseArray<i64>, static_sizes: DenseArray<i64>, static_strides: DenseArray<i64>),
        effects(WRITE),
        parents(&["scf.forall.in_parallel"]),
        format("$source `into` $dest `` custom<Mixed>($offsets, $static_offsets) custom<Mixed>($sizes, $static_sizes)
                custom<Mixed>($strides, $static_strides) attr-dict `:` type($source) `into` type($dest)"),
        directives(&[MIXED]),
        verify_types(|op| verify_slice(*op, op.dest(), op.source())),
    }
}

fn verify_slice(op: Op<'_>, whole: Value<'_>, part: Value<'_>) -> Result<(), Diagnostic> {
    let slice = Slice::of(op);
    slice.check_inside(op, &Shaped::of_value(whole))?;
    checks::expect_same_elements(op, whole, part)?;
    let part = Shaped::of_value(part);
    let sizes = slice.sizes.known();
    if kept_positions(&sizes, &part.sizes(), |&size| size == Some(1)).is_some() {
        return Ok(());
    }
    let wanted = tensor_type(op.context(), &sizes, part.element).display(op.context());
    Err(op.error(format_args!(
        "needs its slice to be `{wanted}`, or that without dimensions of size 1"
    )))
}

fn fold_extract(op: ExtractSlice<'_>) -> Option<Folded> {
    let slice = Slice::of(*op);
    if op.source().ty() == op.result().ty() && slice.covers(&Shaped::of_value(op.source())) {
        return Some(op.source().into());
    }
    let insert = InsertSlice::defining(op.source())?;
    let is_same = insert.source().ty() == op.result().ty() && slice.is_same_as(&Slice::of(*insert));
    if is_same {
        Some(insert.source().into())
    } else {
        None
    }
}

fn fold_insert(op: InsertSlice<'_>) -> Option<Folded> {
    let slice = Slice::of(*op);
    if op.source().ty() == op.dest().ty() && slice.covers(&Shaped::of_value(op.dest())) {
        return Some(op.source().into());
    }
    let extract = ExtractSlice::defining(op.source())?;
    let puts_back = extract.source() == op.dest() && slice.is_same_as(&Slice::of(*extract));
    if puts_back {
        Some(op.dest().into())
    } else {
        None
    }
}
