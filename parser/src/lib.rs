//! Reads MLIR text into Koine IR.
