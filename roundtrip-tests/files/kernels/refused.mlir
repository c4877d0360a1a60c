// RUN: not koine translate %s --split-input-file --to=metal

gpu.module @m {
  gpu.func @k() kernel  {
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %0 = tensor.empty() : tensor<4xf32>
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k(%flags: memref<4xvector<2xi1>>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k(%x: f32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %0 = vector.broadcast %x : f32 to vector<2x2xf32>
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k(%x: f64) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %0 = math.exp %x : f64
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k(%n: index) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %0 = memref.alloca(%n) : memref<?xf32>
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k(%a: memref<f32>, %b: memref<f32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %true = arith.constant true
    %0 = arith.select %true, %a, %b : memref<f32>
    %1 = memref.load %0[] : memref<f32>
    gpu.return
  }
}

// -----

gpu.module @m {
  func.func @again() {
    func.call @again() : () -> ()
    return
  }
  gpu.func @k() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    func.call @again() : () -> ()
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.printf "hello"
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %0 = arith.constant 4294967296 : index
    gpu.return
  }
}

// -----

func.func @host(%n: index) {
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    gpu.terminator
  }
  return
}

// -----

gpu.module @m {
  memref.global "private" constant @columns : memref<2x2xi32, strided<[1, 2]>> = dense<[[1, 2], [3, 4]]>
  gpu.func @k() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %0 = memref.get_global @columns : memref<2x2xi32, strided<[1, 2]>>
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %0 = arith.constant dense<[1, 4294967296]> : vector<2xindex>
    gpu.return
  }
}
