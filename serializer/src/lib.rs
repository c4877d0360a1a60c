//! MLIR bytecode and JSON for any Koine dialect.
