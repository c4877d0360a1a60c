//! Calls from the host to a device's library for sparse matrices.

use super::host::TOKEN;
use super::syntax::{ASYNC, GAP};
use crate::common::constraints::{INDEX, MEMREF};
use koine_ir::definition::TypeConstraint;
use koine_ir::{Op, Type};

koine_ir::types! {
    /// A dense tensor, as the library knows it.
    pub DenseTensorHandle = "gpu.sparse.dntensor_handle"() {}

    /// A sparse matrix, as the library knows it.
    pub SparseMatrixHandle = "gpu.sparse.spmat_handle"() {}

    /// A product of two sparse matrices that is under way.
    pub SpgemmHandle = "gpu.sparse.spgemmop_handle"() {}
}

koine_ir::enums! {
    /// How a matrix is read.
    pub TransposeMode = "gpu.mat_transpose_mode".unbracketed() { Plain as "NON_TRANSPOSE", Transpose as "TRANSPOSE", ConjugateTranspose as "CONJUGATE_TRANSPOSE" }

    /// Whether entries are dropped to leave two of each four.
    pub Pruning = "gpu.prune_2to4_spmat_flag".unbracketed() { None as "NONE", Prune as "PRUNE_ONLY", PruneAndCheck as "PRUNE_AND_CHECK" }

    /// A step of a product of two sparse matrices.
    pub SpgemmStep = "gpu.spgemm_work_estimation_or_compute_kind".unbracketed() { Estimate as "WORK_ESTIMATION", Compute as "COMPUTE" }
}

const DENSE: TypeConstraint = TypeConstraint::only("a dense tensor", |context| {
    DenseTensorHandle {}.build(context)
});
const SPARSE: TypeConstraint = TypeConstraint::only("a sparse matrix", |context| {
    SparseMatrixHandle {}.build(context)
});
const PRODUCT: TypeConstraint = TypeConstraint::only("a product under way", |context| {
    SpgemmHandle {}.build(context)
});

koine_ir::ops! {
    /// Sees a buffer as a dense tensor of these sizes.
    pub CreateDenseTensor = "gpu.create_dn_tensor"(variadic after: TOKEN, memref: MEMREF, variadic sizes: INDEX) -> (tensor: DENSE = _, optional token: TOKEN) {
        directives(&[ASYNC]), result_names(&["dnTensor", "asyncToken"]),
        format("`` custom<Async>(type($token), $after) $memref `,` $sizes attr-dict `:` type($sizes) `into` type($memref)"),
    }

    /// Gives up a dense tensor.
    pub DestroyDenseTensor = "gpu.destroy_dn_tensor"(variadic after: TOKEN, tensor: DENSE) -> (optional token: TOKEN) {
        directives(&[ASYNC]),
        format("`` custom<Async>(type($token), $after) $tensor attr-dict"),
    }

    /// Makes a sparse matrix of the row, the column and the value of each entry.
    pub CreateCoo = "gpu.create_coo"(variadic after: TOKEN, rows: INDEX, columns: INDEX, count: INDEX, row_indices: MEMREF, column_indices: MEMREF, values: MEMREF) -> (matrix: SPARSE = _, optional token: TOKEN) {
        directives(&[ASYNC]), result_names(&["spmat", "asyncToken"]),
        format("`` custom<Async>(type($token), $after) $rows `,` $columns `,` $count `,` $row_indices `,` $column_indices `,` $values attr-dict `:` type($row_indices) `,` type($column_indices) `,` type($values)"),
    }

    /// Does as `gpu.create_coo`, with rows and columns in turn in one buffer.
    pub CreateCooAos = "gpu.create_coo_aos"(variadic after: TOKEN, rows: INDEX, columns: INDEX, count: INDEX, indices: MEMREF, values: MEMREF) -> (matrix: SPARSE = _, optional token: TOKEN) {
        directives(&[ASYNC]), result_names(&["spmat", "asyncToken"]),
        format("`` custom<Async>(type($token), $after) $rows `,` $columns `,` $count `,` $indices `,` $values attr-dict `:` type($indices) `,` type($values)"),
    }

    /// Makes a sparse matrix of compressed rows.
    pub CreateCsr = "gpu.create_csr"(variadic after: TOKEN, rows: INDEX, columns: INDEX, count: INDEX, row_starts: MEMREF, column_indices: MEMREF, values: MEMREF) -> (matrix: SPARSE = _, optional token: TOKEN) {
        directives(&[ASYNC]), result_names(&["spmat", "asyncToken"]),
        format("`` custom<Async>(type($token), $after) $rows `,` $columns `,` $count `,` $row_starts `,` $column_indices `,` $values attr-dict `:` type($row_starts) `,` type($column_indices) `,` type($values)"),
    }

    /// Makes a sparse matrix of compressed columns.
    pub CreateCsc = "gpu.create_csc"(variadic after: TOKEN, rows: INDEX, columns: INDEX, count: INDEX, column_starts: MEMREF, row_indices: MEMREF, values: MEMREF) -> (matrix: SPARSE = _, optional token: TOKEN) {
        directives(&[ASYNC]), result_names(&["spmat", "asyncToken"]),
        format("`` custom<Async>(type($token), $after) $rows `,` $columns `,` $count `,` $column_starts `,` $row_indices `,` $values attr-dict `:` type($column_starts) `,` type($row_indices) `,` type($values)"),
    }

    /// Makes a sparse matrix of compressed rows of blocks.
    pub CreateBsr = "gpu.create_bsr"(variadic after: TOKEN, rows: INDEX, columns: INDEX, count: INDEX, block_height: INDEX, block_width: INDEX, row_starts: MEMREF, column_indices: MEMREF, values: MEMREF) -> (matrix: SPARSE = _, optional token: TOKEN) {
        directives(&[ASYNC]), result_names(&["spmat", "asyncToken"]),
        format("`` custom<Async>(type($token), $after) $rows `,` $columns `,` $count `,` $block_height `,` $block_width `,` $row_starts `,` $column_indices `,` $values attr-dict `:` type($row_starts) `,` type($column_indices) `,` type($values)"),
    }

    /// Makes a sparse matrix that keeps two of each four entries of a dense one.
    pub Create2To4 = "gpu.create_2to4_spmat"(variadic after: TOKEN, rows: INDEX, columns: INDEX, memref: MEMREF) -> (matrix: SPARSE = _, optional token: TOKEN) {
        properties(pruning as "pruneFlag": Pruning = Pruning::PruneAndCheck),
        directives(&[ASYNC, GAP]), result_names(&["spMat", "asyncToken"]),
        format("`` custom<Async>(type($token), $after) `{` custom<Gap>() `` $pruneFlag `}` $rows `,` $columns `,` $memref attr-dict `:` type($memref)"),
    }

    /// Gives up a sparse matrix.
    pub DestroySparseMatrix = "gpu.destroy_sp_mat"(variadic after: TOKEN, matrix: SPARSE) -> (optional token: TOKEN) {
        directives(&[ASYNC]),
        format("`` custom<Async>(type($token), $after) $matrix attr-dict"),
    }

    /// Gives the numbers of rows, columns and entries of a sparse matrix.
    pub SparseMatrixSize = "gpu.spmat_get_size"(variadic after: TOKEN, matrix: SPARSE) -> (rows: INDEX = _, columns: INDEX = _, count: INDEX = _, optional token: TOKEN) {
        directives(&[ASYNC]), result_names(&["rows", "cols", "nnz", "asyncToken"]),
        format("`` custom<Async>(type($token), $after) $matrix attr-dict"),
    }

    /// Gives a matrix of compressed rows other buffers.
    pub SetCsrPointers = "gpu.set_csr_pointers"(variadic after: TOKEN, matrix: SPARSE, row_starts: MEMREF, column_indices: MEMREF, values: MEMREF) -> (optional token: TOKEN) {
        directives(&[ASYNC]),
        format("`` custom<Async>(type($token), $after) $matrix `,` $row_starts `,` $column_indices `,` $values attr-dict `:` type($row_starts) `,` type($column_indices) `,` type($values)"),
    }

    /// Gives the size of the buffer that `gpu.spmv` needs.
    pub SpmvBufferSize = "gpu.spmv_buffer_size"(variadic after: TOKEN, a: SPARSE, x: DENSE, y: DENSE) -> (size: INDEX = _, optional token: TOKEN) {
        properties(mode_a as "modeA": TransposeMode = TransposeMode::Plain, compute_type as "computeType": Type),
        directives(&[ASYNC, GAP]), result_names(&["bufferSz", "asyncToken"]),
        format("`` custom<Async>(type($token), $after) $a (`{` custom<Gap>() `` $modeA^ `}`)? `,` $x `,` $y attr-dict `into` $computeType"),
    }

    /// Adds the product of a sparse matrix and a dense vector to another.
    pub Spmv = "gpu.spmv"(variadic after: TOKEN, a: SPARSE, x: DENSE, y: DENSE, buffer: MEMREF) -> (optional token: TOKEN) {
        properties(mode_a as "modeA": TransposeMode = TransposeMode::Plain, compute_type as "computeType": Type),
        directives(&[ASYNC, GAP]),
        format("`` custom<Async>(type($token), $after) $a (`{` custom<Gap>() `` $modeA^ `}`)? `,` $x `,` $y `,` $buffer attr-dict `:` type($buffer) `into` $computeType"),
    }

    /// Gives the sizes of the buffers that `gpu.spmm` needs.
    pub SpmmBufferSize = "gpu.spmm_buffer_size"(variadic after: TOKEN, a: SPARSE, b: DENSE, c: DENSE) -> (variadic sizes: INDEX, optional token: TOKEN) {
        properties(mode_a as "modeA": TransposeMode = TransposeMode::Plain, mode_b as "modeB": TransposeMode = TransposeMode::Plain, compute_type as "computeType": Type),
        directives(&[ASYNC, GAP]), result_name_at(name_sizes),
        format("`` custom<Async>(type($token), $after) $a (`{` custom<Gap>() `` $modeA^ `}`)? `,` $b (`{` custom<Gap>() `` $modeB^ `}`)? `,` $c attr-dict `:` type($sizes) `into` $computeType"),
    }

    /// Adds the product of a sparse matrix and a dense one to another dense one.
    pub Spmm = "gpu.spmm"(variadic after: TOKEN, a: SPARSE, b: DENSE, c: DENSE, variadic buffers: MEMREF) -> (optional token: TOKEN) {
        properties(mode_a as "modeA": TransposeMode = TransposeMode::Plain, mode_b as "modeB": TransposeMode = TransposeMode::Plain, compute_type as "computeType": Type),
        directives(&[ASYNC, GAP]),
        format("`` custom<Async>(type($token), $after) $a (`{` custom<Gap>() `` $modeA^ `}`)? `,` $b (`{` custom<Gap>() `` $modeB^ `}`)? `,` $c `,` $buffers attr-dict `:` type($buffers) `into` $computeType"),
    }

    /// Gives the size of the buffer that `gpu.sddmm` needs.
    pub SddmmBufferSize = "gpu.sddmm_buffer_size"(variadic after: TOKEN, a: DENSE, b: DENSE, c: SPARSE) -> (size: INDEX = _, optional token: TOKEN) {
        properties(mode_a as "modeA": TransposeMode = TransposeMode::Plain, mode_b as "modeB": TransposeMode = TransposeMode::Plain, compute_type as "computeType": Type),
        directives(&[ASYNC, GAP]), result_names(&["bufferSz", "asyncToken"]),
        format("`` custom<Async>(type($token), $after) $a (`{` custom<Gap>() `` $modeA^ `}`)? `,` $b (`{` custom<Gap>() `` $modeB^ `}`)? `,` $c attr-dict `into` $computeType"),
    }

    /// Adds the product of two dense matrices to the entries that a sparse one has.
    pub Sddmm = "gpu.sddmm"(variadic after: TOKEN, a: DENSE, b: DENSE, c: SPARSE, buffer: MEMREF) -> (optional token: TOKEN) {
        properties(mode_a as "modeA": TransposeMode = TransposeMode::Plain, mode_b as "modeB": TransposeMode = TransposeMode::Plain, compute_type as "computeType": Type),
        directives(&[ASYNC, GAP]),
        format("`` custom<Async>(type($token), $after) $a (`{` custom<Gap>() `` $modeA^ `}`)? `,` $b (`{` custom<Gap>() `` $modeB^ `}`)? `,` $c `,` $buffer attr-dict `:` type($buffer) `into` $computeType"),
    }

    /// Starts a product of two sparse matrices.
    pub SpgemmCreateDescriptor = "gpu.spgemm_create_descr"(variadic after: TOKEN) -> (product: PRODUCT = _, optional token: TOKEN) {
        directives(&[ASYNC]), result_names(&["desc", "asyncToken"]),
        format("`` custom<Async>(type($token), $after) attr-dict"),
    }

    /// Gives up a product of two sparse matrices.
    pub SpgemmDestroyDescriptor = "gpu.spgemm_destroy_descr"(variadic after: TOKEN, product: PRODUCT) -> (optional token: TOKEN) {
        directives(&[ASYNC]),
        format("`` custom<Async>(type($token), $after) $product attr-dict"),
    }

    /// Takes one step of a product of two sparse matrices, and gives the size of the buffer that the step needs.
    pub SpgemmWork = "gpu.spgemm_work_estimation_or_compute"(variadic after: TOKEN, product: PRODUCT, a: SPARSE, b: SPARSE, c: SPARSE, size: INDEX, buffer: MEMREF) -> (needed_size: INDEX = _, optional token: TOKEN) {
        properties(mode_a as "modeA": TransposeMode = TransposeMode::Plain, mode_b as "modeB": TransposeMode = TransposeMode::Plain, compute_type as "computeType": Type, kind: SpgemmStep),
        directives(&[ASYNC, GAP]), result_names(&["bufferSzNew", "asyncToken"]),
        format("`` custom<Async>(type($token), $after) `{` custom<Gap>() `` $kind `}` $a (`{` custom<Gap>() `` $modeA^ `}`)? `,` $b (`{` custom<Gap>() `` $modeB^ `}`)? `,` $c `,` $product `,` $size `,` $buffer attr-dict `:` $computeType `into` type($buffer)"),
    }

    /// Puts a finished product of two sparse matrices into a third.
    pub SpgemmCopy = "gpu.spgemm_copy"(variadic after: TOKEN, product: PRODUCT, a: SPARSE, b: SPARSE, c: SPARSE) -> (optional token: TOKEN) {
        properties(mode_a as "modeA": TransposeMode = TransposeMode::Plain, mode_b as "modeB": TransposeMode = TransposeMode::Plain, compute_type as "computeType": Type),
        directives(&[ASYNC, GAP]),
        format("`` custom<Async>(type($token), $after) $a (`{` custom<Gap>() `` $modeA^ `}`)? `,` $b (`{` custom<Gap>() `` $modeB^ `}`)? `,` $c `,` $product attr-dict `:` $computeType"),
    }
}

/// `%bufferSzs:3, %asyncToken`
fn name_sizes(op: Op<'_>, position: usize) -> Option<&'static str> {
    if op.result(position).ty() != Type::INDEX {
        return Some("asyncToken");
    }
    if position == 0 {
        Some("bufferSzs")
    } else {
        None
    }
}
