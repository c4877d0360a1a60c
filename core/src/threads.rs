//! Ways to share work between threads.

use crate::limits::PARALLEL_FROM;
use rayon::prelude::*;

/// Does `work` for each of `items`, on several threads if there are enough. The results are in order.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync + Send,
) -> Vec<R> {
    map_with(items, || (), |(), item| work(item))
}

/// The same as [`map`], but it gives up as soon as any work gives `None`.
pub fn try_map<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Option<R> + Sync + Send,
) -> Option<Vec<R>> {
    if items.len() >= PARALLEL_FROM {
        items.par_iter().map(work).collect()
    } else {
        items.iter().map(work).collect()
    }
}

/// The same as [`map`], where each run of items on one thread shares what `start` makes, such as a cache.
pub fn map_with<T: Send, S, R: Send>(
    items: impl IntoIterator<Item = T>,
    start: impl Fn() -> S + Sync + Send,
    work: impl Fn(&mut S, T) -> R + Sync + Send,
) -> Vec<R> {
    let items = Vec::from_iter(items);
    if items.len() >= PARALLEL_FROM {
        return items.into_par_iter().map_init(start, work).collect();
    }
    let mut shared = start();
    items
        .into_iter()
        .map(|item| work(&mut shared, item))
        .collect()
}

/// Does two pieces of work, side by side if they are large enough for threads.
pub fn join<A: Send, B: Send>(
    is_large: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_large {
        rayon::join(first, second)
    } else {
        (first(), second())
    }
}

/// Prepares each of `batches` on the pool and finishes it on this thread, in order, until one fails.
///
/// The next batch is prepared while one is being finished, so only two are in memory at a time.
/// A single batch needs no other thread.
pub fn pipeline<B: Send, P: Send, E>(
    batches: impl IntoIterator<Item = B>,
    prepare: impl Fn(B) -> P + Sync,
    mut finish: impl FnMut(P) -> Result<(), E>,
) -> Result<(), E> {
    let mut batches = batches.into_iter();
    let mut prepared = batches.next().map(&prepare);
    for batch in batches {
        let ready = prepared.take();
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| prepared = Some(prepare(batch)));
            match ready {
                Some(ready) => finish(ready),
                None => Ok(()),
            }
        })?;
    }
    if let Some(last) = prepared {
        finish(last)?;
    }
    Ok(())
}
