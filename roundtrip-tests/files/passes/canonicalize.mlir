// RUN: koine opt %s --canonicalize
// RUN: koine opt %s --canonicalize=region-simplify=disabled
func.func private @use(i32)

func.func @blocks(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.br ^next(%a : i32)
^next(%x: i32):
  call @use(%x) : (i32) -> ()
  cf.br ^loop(%x, %b : i32, i32)
^loop(%same: i32, %dead: i32):
  %one = arith.constant 1 : i32
  %0 = arith.addi %dead, %one : i32
  call @use(%one) : (i32) -> ()
  cf.cond_br %c, ^loop(%same, %0 : i32, i32), ^end
^nowhere:
  cf.br ^end
^end:
  %again = arith.constant 1 : i32
  %1 = arith.addi %same, %again : i32
  return %1 : i32
}

func.func @regions(%a: i32) -> i32 {
  %true = arith.constant true
  %unread = memref.alloc() : memref<i32>
  %0 = scf.if %true -> i32 {
    memref.store %a, %unread[] : memref<i32>
    func.call @use(%a) : (i32) -> ()
    scf.yield %a : i32
  } else {
    %zero = arith.constant 0 : i32
    scf.yield %zero : i32
  }
  memref.dealloc %unread : memref<i32>
  return %0 : i32
}
