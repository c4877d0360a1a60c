//! The core dialect of Koine: a typed, portable shader IR.
