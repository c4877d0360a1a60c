// RUN: koine opt %s --loop-invariant-code-motion
func.func @nested(%n: index, %a: i32, %b: i32, %c: i1, %m: memref<i32>) {
  scf.for %i = %n to %n step %n {
    scf.for %j = %n to %n step %n {
      %outside = arith.addi %a, %b : i32
      %between = arith.index_cast %i : index to i32
      %chosen = scf.if %c -> i32 {
        %0 = arith.muli %outside, %a : i32
        scf.yield %0 : i32
      } else {
        scf.yield %b : i32
      }
      %may_trap = arith.divsi %chosen, %b : i32
      %reads = memref.load %m[] : memref<i32>
      scf.if %c {
        %conditional = arith.subi %a, %between : i32
        memref.store %conditional, %m[] : memref<i32>
      }
    }
  }
  return
}

// With no trips, nothing may divide by `%n`.
func.func @affine_divisions(%x: index, %n: index) {
  affine.for %i = 0 to %n {
    %half = affine.apply affine_map<()[s0] -> (s0 floordiv 2)>()[%x]
    %share = affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%x, %n]
    %digits:2 = affine.delinearize_index %x into (%n) : index, index
    vector.print %half : index
    vector.print %share : index
    vector.print %digits#1 : index
  }
  return
}
