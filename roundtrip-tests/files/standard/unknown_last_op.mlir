// RUN: koine opt %s --allow-unregistered-dialect --mlir-print-op-generic

func.func @loop() {
  affine.for %i = 0 to 4 {
    "other.use"(%i) : (index) -> ()
  }
  return
}
