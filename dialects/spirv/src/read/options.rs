//! The options of the reader.

/// How to [`read`](crate::read()).
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    pub(super) is_like_mlir: bool,
    pub(super) has_lines_as_locations: bool,
}

impl ReadOptions {
    /// The options that give the shortest text.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shapes functions as `mlir-translate` does: a constant at every use, a block before every loop,
    /// and the blocks of a region in the order of its branches. Nothing is lost either way.
    pub fn like_mlir(self, is_like_mlir: bool) -> Self {
        Self {
            is_like_mlir,
            ..self
        }
    }

    /// Makes each `OpLine` the location of its ops, instead of an attribute.
    pub fn lines_as_locations(self, has_lines_as_locations: bool) -> Self {
        Self {
            has_lines_as_locations,
            ..self
        }
    }
}
