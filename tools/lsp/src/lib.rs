//! The language server for MLIR text in any Koine dialect.
