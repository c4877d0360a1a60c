func.func @loops(%n: index, %k: i32, %x: f32, %go: i1) {
  scf.for %i = %n to %n step %n {
  }
  scf.for unsigned %i = %k to %k step %k : i32 {
  } {unroll}
  %last:2 = scf.for %i = %n to %n step %n iter_args(%sum = %x, %count = %k) -> (f32, i32) {
    scf.yield %sum, %count : f32, i32
  }
  %left = scf.while (%count = %k) : (i32) -> f32 {
    scf.condition(%go) %x : f32
  } do {
  ^bb0(%y: f32):
    scf.yield %k : i32
  } attributes {note}
  scf.while : () -> () {
    scf.condition(%go)
  } do {
    scf.yield
  }
  return
}

func.func @choices(%n: index, %x: f32, %go: i1) {
  scf.if %go {
  }
  scf.if %go {
  } else {
  } {note}
  %either = scf.if %go -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield %x : f32
  }
  scf.index_switch %n {note}
  case -1 {
    scf.yield
  }
  default {
  }
  %picked = scf.index_switch %n -> index
  case 2 {
    %c2 = arith.constant 2 : index
    scf.yield %c2 : index
  }
  case 5 {
    scf.yield %n : index
  }
  default {
    %c0 = arith.constant 0 : index
    scf.yield %c0 : index
  }
  %inner = scf.execute_region -> f32 no_inline {
    cf.br ^next
  ^next:
    scf.yield %x : f32
  }
  return
}

func.func @grids(%n: index, %x: f32, %t: tensor<8xf32>, %part: tensor<1xf32>) {
  scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) {
  }
  %sums:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x, %n) -> (f32, index) {
    scf.reduce(%x, %i : f32, index) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }, {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %b : index
    }
  }
  scf.forall (%i, %j) in (%n, 4) {
  }
  %filled = scf.forall (%i) = (1) to (%n) step (2) shared_outs(%out = %t) -> tensor<8xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xf32> into tensor<8xf32>
    }
  }
  return
}
