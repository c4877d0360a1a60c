// RUN: koine opt %s --forward-stores
func.func private @anything()

func.func @row(%m: memref<?xi32>, %other: memref<?xi32>, %i: index, %a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %own = memref.alloca() : memref<4xi32>
  memref.store %a, %m[%i] : memref<?xi32>
  memref.store %b, %m[%i] : memref<?xi32>
  memref.store %a, %own[%i] : memref<4xi32>
  %forwarded = memref.load %m[%i] : memref<?xi32>
  memref.store %a, %other[%i] : memref<?xi32>
  %may_overlap = memref.load %m[%i] : memref<?xi32>
  call @anything() : () -> ()
  %after_call = memref.load %other[%i] : memref<?xi32>
  %out_of_reach = memref.load %own[%i] : memref<4xi32>
  memref.store %b, %other[%i] : memref<?xi32>
  return %forwarded, %may_overlap, %after_call, %out_of_reach : i32, i32, i32, i32
}

// The ops of a module run in no order, so nothing comes after the store.
module @graph {
  %cell = memref.alloc() : memref<i32>
  memref.store %own_content, %cell[] : memref<i32>
  %own_content = memref.load %cell[] : memref<i32>
  memref.store %own_content, %cell[] : memref<i32>
}
