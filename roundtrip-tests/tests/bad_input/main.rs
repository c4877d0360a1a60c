//! No input breaks a reader, nor anything that takes what a reader accepts.

mod extremes;
mod findings;
mod invalid_binaries;
mod mutations;
mod spellings;
