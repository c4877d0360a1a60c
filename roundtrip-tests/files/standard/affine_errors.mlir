// RUN: not koine opt %s

func.func @counter_as_symbol(%n: index, %m: memref<?xf32>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to %i {
    }
  }
  return
}

func.func @loaded_dimension(%m: memref<?xindex>) {
  affine.for %i = 0 to 4 {
    %j = affine.load %m[%i] : memref<?xindex>
    %k = affine.load %m[%j] : memref<?xindex>
  }
  return
}

func.func @subscripts(%n: index, %m: memref<?xf32>) {
  %0 = affine.load %m[%n, 0] : memref<?xf32>
  return
}

func.func @two_results(%n: index, %m: memref<?xf32>) {
  %0 = affine.apply affine_map<(d0) -> (d0, d0)>(%n)
  return
}

func.func @no_else(%n: index, %m: memref<?xf32>) {
  %0 = affine.if affine_set<(d0) : (d0 >= 0)>(%n) -> index {
    affine.yield %n : index
  }
  return
}

func.func @step(%n: index, %m: memref<?xf32>) {
  affine.for %i = 0 to 4 step 0 {
  }
  return
}

func.func @reduction(%n: index, %m: memref<?xf32>) {
  %0 = affine.parallel (%i) = (0) to (4) reduce ("addf") -> index {
    affine.yield %i : index
  }
  return
}

func.func @basis(%n: index, %m: memref<?xf32>) {
  %0:2 = affine.delinearize_index %n into (4, 0) : index, index
  return
}
