// RUN: not koine run %s --func=out_of_range
// RUN: not koine run %s --func=freed
// RUN: not koine run %s --func=freed_twice
// RUN: not koine run %s --func=dangling
// RUN: not koine run %s --func=unwritten
// RUN: not koine run %s --func=divide
// RUN: not koine run %s --func=poison
// RUN: not koine run %s --func=constant
// RUN: not koine run %s --func=wrong_cast
// RUN: not koine run %s --func=endless_calls
// RUN: not koine run %s --func=assertion
// RUN: not koine run %s --func=missing_body
// RUN: not koine run %s --func=forever --steps=1000
// RUN: not koine run %s --func=huge_tensor --steps=1000
// RUN: not koine run %s --func=huge_constant --steps=1000
// RUN: not koine run %s --func=huge_vector --steps=1000

func.func @last(%m: memref<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %size = memref.dim %m, %c0 : memref<?xi32>
  %x = memref.load %m[%size] : memref<?xi32>
  return %x : i32
}

func.func @middle(%m: memref<?xi32>) -> i32 {
  %x = call @last(%m) : (memref<?xi32>) -> i32
  return %x : i32
}

func.func @out_of_range() -> i32 {
  %c3 = arith.constant 3 : index
  %m = memref.alloc(%c3) : memref<?xi32>
  %x = call @middle(%m) : (memref<?xi32>) -> i32
  return %x : i32
}

func.func @freed() {
  %m = memref.alloc() : memref<i1>
  memref.dealloc %m : memref<i1>
  %true = arith.constant true
  memref.store %true, %m[] : memref<i1>
  return
}

func.func @freed_twice() {
  %m = memref.alloc() : memref<i1>
  memref.dealloc %m : memref<i1>
  memref.dealloc %m : memref<i1>
  return
}

func.func @on_stack() -> memref<i1> {
  %m = memref.alloca() : memref<i1>
  return %m : memref<i1>
}

func.func @dangling() -> i1 {
  %m = call @on_stack() : () -> memref<i1>
  %x = memref.load %m[] : memref<i1>
  return %x : i1
}

func.func @unwritten() -> f32 {
  %m = memref.alloca() : memref<f32>
  %x = memref.load %m[] : memref<f32>
  return %x : f32
}

func.func @divide() -> i32 {
  %zero = arith.constant 0 : i32
  %x = arith.divui %zero, %zero : i32
  return %x : i32
}

func.func @poison() {
  %far = arith.constant 40 : i32
  %shifted = arith.shli %far, %far : i32
  %is_same = arith.cmpi eq, %shifted, %far : i32
  scf.if %is_same {
  }
  return
}

memref.global "private" constant @fixed : memref<i1> = dense<true>

func.func @constant() {
  %m = memref.get_global @fixed : memref<i1>
  %false = arith.constant false
  memref.store %false, %m[] : memref<i1>
  return
}

func.func @wrong_cast() {
  %c3 = arith.constant 3 : index
  %t = tensor.empty(%c3) : tensor<?xf32>
  %claimed = tensor.cast %t : tensor<?xf32> to tensor<4xf32>
  return
}

func.func @endless_calls() {
  call @endless_calls() : () -> ()
  return
}

func.func @assertion() {
  %false = arith.constant false
  cf.assert %false, "the size must be even"
  return
}

func.func private @puts()

func.func @missing_body() {
  call @puts() : () -> ()
  return
}

func.func @forever() {
  cf.br ^again
^again:
  cf.br ^again
}

func.func @huge_tensor() {
  %0 = tensor.empty() : tensor<65536x1024xf32>
  return
}

func.func @huge_constant() {
  %0 = arith.constant dense<1> : tensor<65536x1024xi32>
  return
}

func.func @huge_vector() {
  %one = arith.constant 1 : i32
  %0 = vector.broadcast %one : i32 to vector<65536x1024xi32>
  return
}
