//! Dense storage, and the 32-bit ids into it.

use crate::context::Slot;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

/// Which [`Body`](super::Body) an id belongs to. It takes no space in a release build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Owner(#[cfg(debug_assertions)] u32);

impl Owner {
    pub(super) fn fresh() -> Self {
        #[cfg(debug_assertions)]
        static NEXT: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
        Self(
            #[cfg(debug_assertions)]
            NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed),
        )
    }
}

pub(crate) trait Id: Copy {
    fn new(index: usize, owner: Owner) -> Self;
    fn position(self) -> usize;
    fn owner(self) -> Owner;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $visibility:vis $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        $visibility struct $name(Slot, Owner);

        impl $name {
            /// Its position in its body's arena, for use in tables.
            #[inline]
            $visibility fn index(self) -> usize {
                self.0.index()
            }
        }

        impl Id for $name {
            #[inline]
            fn new(index: usize, owner: Owner) -> Self {
                Self(Slot::new(index), owner)
            }

            #[inline]
            fn position(self) -> usize {
                self.index()
            }

            #[inline]
            fn owner(self) -> Owner {
                self.1
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!(stringify!($name), "({})"), self.index())
            }
        }
    )*};
}

ids! {
    /// An operation in a [`Body`](super::Body).
    pub OpId;
    /// A block in a [`Body`](super::Body).
    pub BlockId;
    /// A region in a [`Body`](super::Body).
    pub RegionId;
    /// An op's result or a block's argument in a [`Body`](super::Body).
    pub ValueId;
    pub(crate) UseId;
    pub(crate) ExtraId;
}

/// Consecutive items of an arena.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub(super) start: u32,
    pub(super) len: u32,
}

impl Span {
    pub(super) fn new(range: Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            len: range.len() as u32,
        }
    }

    #[inline]
    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

/// Items are never freed or moved, so an id stays valid for as long as its body lives.
#[derive(Clone, Debug)]
pub(crate) struct Arena<I, T> {
    pub(super) items: Vec<T>,
    owner: Owner,
    id: PhantomData<I>,
}

impl<I: Id, T> Arena<I, T> {
    pub(super) fn new(owner: Owner) -> Self {
        Self {
            items: Vec::new(),
            owner,
            id: PhantomData,
        }
    }

    #[inline]
    pub(super) fn id(&self, index: usize) -> I {
        I::new(index, self.owner)
    }

    #[inline]
    pub(super) fn push(&mut self, item: T) -> I {
        self.items.push(item);
        self.id(self.items.len() - 1)
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.items.len()
    }

    /// Allocators seldom give back the end of a block, so the items move to one that fits.
    pub(super) fn trim(&mut self) {
        let mut exact = Vec::with_capacity(self.items.len());
        exact.append(&mut self.items);
        self.items = exact;
    }

    /// Brings the items into the processor's cache, by `read`ing a little of each.
    #[inline]
    pub(super) fn fetch(&self, read: impl Fn(&T) -> usize) {
        const CACHE_LINE: usize = 64;
        let step = (CACHE_LINE / size_of::<T>()).max(1);
        let mut mixed = 0;
        for item in self.items.iter().step_by(step) {
            mixed ^= read(item);
        }
        std::hint::black_box(mixed);
    }

    #[inline]
    fn position(&self, id: I) -> usize {
        debug_assert_eq!(id.owner(), self.owner, "this id belongs to another body");
        id.position()
    }
}

impl<I: Id, T> Index<I> for Arena<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.items[self.position(id)]
    }
}

impl<I: Id, T> IndexMut<I> for Arena<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        let position = self.position(id);
        &mut self.items[position]
    }
}
