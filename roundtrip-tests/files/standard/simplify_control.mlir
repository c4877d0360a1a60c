// RUN: koine opt %s --canonicalize

func.func private @effect(i32)

func.func @constant_condition(%a: i32, %b: i32) {
  %false = arith.constant false
  scf.if %false {
    func.call @effect(%a) : (i32) -> ()
  } else {
    func.call @effect(%b) : (i32) -> ()
  }
  return
}

func.func @only_yields(%c: i1, %a: i32, %b: i32) -> i32 {
  %either = scf.if %c -> i32 {
    scf.yield %a : i32
  } else {
    scf.yield %b : i32
  }
  return %either : i32
}

func.func @trips(%a: i32, %n: index) -> (i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = scf.for %i = %c1 to %c0 step %c1 iter_args(%x = %a) -> i32 {
    %square = arith.muli %x, %x : i32
    scf.yield %square : i32
  }
  %one = scf.for %i = %c0 to %c1 step %c1 iter_args(%x = %a) -> i32 {
    %square = arith.muli %x, %x : i32
    scf.yield %square : i32
  }
  %many:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %unused = %a) -> (i32, i32) {
    %square = arith.muli %x, %x : i32
    %sum = arith.addi %unused, %x : i32
    scf.yield %square, %sum : i32, i32
  }
  return %none, %one, %many#0 : i32, i32, i32
}

func.func @branches(%a: i32) -> i32 {
  %true = arith.constant true
  %seven = arith.constant 7 : i32
  cf.assert %true, "never shown"
  cf.cond_br %true, ^choose, ^done(%seven : i32)
^choose:
  cf.switch %seven : i32, [default: ^done(%seven : i32), 7: ^done(%a : i32)]
^done(%result: i32):
  return %result : i32
}
