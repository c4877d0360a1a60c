//! A map from the ids of a binary, which are dense.

/// Each lookup is two reads. The pages of ids that are never set are never touched.
#[derive(Debug)]
pub(crate) struct IdMap<T> {
    /// By id: one more than the position of its item, or 0.
    positions: Vec<u32>,
    items: Vec<T>,
}

impl<T> IdMap<T> {
    /// An empty map for the ids below `bound`.
    pub(crate) fn new(bound: usize) -> Self {
        Self {
            positions: vec![0; bound],
            items: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn get(&self, id: u32) -> Option<&T> {
        self.items
            .get((*self.positions.get(id as usize)? as usize).wrapping_sub(1))
    }

    /// The item of `id`, which is below the bound. It is `item` if there was none.
    pub(crate) fn get_or_insert(&mut self, id: u32, item: T) -> &T {
        let position = &mut self.positions[id as usize];
        if *position == 0 {
            self.items.push(item);
            *position = self.items.len() as u32;
        }
        &self.items[*position as usize - 1]
    }
}
