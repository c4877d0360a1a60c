//! The bufferization dialect: the boundary between tensors and memrefs.

use crate::common::constraints::{ANY_MEMREF, ANY_TENSOR, I1, INDEX, SHAPED};
use crate::common::{Container, Shaped, checks, sizes};
use koine_ir::declare::Flag;
use koine_ir::definition::{Effects, EffectsOf};
use koine_ir::verify::expect_types;
use koine_ir::{Attr, Diagnostic, Op, Type, dialect, ops};

dialect! {
    /// The boundary between tensors and memrefs.
    pub DIALECT = "bufferization" {
        ops(ToTensor, ToBuffer, AllocTensor, DeallocTensor, MaterializeInDestination, Clone, Dealloc),
        constants(crate::arith::build_constant),
        open(),
    }
}

ops! {
    /// Gives what a memref holds as a tensor. `restrict` promises that no other such op reads the memref, and
    /// `writable` lets the tensor's users write to it.
    pub ToTensor = "bufferization.to_tensor"(buffer: ANY_MEMREF) -> (result: ANY_TENSOR) {
        properties(restrict: Flag, writable: Flag),
        effects(READ),
        format("$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict `:` type($buffer) `to` type($result)"),
        verify_types(|op| verify_counterparts(*op)),
    }

    /// Gives a memref that holds a tensor. `read_only` promises that nothing writes to it.
    pub ToBuffer = "bufferization.to_buffer"(tensor: ANY_TENSOR) -> (buffer: ANY_MEMREF) {
        properties(read_only: Flag),
        effects(PURE),
        format("$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($buffer)"),
        verify_types(|op| verify_counterparts(*op)),
        fold(|op| sizes::fold_round_trip(*op, |inner| inner.is(ToTensor::DEF))),
    }

    /// Gives a tensor that will have a buffer of its own: a copy of another, or else empty, with a size for each `?`.
    pub AllocTensor = "bufferization.alloc_tensor"(variadic sizes: INDEX, optional copy = result, optional size_hint: INDEX) -> (result: ANY_TENSOR) {
        properties(memory_space: Option<Attr>),
        effects(ALLOCATE),
        format("`(` $sizes `)` (`copy` `(` $copy^ `)`)? (`size_hint` `` `=` `` $size_hint^)? attr-dict `:` type($result)"),
        verify_types(|op| match op.copy() {
            Some(_) => op.require(op.sizes().is_empty(), "takes no sizes where it makes a copy"),
            None => checks::expect_dynamic_sizes(*op, op.result(), op.sizes()),
        }),
    }

    /// Frees the buffer that a tensor will have.
    pub DeallocTensor = "bufferization.dealloc_tensor"(tensor: ANY_TENSOR) {
        effects(WRITE),
        format("$tensor attr-dict `:` type($tensor)"),
    }

    /// Has a tensor end up in a given tensor's buffer, or writes it to a memref.
    pub MaterializeInDestination = "bufferization.materialize_in_destination"(source: ANY_TENSOR, dest: SHAPED) -> (optional result: ANY_TENSOR) {
        properties(restrict: Flag, writable: Flag),
        effects(WRITE),
        format("$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest attr-dict `:` functional-type(operands, results)"),
        verify_types(verify_materialize),
        implements(EffectsOf { effects: |op| if op.results().is_empty() { Effects::WRITE } else { Effects::PURE } }),
    }

    /// Gives a new buffer with the same contents.
    pub Clone = "bufferization.clone"(input: ANY_MEMREF) -> (output: ANY_MEMREF) {
        effects(READ | ALLOCATE),
        format("$input attr-dict `:` type($input) `to` type($output)"),
    }

    /// Frees each buffer whose condition is true, once, unless it is retained. For each retained memref it
    /// tells whether its buffer would have been freed.
    pub Dealloc = "bufferization.dealloc"(variadic memrefs: ANY_MEMREF, variadic conditions: I1, variadic retained: ANY_MEMREF)
        -> (variadic owned = inferred) {
        effects(WRITE),
        format("(` ` `(` $memrefs^ `:` type($memrefs) `)` `if` ` ` `(` $conditions `)`)?
                (`retain` ` ` `(` $retained^ `:` type($retained) `)`)? attr-dict"),
        infer_results(|inputs| Ok(vec![Type::I1; inputs.operand_types(2).len()])),
        verify_types(|op| op.require(op.memrefs().len() == op.conditions().len(), "needs a condition for each memref")),
    }
}

fn verify_counterparts(op: Op<'_>) -> Result<(), Diagnostic> {
    let from = Shaped::of_value(op.operand(0));
    let to = Shaped::of_value(op.result(0));
    let is_same = from.shape == to.shape && from.is_ranked == to.is_ranked;
    checks::expect_related(op, is_same, "the same shape", op.operand(0), op.result(0))?;
    checks::expect_same_elements(op, op.operand(0), op.result(0))
}

fn verify_materialize(op: MaterializeInDestination<'_>) -> Result<(), Diagnostic> {
    let dest = Shaped::of_value(op.dest());
    checks::expect_same_elements(*op, op.source(), op.dest())?;
    checks::expect_compatible_shapes(*op, op.source(), op.dest())?;
    op.require(
        Shaped::of_value(op.source()).is_ranked == dest.is_ranked,
        "needs both or neither of its operands to be ranked",
    )?;
    match dest.container {
        Container::Tensor => {
            op.require(
                !op.restrict() && !op.writable(),
                "can be `restrict` or `writable` only for a memref",
            )?;
            expect_types(
                *op,
                "its results",
                op.results().types(),
                [dest.ty].into_iter(),
            )
        }
        Container::MemRef => op.require(
            op.writable() && op.results().is_empty(),
            "writes a memref, so it needs `writable` and no result",
        ),
        Container::Vector => Err(op.error("needs its destination to be a tensor or a memref")),
    }
}
