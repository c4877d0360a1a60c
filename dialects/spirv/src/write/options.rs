//! The options of the writer.

/// How to [`write`](crate::write()).
#[derive(Clone, Copy, Debug, Default)]
pub struct WriteOptions {
    pub(super) has_locations_as_lines: bool,
}

impl WriteOptions {
    /// The options that write just what the IR says.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives each op that has no `op_line` an `OpLine` from its location.
    pub fn locations_as_lines(self, has_locations_as_lines: bool) -> Self {
        Self {
            has_locations_as_lines,
        }
    }
}
