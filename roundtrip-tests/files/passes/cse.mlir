// RUN: koine opt %s --cse
func.func private @anything()

func.func @reads(%m: memref<i32>, %c: i1, %n: index) -> (i32, i32, i32) {
  %own = memref.alloca() : memref<i32>
  %first = memref.load %m[] : memref<i32>
  memref.store %first, %own[] : memref<i32>
  %first_own = memref.load %own[] : memref<i32>
  scf.if %c {
    %gone = memref.load %m[] : memref<i32>
    memref.store %gone, %m[] : memref<i32>
  }
  %after_store = memref.load %m[] : memref<i32>
  scf.for %i = %n to %n step %n {
    %stored_on_last_trip = memref.load %m[] : memref<i32>
    %0 = arith.addi %stored_on_last_trip, %first : i32
    memref.store %0, %m[] : memref<i32>
  }
  call @anything() : () -> ()
  %gone_own = memref.load %own[] : memref<i32>
  return %after_store, %first_own, %gone_own : i32, i32, i32
}

func.func @regions(%c: i1, %a: i32, %b: i32) -> (i32, i32, i32) {
  %first = scf.if %c -> i32 {
    %0 = arith.subi %a, %b : i32
    scf.yield %0 : i32
  } else {
    scf.yield %a : i32
  }
  %gone = scf.if %c -> i32 {
    %0 = arith.subi %a, %b : i32
    scf.yield %0 : i32
  } else {
    scf.yield %a : i32
  }
  %other = scf.if %c -> i32 {
    %0 = arith.subi %b, %a : i32
    scf.yield %0 : i32
  } else {
    scf.yield %a : i32
  }
  return %first, %gone, %other : i32, i32, i32
}
