// RUN: koine opt %s --canonicalize

func.func @composed(%m: memref<?x?xf32>, %n: index) {
  %four = arith.constant 4 : index
  affine.for %i = 0 to %four {
    %j = affine.apply affine_map<(d0)[s0] -> (d0 * 2 + s0)>(%i)[%n]
    %k = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%j, %four)
    %x = affine.load %m[%k, %i] : memref<?x?xf32>
    affine.store %x, %m[%i, %j] : memref<?x?xf32>
  }
  return
}

func.func @constants(%x: f32) -> (index, index, index, index, f32, f32) {
  %n = arith.constant -7 : index
  %least = affine.min affine_map<(d0) -> (d0 floordiv 2, d0 mod 4)>(%n)
  %digits:2 = affine.delinearize_index %n into (4) : index, index
  %again = affine.linearize_index [%digits#0, %digits#1] by (4) : index
  %no_rounds = affine.for %i = 0 to %n iter_args(%y = %x) -> f32 {
    %z = arith.negf %y : f32
    affine.yield %z : f32
  }
  %chosen = affine.if affine_set<(d0) : (d0 >= 0)>(%n) -> f32 {
    affine.yield %x : f32
  } else {
    %z = arith.negf %x : f32
    affine.yield %z : f32
  }
  return %least, %digits#0, %digits#1, %again, %no_rounds, %chosen : index, index, index, index, f32, f32
}

func.func @symbol_becomes_a_counter(%m: memref<8xindex>) {
  %zero = arith.constant 0 : index
  affine.for %i = 0 to 8 {
    %same = arith.addi %i, %zero : index
    %twice = affine.apply affine_map<()[s0] -> (s0 * 2)>()[%same]
    affine.store %twice, %m[%i] : memref<8xindex>
  }
  return
}

// A map cannot spell this number.
func.func @least_integer(%x: index) -> index {
  %least = arith.constant -9223372036854775808 : index
  %sum = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%x)[%least]
  return %sum : index
}
