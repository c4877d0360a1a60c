func.func @all(%m: memref<4xf32>, %t: tensor<4xf32> {bufferization.writable = true}, %n: index, %own: i1) {
  %read = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %held = bufferization.to_buffer %t read_only : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  %fresh = bufferization.alloc_tensor(%n) size_hint=%n {memory_space = 1} : tensor<?xf32>
  %copy = bufferization.alloc_tensor() copy(%t) : tensor<4xf32>
  %placed = bufferization.materialize_in_destination %t in %copy : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %t in restrict writable %m : (tensor<4xf32>, memref<4xf32>) -> ()
  bufferization.dealloc_tensor %fresh : tensor<?xf32>
  %twin = bufferization.clone %m : memref<4xf32> to memref<4xf32>
  %owned = bufferization.dealloc (%twin : memref<4xf32>) if (%own) retain (%m : memref<4xf32>)
  bufferization.dealloc
  return
}
