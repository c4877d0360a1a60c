//! Doubly linked lists threaded through an arena: the ops of a block, the blocks of a region,
//! and the uses of a value. Every change costs O(1).

use super::arena::{Arena, Id};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Links<I> {
    pub(super) previous: Option<I>,
    pub(super) next: Option<I>,
}

impl<I> Default for Links<I> {
    fn default() -> Self {
        Self {
            previous: None,
            next: None,
        }
    }
}

pub(crate) trait Linked<I> {
    fn links(&mut self) -> &mut Links<I>;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct List<I> {
    pub(super) first: Option<I>,
    pub(super) last: Option<I>,
}

impl<I> Default for List<I> {
    fn default() -> Self {
        Self {
            first: None,
            last: None,
        }
    }
}

impl<I: Id> List<I> {
    /// Puts `item` before `next`, or last if there is no `next`.
    #[inline(always)]
    pub(super) fn insert<T: Linked<I>>(
        &mut self,
        arena: &mut Arena<I, T>,
        item: I,
        next: Option<I>,
    ) {
        let previous = match next {
            Some(next) => arena[next].links().previous.replace(item),
            None => self.last.replace(item),
        };
        match previous {
            Some(previous) => arena[previous].links().next = Some(item),
            None => self.first = Some(item),
        }
        *arena[item].links() = Links { previous, next };
    }

    #[inline]
    pub(super) fn remove<T: Linked<I>>(&mut self, arena: &mut Arena<I, T>, item: I) {
        let Links { previous, next } = std::mem::take(arena[item].links());
        match previous {
            Some(previous) => arena[previous].links().next = next,
            None => self.first = next,
        }
        match next {
            Some(next) => arena[next].links().previous = previous,
            None => self.last = previous,
        }
    }
}
