//! The ops that tell a memref's shape and where it is.

use super::skip_casts;
use crate::common::constraints::{ANY_MEMREF, INDEX, STRIDED_MEMREF};
use crate::common::{Shaped, sizes};
use koine_ir::definition::Inputs;
use koine_ir::{Op, Type, Values, ops};

ops! {
    /// Gives the size of a dimension, which must be one that the memref has.
    pub Dim = "memref.dim"(source: ANY_MEMREF, index: INDEX) -> (result: INDEX = _) {
        effects(PURE),
        format("attr-dict $source `,` $index `:` type($source)"),
        result_names(&["dim"]),
        verify_types(|op| sizes::expect_dimensions(*op)),
        implements(sizes::DIMENSION_EXISTS),
        fold(|op| sizes::fold_dim(*op)),
        rewrite(skip_casts),
    }

    /// Gives the number of dimensions.
    pub Rank = "memref.rank"(memref: ANY_MEMREF) -> (result: INDEX = _) {
        traits(SPECULATABLE),
        effects(PURE),
        format("$memref attr-dict `:` type($memref)"),
        fold(|op| sizes::fold_rank(*op)),
    }

    /// Takes a memref apart: its buffer, its offset, each size, and each stride.
    pub ExtractStridedMetadata = "memref.extract_strided_metadata"(source: STRIDED_MEMREF)
        -> (base = inferred, offset = inferred, variadic sizes_and_strides = inferred) {
        traits(SPECULATABLE),
        effects(PURE),
        format("$source `:` type($source) `->` type(results) attr-dict"),
        infer_results(metadata_types),
        result_name_at(metadata_name),
    }

    /// Gives the address of a memref's buffer, without its offset.
    pub ExtractAlignedPointerAsIndex = "memref.extract_aligned_pointer_as_index"(source: ANY_MEMREF) -> (address: INDEX = _) {
        traits(SPECULATABLE),
        effects(PURE),
        format("$source `:` type($source) `->` type($address) attr-dict"),
        result_names(&["intptr"]),
    }
}

impl<'a> ExtractStridedMetadata<'a> {
    /// The size of each dimension.
    pub fn sizes(self) -> Values<'a> {
        let both = self.sizes_and_strides();
        both.slice(0..both.len() / 2)
    }

    /// The stride of each dimension.
    pub fn strides(self) -> Values<'a> {
        let both = self.sizes_and_strides();
        both.slice(both.len() / 2..both.len())
    }
}

fn metadata_types(inputs: &Inputs<'_>) -> Result<Vec<Type>, String> {
    let context = inputs.context();
    let source = Shaped::of(context, inputs.operand_type(0)).ok_or("needs a memref")?;
    let mut types = vec![Type::INDEX; 2 + 2 * source.rank()];
    types[0] = Shaped {
        layout: None,
        ..source
    }
    .with_shape(context, &[]);
    Ok(types)
}

fn metadata_name(op: Op<'_>, position: usize) -> Option<&'static str> {
    match position {
        0 => Some("base_buffer"),
        1 => Some("offset"),
        2 => Some("sizes"),
        _ if position == op.results().len() / 2 + 1 => Some("strides"),
        _ => None,
    }
}
