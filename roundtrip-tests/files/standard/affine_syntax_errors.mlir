// RUN: not koine opt %s

func.func @product(%n: index, %m: memref<?xf32>) {
  %0 = affine.load %m[%n * %n] : memref<?xf32>
  return
}

func.func @bare_name(%n: index, %m: memref<?xf32>) {
  %0 = affine.load %m[d0] : memref<?xf32>
  return
}

func.func @unfinished(%n: index, %m: memref<?xf32>) {
  %0 = affine.load %m[%n +] : memref<?xf32>
  return
}

func.func @value_in_map(%n: index, %m: memref<?xf32>) {
  %0 = affine.apply affine_map<(d0) -> (%n)>(%n)
  return
}

func.func @no_min(%n: index, %m: memref<?xf32>) {
  affine.for %i = 0 to affine_map<() -> (1, 2)>() {
  }
  return
}
