// RUN: koine opt %s --loop-invariant-code-motion

// With no trips, a slice or a cast of a short buffer must not be made.
func.func @views(%trips: index, %any: memref<?xf32>, %eight: memref<8xf32>) {
  affine.for %i = 0 to %trips {
    %unsure = memref.subview %any[4] [4] [1] : memref<?xf32> to memref<4xf32, strided<[1], offset: 4>>
    %sure = memref.subview %eight[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
    %claimed = memref.cast %any : memref<?xf32> to memref<4xf32>
    memref.copy %unsure, %claimed : memref<4xf32, strided<[1], offset: 4>> to memref<4xf32>
    memref.copy %sure, %claimed : memref<4xf32, strided<[1], offset: 4>> to memref<4xf32>
  }
  return
}
