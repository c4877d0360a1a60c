// RUN: koine translate %s --to=ll

func.func private @from_c(memref<?xf32>) -> (i32, f32) attributes {llvm.emit_c_interface}

func.func @"odd \22name\22"(%values: memref<?xf32>, %flag: i1) -> i32 attributes {llvm.emit_c_interface} {
  %count, %sum = call @from_c(%values) : (memref<?xf32>) -> (i32, f32)
  %zero = arith.constant 0 : i32
  cf.cond_br %flag, ^end(%count : i32), ^end(%zero : i32)
^end(%result: i32):
  return %result : i32
}

func.func private @exp(%x: f32) -> f32 {
  %0 = math.exp %x fastmath<nnan,contract> : f32
  %1 = arith.mulf %0, %x fastmath<nnan,contract> : f32
  return %1 : f32
}
