//! Brings equal computations to one form, so that other passes have fewer to recognise.

use super::dce::erase_dead_ops;
use crate::transform::{OptionKind, Pass, PassOption, PassOptions, Patterns, for_each_body};
use crate::{Diagnostic, Module};

const LIMIT: &str = "max-num-rewrites";

/// `--canonicalize`
pub static CANONICALIZE: Pass = Pass::new(
    "canonicalize",
    "Applies each op's folds and rewrites until none applies, and erases dead ops.",
    run,
)
.options(&[PassOption::new(
    LIMIT,
    OptionKind::Number,
    "Stops after this many rewrites in each function.",
)]);

fn run(module: &mut Module, options: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let limit = options
        .number(LIMIT)
        .and_then(|limit| limit.try_into().ok());
    let patterns = Patterns::canonical().limit(limit.unwrap_or(usize::MAX));
    for_each_body(module, |rewriter| {
        patterns.apply(rewriter)?;
        erase_dead_ops(rewriter);
        Ok(())
    })
}
