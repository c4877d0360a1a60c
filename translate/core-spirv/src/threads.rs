//! Work on each function of a module, in both directions.

use koine_ir::limits::PARALLEL_FROM;
use rayon::prelude::*;

/// Does `work` for each of `functions`, on several threads if that pays. `start` makes what one thread keeps.
pub(crate) fn for_each<F: Sync, S, R: Send>(
    functions: &[F],
    start: impl Fn() -> S + Sync + Send,
    work: impl Fn(&mut S, &F) -> R + Sync + Send,
) -> Vec<R> {
    if functions.len() < PARALLEL_FROM {
        let mut state = start();
        return functions.iter().map(|function| work(&mut state, function)).collect();
    }
    functions.par_iter().map_init(start, work).collect()
}
