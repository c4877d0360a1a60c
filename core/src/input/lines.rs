//! Lines and columns of offsets in a text.

use line_index::{LineIndex, TextRange, TextSize};

/// The lines of a text, which end at line feeds. Lines and columns count from 0, and columns are in bytes.
pub struct Lines(LineIndex);

impl Lines {
    /// The lines of `text`, unless it has 4 GiB or more.
    pub fn new(text: &str) -> Option<Self> {
        if text.len() >= u32::MAX as usize {
            return None;
        }
        Some(Self(LineIndex::new(text)))
    }

    /// The line that holds `offset`, which starts a character or ends the text.
    pub fn line(&self, offset: u32) -> u32 {
        self.0.line_col(TextSize::new(offset)).line
    }

    /// The column of `offset`. It also moves `line` to the line of that.
    ///
    /// This takes one step if `offset` is on `line` or the next, so a reader that keeps `line` takes linear time.
    #[inline]
    pub fn column(&self, offset: u32, line: &mut u32) -> u32 {
        let offset = TextSize::new(offset);
        let holds_offset = |range: &TextRange| range.contains(offset);
        for near in [*line + 1, *line] {
            if let Some(range) = self.0.line(near).filter(holds_offset) {
                *line = near;
                return (offset - range.start()).into();
            }
        }
        let found = self.0.line_col(offset);
        *line = found.line;
        found.col
    }
}
