// RUN: not koine opt %s --convert-scf-to-cf --split-input-file --allow-unregistered-dialect

func.func @nested(%n: index, %go: i1, %x: f32) -> f32 {
  %c1 = arith.constant 1 : index
  %total = scf.for %i = %c1 to %n step %c1 iter_args(%sum = %x) -> f32 {
    %next = scf.if %go -> f32 {
      %twice = arith.addf %sum, %sum : f32
      scf.yield %twice : f32
    } else {
      scf.yield %sum : f32
    }
    scf.yield %next : f32
  }
  return %total : f32
}

func.func @others(%n: index, %go: i1) -> index {
  %last = scf.while (%count = %n) : (index) -> index {
    scf.condition(%go) %count : index
  } do {
  ^bb0(%again: index):
    %picked = scf.index_switch %again -> index
    case 4294967296 {
      scf.yield %n : index
    }
    default {
      scf.yield %again : index
    }
    scf.yield %picked : index
  }
  return %last : index
}

func.func @reduction(%n: index) -> index {
  %total = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }
  }
  return %total : index
}

// -----

func.func @one_block_only(%go: i1, %n: index) {
  memref.alloca_scope {
    %sized = memref.alloca(%n) : memref<?xf32>
    scf.if %go {
    }
  }
  return
}

// -----
// After 100 the counter would wrap to -106.
func.func @near_the_greatest() {
  %from = arith.constant 0 : i8
  %to = arith.constant 120 : i8
  %step = arith.constant 50 : i8
  scf.for %i = %from to %to step %step : i8 {
    vector.print %i : i8
  }
  return
}

// -----
// The buffer is made once, not on every trip.
func.func @scoped_buffer(%n: index, %go: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %kept = memref.alloca_scope -> index {
      %cell = memref.alloca() : memref<index>
      memref.store %c0, %cell[] : memref<index>
      scf.if %go {
        memref.store %i, %cell[] : memref<index>
      }
      %last = memref.load %cell[] : memref<index>
      memref.alloca_scope.return %last : index
    }
    vector.print %kept : index
  }
  return
}
// -----
"test.graph"() ({
  %flag = "test.flag"(%late) : (i32) -> i1
  scf.if %flag {
  }
  %late = "test.value"() : () -> i32
}) : () -> ()
