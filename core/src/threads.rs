//! Ways to share work between threads.

/// Prepares each of `batches` on the pool and finishes it on this thread, in order, until one fails.
///
/// The next batch is prepared while one is being finished, so only two are in memory at a time.
pub fn pipeline<B: Send, P: Send, E>(
    batches: impl IntoIterator<Item = B>,
    prepare: impl Fn(B) -> P + Sync,
    mut finish: impl FnMut(P) -> Result<(), E>,
) -> Result<(), E> {
    let mut prepared = None;
    for batch in batches {
        let ready = prepared.take();
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| prepared = Some(prepare(batch)));
            ready.map_or(Ok(()), &mut finish)
        })?;
    }
    prepared.map_or(Ok(()), finish)
}
