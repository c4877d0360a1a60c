//! Generates tables and runs benchmarks.

fn main() {}
