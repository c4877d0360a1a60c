// RUN: not koine opt no-such-file.mlir
// RUN: not koine opt no-such-file.mlir --error-format=json
