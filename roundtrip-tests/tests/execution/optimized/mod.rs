//! A program computes the same before and after each pass.

mod core;
mod spirv;

/// The generic passes alone and in the orders that feed them, and then all together.
const PIPELINES: &[&[&str]] = &[
    &["--canonicalize"],
    &["--cse"],
    &["--forward-stores"],
    &["--inline"],
    &["--loop-invariant-code-motion"],
    &["--mem2reg"],
    &["--remove-dead-values"],
    &["--sccp"],
    &["--sroa"],
    &["--sroa", "--mem2reg", "--sccp", "--remove-dead-values"],
    &["-O"],
];
