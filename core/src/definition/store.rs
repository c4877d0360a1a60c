//! What a definition that is made at run time borrows from.

use std::any::Any;

/// A `const` builder has been called on a definition whose parts were made at run time.
pub(super) const SET_PARTS_FIRST: &str = "`with_parts` must come after the builders that set parts";

/// Owns the text and data of one definition that is made at run time. It is freed with the last clone of that.
#[derive(Default)]
pub struct Store(boxcar::Vec<Box<dyn Any + Send + Sync>>);

impl Store {
    /// Keeps `value` for as long as the definition lives.
    pub fn keep<T: Send + Sync + 'static>(&self, value: T) -> &T {
        let index = self.0.push(Box::new(value));
        self.0[index]
            .downcast_ref()
            .expect("it has just been put there")
    }

    /// Keeps a name, a summary or a format.
    pub fn text(&self, text: impl Into<String>) -> &str {
        self.keep(text.into())
    }
}

impl std::fmt::Debug for Store {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Store").finish_non_exhaustive()
    }
}
