// RUN: koine opt %s --mem2reg
func.func @branches(%c: i1, %a: i32, %b: i32) -> i32 {
  %x = memref.alloca() : memref<i32>
  %unread = memref.alloca() : memref<i32>
  memref.store %a, %x[] : memref<i32>
  cf.cond_br %c, ^change, ^join
^change:
  memref.store %b, %x[] : memref<i32>
  memref.store %b, %unread[] : memref<i32>
  cf.br ^join
^nowhere:
  cf.br ^join
^join:
  %0 = memref.load %x[] : memref<i32>
  return %0 : i32
}

func.func @cases(%n: i32, %a: i32) -> i32 {
  %x = memref.alloca() : memref<i32>
  memref.store %a, %x[] : memref<i32>
  cf.switch %n : i32, [default: ^join(%a : i32), 1: ^change, 2: ^join(%n : i32)]
^change:
  memref.store %n, %x[] : memref<i32>
  cf.br ^join(%n : i32)
^join(%given: i32):
  %0 = memref.load %x[] : memref<i32>
  %1 = arith.addi %0, %given : i32
  return %1 : i32
}

func.func @regions(%c: i1, %n: index, %a: i32) -> i32 {
  %sum = memref.alloca() : memref<i32>
  memref.store %a, %sum[] : memref<i32>
  scf.for %i = %n to %n step %n {
    scf.if %c {
      %0 = memref.load %sum[] : memref<i32>
      %1 = arith.addi %0, %a : i32
      memref.store %1, %sum[] : memref<i32>
    }
  }
  scf.while : () -> () {
    %2 = memref.load %sum[] : memref<i32>
    %3 = arith.cmpi slt, %2, %a : i32
    scf.condition(%3)
  } do {
    memref.store %a, %sum[] : memref<i32>
    scf.yield
  }
  %4 = memref.load %sum[] : memref<i32>
  return %4 : i32
}

func.func private @take(memref<i32>)

// One escapes, and the other is used where the order of the trips is not known.
func.func @staying(%n: index, %a: i32) -> i32 {
  %passed = memref.alloca() : memref<i32>
  %shared = memref.alloca() : memref<i32>
  call @take(%passed) : (memref<i32>) -> ()
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    memref.store %a, %shared[] : memref<i32>
  }
  %0 = memref.load %shared[] : memref<i32>
  return %0 : i32
}

// One thread stores what all of them load.
func.func @shared_by_threads(%is_first: i1, %x: f32) -> f32 {
  %shared = memref.alloca() : memref<f32, #gpu.address_space<workgroup>>
  scf.if %is_first {
    memref.store %x, %shared[] : memref<f32, #gpu.address_space<workgroup>>
  }
  gpu.barrier
  %seen = memref.load %shared[] : memref<f32, #gpu.address_space<workgroup>>
  return %seen : f32
}
