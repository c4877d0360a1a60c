//! Lines and columns of offsets in a text.

use line_index::LineIndex;
use std::ops::Range;

/// The lines of a text, which end at line feeds. Lines and columns count from 0, and columns are in bytes.
pub struct Lines {
    index: LineIndex,
    last: u32,
}

impl Lines {
    /// The lines of `text`, unless it has 4 GiB or more.
    pub fn new(text: &str) -> Option<Self> {
        if text.len() >= u32::MAX as usize {
            return None;
        }
        let index = LineIndex::new(text);
        let last = index.line_col(index.len()).line;
        Some(Self { index, last })
    }

    /// The line that holds `offset`.
    pub fn line(&self, offset: u32) -> u32 {
        // `line_col` visits every character on the line that is not ASCII, which is quadratic in a text of one line.
        let mut low = 0;
        let mut high = self.last;
        while low < high {
            let middle = high - (high - low) / 2;
            if self.range(middle).start <= offset {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        low
    }

    /// The column of `offset`. It also moves `line` to the line of that.
    ///
    /// This needs no search if `offset` is on `line` or the next.
    #[inline]
    pub fn column(&self, offset: u32, line: &mut u32) -> u32 {
        if self.range(*line + 1).contains(&offset) {
            *line += 1;
        } else if !self.range(*line).contains(&offset) {
            *line = self.line(offset);
        }
        offset - self.range(*line).start
    }

    /// The bytes of `line`, with its ending. One past the last has none.
    #[inline]
    fn range(&self, line: u32) -> Range<u32> {
        match self.index.line(line) {
            Some(range) => range.start().into()..range.end().into(),
            None => 0..0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Lines;

    #[test]
    fn a_place_does_not_depend_on_the_line_it_is_sought_from() {
        for text in ["", "\n", "é\r\n\n🎨b\nc", "a\nb\nc\nd\n"] {
            let lines = Lines::new(text).unwrap();
            for offset in 0..=text.len() {
                let before = text.as_bytes()[..offset].split(|&byte| byte == b'\n');
                let before: Vec<&[u8]> = before.collect();
                for mut line in 0..6 {
                    let column = lines.column(offset as u32, &mut line);
                    assert_eq!(line as usize, before.len() - 1);
                    assert_eq!(column as usize, before[before.len() - 1].len());
                }
            }
        }
    }
}
