// RUN: koine opt %s --canonicalize
// RUN: koine opt %s --canonicalize=top-down=false

// Neither is affine once its symbols are known to be the counter.
func.func @product_and_quotient(%m: memref<8xindex>, %n: index) {
  %zero = arith.constant 0 : index
  affine.for %i = 1 to 8 {
    %same = arith.addi %i, %zero : index
    %square = affine.apply affine_map<()[s0, s1] -> (s0 * s1)>()[%same, %same]
    %share = affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%n, %same]
    affine.store %square, %m[%i] : memref<8xindex>
    affine.store %share, %m[%i - 1] : memref<8xindex>
  }
  return
}

func.func @through_other_ops(%m: memref<8xindex>) {
  %zero = arith.constant 0 : index
  affine.for %i = 1 to 8 {
    %same = arith.addi %i, %zero : index
    %twice = affine.apply affine_map<(d0) -> (d0 * 2)>(%same)
    %next = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%twice]
    %digits:2 = affine.delinearize_index %same into (2, 4) : index, index
    %product = affine.apply affine_map<()[s0, s1] -> (s0 * s1)>()[%digits#0, %digits#1]
    affine.store %next, %m[%i] : memref<8xindex>
    affine.store %product, %m[%i - 1] : memref<8xindex>
  }
  return
}
