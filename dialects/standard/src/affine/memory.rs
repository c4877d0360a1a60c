//! Accesses to a memref at the results of a map.

use super::compose::compose;
use super::numbering::{has_subscripts_as_read, renumber};
use super::scope::{NEEDS_SCOPE, verify_inputs};
use super::syntax::SUBSCRIPTS;
use crate::common::Shaped;
use crate::common::checks::expect_same_elements;
use crate::common::constraints::{ELEMENT, INDEX, MEMREF};
use crate::memref::{ACCESS, CACHE, LOCALITY};
use crate::vector::RANKED_VECTOR;
use koine_ir::affine::AffineMap;
use koine_ir::interfaces::Access;
use koine_ir::verify::Scope;
use koine_ir::{Diagnostic, Op, Value, Values};

// The map picks the place as much as the operands do, so these are not plain loads and stores to the optimizer.
const READS: Access = Access::new(&[0], &[]);
const WRITES: Access = Access::new(&[], &[1]);

koine_ir::ops! {
    /// Reads an element of a memref.
    pub Load = "affine.load"(memref: MEMREF, variadic inputs: INDEX) -> (result = memref via ELEMENT) {
        properties(map: AffineMap),
        effects(READ), implements(READS, NEEDS_SCOPE),
        format("$memref `` custom<Subscripts>($inputs, $map) attr-dict `:` type($memref)"), directives(&[SUBSCRIPTS]),
        verify(|op, scope| verify_access(*op, scope, op.memref(), &op.map(), op.inputs())),
        fits_syntax_exactly(|op| has_subscripts_as_read(op, Load::MAP_KEY, 1)),
        rewrite(
            |rewriter, op| compose(rewriter, op, Load::MAP_KEY, 1),
            |rewriter, op| renumber(rewriter, op, Load::MAP_KEY, 1),
        ),
    }

    /// Sets an element of a memref.
    pub Store = "affine.store"(value = memref via ELEMENT, memref: MEMREF, variadic inputs: INDEX) {
        properties(map: AffineMap),
        effects(WRITE), implements(WRITES, NEEDS_SCOPE),
        format("$value `,` $memref `` custom<Subscripts>($inputs, $map) attr-dict `:` type($memref)"), directives(&[SUBSCRIPTS]),
        verify(|op, scope| verify_access(*op, scope, op.memref(), &op.map(), op.inputs())),
        fits_syntax_exactly(|op| has_subscripts_as_read(op, Store::MAP_KEY, 2)),
        rewrite(
            |rewriter, op| compose(rewriter, op, Store::MAP_KEY, 2),
            |rewriter, op| renumber(rewriter, op, Store::MAP_KEY, 2),
        ),
    }

    /// Reads a vector from the elements of a memref, from one of them on.
    pub VectorLoad = "affine.vector_load"(memref: MEMREF, variadic inputs: INDEX) -> (result: RANKED_VECTOR) {
        properties(map: AffineMap),
        effects(READ), implements(READS, NEEDS_SCOPE),
        format("$memref `` custom<Subscripts>($inputs, $map) attr-dict `:` type($memref) `,` type($result)"), directives(&[SUBSCRIPTS]),
        verify_types(|op| expect_same_elements(*op, op.memref(), op.result())),
        verify(|op, scope| verify_access(*op, scope, op.memref(), &op.map(), op.inputs())),
        fits_syntax_exactly(|op| has_subscripts_as_read(op, VectorLoad::MAP_KEY, 1)),
        rewrite(
            |rewriter, op| compose(rewriter, op, VectorLoad::MAP_KEY, 1),
            |rewriter, op| renumber(rewriter, op, VectorLoad::MAP_KEY, 1),
        ),
    }

    /// Writes a vector to the elements of a memref, from one of them on.
    pub VectorStore = "affine.vector_store"(value: RANKED_VECTOR, memref: MEMREF, variadic inputs: INDEX) {
        properties(map: AffineMap),
        effects(WRITE), implements(WRITES, NEEDS_SCOPE),
        format("$value `,` $memref `` custom<Subscripts>($inputs, $map) attr-dict `:` type($memref) `,` type($value)"), directives(&[SUBSCRIPTS]),
        verify_types(|op| expect_same_elements(*op, op.memref(), op.value())),
        verify(|op, scope| verify_access(*op, scope, op.memref(), &op.map(), op.inputs())),
        fits_syntax_exactly(|op| has_subscripts_as_read(op, VectorStore::MAP_KEY, 2)),
        rewrite(
            |rewriter, op| compose(rewriter, op, VectorStore::MAP_KEY, 2),
            |rewriter, op| renumber(rewriter, op, VectorStore::MAP_KEY, 2),
        ),
    }

    /// Hints that an element will soon be used. `locality` goes from 0, for once, to 3, for often.
    pub Prefetch = "affine.prefetch"(memref: MEMREF, variadic inputs: INDEX) {
        properties(is_write as "isWrite": bool, locality as "localityHint": i32 where LOCALITY, is_data_cache as "isDataCache": bool, map: AffineMap),
        format(
            "$memref `` custom<Subscripts>($inputs, $map) `,` custom<Access>($isWrite) `,` `locality` `<` $localityHint `>` `,` \
             custom<Cache>($isDataCache) attr-dict `:` type($memref)"
        ),
        directives(&[SUBSCRIPTS, ACCESS, CACHE]), implements(NEEDS_SCOPE),
        verify(|op, scope| verify_hint(*op, scope, op.memref(), &op.map(), op.inputs())),
        fits_syntax_exactly(|op| has_subscripts_as_read(op, Prefetch::MAP_KEY, 1)),
        rewrite(|rewriter, op| renumber(rewriter, op, Prefetch::MAP_KEY, 1)),
    }
}

fn expect_subscripts(op: Op<'_>, memref: Value<'_>, map: &AffineMap) -> Result<(), Diagnostic> {
    let rank = Shaped::of_value(memref).rank();
    let found = map.results.len();
    op.require(
        found == rank,
        format_args!("needs a subscript for each of {rank} dimensions, but has {found}"),
    )
}

fn verify_access(
    op: Op<'_>,
    scope: &Scope<'_>,
    memref: Value<'_>,
    map: &AffineMap,
    inputs: Values<'_>,
) -> Result<(), Diagnostic> {
    expect_subscripts(op, memref, map)?;
    verify_inputs(op, scope, inputs, map.dimensions, map.symbols)
}

/// Here MLIR lets a dimension stand for a symbol.
fn verify_hint(
    op: Op<'_>,
    scope: &Scope<'_>,
    memref: Value<'_>,
    map: &AffineMap,
    inputs: Values<'_>,
) -> Result<(), Diagnostic> {
    expect_subscripts(op, memref, map)?;
    verify_inputs(
        op,
        scope,
        inputs,
        map.dimensions.saturating_add(map.symbols),
        0,
    )
}
