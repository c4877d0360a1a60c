//! Puts each op and each entry of a table on a line of its own, so that documents can be diffed
//! and an error's line means something. Indenting would make the size quadratic in the depth.

use serde_json::ser::Formatter;
use std::io::{Result, Write};

/// From an op to one inside it: the op, its `regions`, a region, its `blocks`, a block, its `ops`.
pub(super) const LEVELS_PER_REGION: usize = 6;

#[derive(Default)]
pub(super) struct LinePerEntry {
    /// How many objects and arrays are open.
    depth: usize,
}

impl LinePerEntry {
    fn open<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> Result<()> {
        self.depth += 1;
        out.write_all(bracket)
    }

    fn close<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> Result<()> {
        self.depth -= 1;
        out.write_all(bracket)
    }
}

fn separate<W: ?Sized + Write>(out: &mut W, is_first: bool, starts_line: bool) -> Result<()> {
    if !is_first {
        out.write_all(b",")?;
    }
    if starts_line {
        out.write_all(b"\n")?;
    }
    Ok(())
}

impl Formatter for LinePerEntry {
    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.open(out, b"{")
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.close(out, if self.depth == 1 { b"}\n" } else { b"}" })
    }

    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.open(out, b"[")
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.close(out, b"]")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, is_first: bool) -> Result<()> {
        separate(out, is_first, self.depth == 1 && !is_first)
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, is_first: bool) -> Result<()> {
        separate(
            out,
            is_first,
            self.depth == 2 || self.depth % LEVELS_PER_REGION == 1,
        )
    }
}
