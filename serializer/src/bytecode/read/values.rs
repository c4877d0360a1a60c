//! Finds values by the numbers that operands give them.

use super::cursor::Cursor;
use koine_ir::{Body, Diagnostic, Type, ValueId};

/// The values of the open regions of one body, outermost first.
///
/// A region declares how many it has, so the regions inside it are numbered from there on.
#[derive(Default)]
pub(super) struct Values {
    /// One that is used before it is defined holds a placeholder.
    slots: Vec<Option<ValueId>>,
    frame: Frame,
}

/// The state for the innermost region.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    /// The first slot that operands can name, and its number.
    first_slot: usize,
    first_number: u64,
    /// The slots of the region, and the one that the next definition fills.
    start: usize,
    next: usize,
}

impl Values {
    /// For the body of an isolated op whose numbers go on from those around it.
    pub(super) fn following(&self) -> Self {
        let first_number =
            self.frame.first_number + (self.slots.len() - self.frame.first_slot) as u64;
        Self {
            slots: Vec::new(),
            frame: Frame {
                first_number,
                ..Frame::default()
            },
        }
    }

    /// Opens a region of `count` values, and gives what [`close`](Self::close) needs.
    pub(super) fn open(&mut self, count: usize, restarts: bool) -> Frame {
        let outer = self.frame;
        let start = self.slots.len();
        self.frame.start = start;
        self.frame.next = start;
        if restarts {
            self.frame.first_slot = start;
            self.frame.first_number = 0;
        }
        self.slots.resize(start + count, None);
        outer
    }

    /// The region ends at `place`.
    pub(super) fn close(&mut self, outer: Frame, place: &Cursor<'_>) -> Result<(), Diagnostic> {
        if self.frame.next != self.slots.len() {
            return Err(place.error("the region that ends here has fewer values than it declares"));
        }
        self.slots.truncate(self.frame.start);
        self.frame = outer;
        Ok(())
    }

    /// Makes room for the results of the top-level op, which no region declares.
    pub(super) fn declare(&mut self, count: usize) {
        self.slots.resize(self.slots.len() + count, None);
    }

    #[inline]
    pub(super) fn define(
        &mut self,
        value: ValueId,
        body: &mut Body,
        place: &Cursor<'_>,
    ) -> Result<(), Diagnostic> {
        let slot = self.slots.get_mut(self.frame.next);
        let slot =
            slot.ok_or_else(|| place.error("the region has more values than it declares"))?;
        if let Some(placeholder) = slot.replace(value) {
            body.replace_uses(placeholder, value);
        }
        self.frame.next += 1;
        Ok(())
    }

    #[inline]
    pub(super) fn operand(
        &mut self,
        input: &mut Cursor<'_>,
        body: &mut Body,
    ) -> Result<ValueId, Diagnostic> {
        let start = *input;
        let number = input.number()?;
        let Some(position) = number.checked_sub(self.frame.first_number) else {
            return Err(
                start.error("this uses a value from outside an op that is isolated from above")
            );
        };
        let visible = &mut self.slots[self.frame.first_slot..];
        let slot = &mut visible[start.within(position, visible.len(), "value")?];
        Ok(*slot.get_or_insert_with(|| body.create_placeholder(Type::NONE)))
    }
}
