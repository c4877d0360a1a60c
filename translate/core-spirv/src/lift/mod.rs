//! Lifts the spirv dialect to the core dialect, for Vulkan's vertex, fragment and compute shaders.
//!
//! A [survey](survey) of each function and a [plan](plan) of the calls settle what SPIR-V's types leave open,
//! such as which images are compared. Each [function] is then lifted on its own.
//!
//! The dialect verifies less than SPIR-V demands, so nothing here trusts an operand to be of the right kind.

mod constants;
mod entry_points;
mod float_modes;
mod function;
mod globals;
mod handles;
mod interface;
mod layout;
mod module;
mod notes;
mod opcodes;
mod overrides;
mod plan;
mod refusal;
mod survey;
mod types;

use koine_ir::Diagnostic;
use koine_ir::limits::PARALLEL_FROM;
use koine_ir::transform::Pass;
use rayon::prelude::*;

/// `--convert-spirv-to-core`. The context needs both dialects.
pub static CONVERT_SPIRV_TO_CORE: Pass = Pass::new(
    "convert-spirv-to-core",
    "Turns a `spirv.module` of vertex, fragment and compute shaders into a `core.module`.",
    |module, _| module::lift(module),
);

type Lifted<T = ()> = Result<T, Diagnostic>;

/// The outcome of work that knows no op to blame. An error is the rest of a sentence that starts with one.
type Unplaced<T> = Result<T, String>;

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
