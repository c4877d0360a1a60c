func.func @memrefs(%a: f64, %s: i32, %m: memref<?x?xf32>, %i: memref<4xi1>, %c: memref<4xcomplex<f32>>, %x: memref<4xindex>, %h: memref<4xf16>, %b: memref<4xbf16>, %u: memref<4xui8>, %A: memref<4x4xf32>, %w: memref<4xi32>) {
  linalg.fill_rng_2d ins(%a, %a, %s : f64, f64, i32) outs(%m : memref<?x?xf32>)
  linalg.add ins(%i, %i : memref<4xi1>, memref<4xi1>) outs(%i : memref<4xi1>)
  linalg.mul ins(%c, %c : memref<4xcomplex<f32>>, memref<4xcomplex<f32>>) outs(%c : memref<4xcomplex<f32>>)
  linalg.copy ins(%x : memref<4xindex>) outs(%w : memref<4xi32>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%x : memref<4xindex>) outs(%w : memref<4xi32>)
  linalg.copy {cast = #linalg.type_fn<cast_signed>} ins(%h : memref<4xf16>) outs(%c : memref<4xcomplex<f32>>)
  linalg.copy ins(%w : memref<4xi32>) outs(%c : memref<4xcomplex<f32>>)
  linalg.matmul {cast = #linalg.type_fn<cast_signed>} ins(%A, %A : memref<4x4xf32>, memref<4x4xf32>) outs(%A : memref<4x4xf32>) {foo}
  linalg.matmul indexing_maps = [affine_map<(a,b,c)->(c,a)>,affine_map<(a,b,c)->(c,b)>,affine_map<(a,b,c)->(a,b)>] {cast = #linalg.type_fn<cast_unsigned>} ins(%A, %A : memref<4x4xf32>, memref<4x4xf32>) outs(%A : memref<4x4xf32>)
  linalg.contract indexing_maps = [affine_map<(a,b,c)->(c,a)>,affine_map<(a,b,c)->(c,b)>,affine_map<(a,b,c)->(a,b)>] {cast = #linalg.type_fn<cast_unsigned>} ins(%A, %A : memref<4x4xf32>, memref<4x4xf32>) outs(%A : memref<4x4xf32>)
  linalg.elementwise kind=#linalg.elementwise_kind<exp> indexing_maps = [affine_map<(a,b)->(b,a)>, affine_map<(a,b)->(a,b)>] {foo} ins(%A : memref<4x4xf32>) outs(%A : memref<4x4xf32>)
  linalg.max ins(%i, %i : memref<4xi1>, memref<4xi1>) outs(%i : memref<4xi1>)
  linalg.max ins(%h, %h : memref<4xf16>, memref<4xf16>) outs(%h : memref<4xf16>)
  linalg.map { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%h, %h : memref<4xf16>, memref<4xf16>) outs(%h : memref<4xf16>) {foo}
  linalg.map ins(%h, %h : memref<4xf16>, memref<4xf16>) outs(%h : memref<4xf16>) {foo} (%p: f16, %q: f16, %o: f16) {
    %z = arith.addf %q, %p : f16
    linalg.yield %z : f16
  }
  linalg.reduce { arith.addf } ins(%A : memref<4x4xf32>) outs(%A : memref<4x4xf32>) dimensions = [] {foo}
  linalg.reduce ins(%A : memref<4x4xf32>) outs(%A : memref<4x4xf32>) dimensions = [] {foo} (%p: f32, %q: f32) {
    %z = arith.addf %p, %q : f32
    linalg.yield %z {a} : f32
  }
  linalg.transpose ins(%A : memref<4x4xf32>) outs(%A : memref<4x4xf32>) permutation = [1, 0] {foo}
  linalg.generic {doc = "d", library_call = "x", indexing_maps = [affine_map<(a)->(a)>], iterator_types = ["parallel"]} outs(%h : memref<4xf16>) attrs = {foo} {
  ^bb0(%o: f16):
    linalg.yield %o : f16
  }
  return
}
func.func @tensors(%A: tensor<4x4xf32>, %v: tensor<4xf32>) {
  %0 = linalg.matmul ins(%A, %A : tensor<4x4xf32>, tensor<4x4xf32>) outs(%A : tensor<4x4xf32>) -> tensor<4x4xf32>
  %1:2 = linalg.reduce ins(%A, %A : tensor<4x4xf32>,tensor<4x4xf32>) outs(%v, %v : tensor<4xf32>, tensor<4xf32>) dimensions = [0] (%p: f32, %q: f32, %r: f32, %s: f32) {
    linalg.yield %p, %q : f32, f32
  }
  %2 = linalg.broadcast ins(%v : tensor<4xf32>) outs(%A : tensor<4x4xf32>) dimensions = [0]
  %3 = linalg.map {math.absf} ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>)
  %4 = linalg.map outs(%v : tensor<4xf32>) (%o: f32) { linalg.yield %o : f32 }
  %5 = linalg.softmax dimension(0) ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

func.func @others(%f: f32, %n: index, %a: tensor<5x8xf32>, %p: tensor<4x3x2x2xf32>, %d: tensor<?x5x?xf32>, %c: tensor<5x8xi1>, %i: tensor<5x8xi32>, %b: tensor<2x5x5xf32>, %s: tensor<5xf32>) {
  %0 = linalg.fill ins(%f : f32) outs(%a : tensor<5x8xf32>) -> tensor<5x8xf32>
  %1 = linalg.select ins(%c, %a, %a : tensor<5x8xi1>, tensor<5x8xf32>, tensor<5x8xf32>) outs(%a : tensor<5x8xf32>) -> tensor<5x8xf32>
  %2 = linalg.pack %a padding_value(%f : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %p : tensor<5x8xf32> -> tensor<4x3x2x2xf32>
  %3 = linalg.unpack %d outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [%n] into %a : tensor<?x5x?xf32> -> tensor<5x8xf32>
  %4 = linalg.map { arith.addi } ins(%i, %i : tensor<5x8xi32>, tensor<5x8xi32>) outs(%i : tensor<5x8xi32>)
  %5 = linalg.elementwise kind=#linalg.elementwise_kind<max_unsigned> ins(%i, %i : tensor<5x8xi32>, tensor<5x8xi32>) outs(%i : tensor<5x8xi32>) -> tensor<5x8xi32>
  %6 = linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (k)>, affine_map<(b, m, n, k) -> (b, n, k)>, affine_map<(b, m, n, k) -> (b, m, n)>]
    ins(%s, %b : tensor<5xf32>, tensor<2x5x5xf32>) outs(%b : tensor<2x5x5xf32>) -> tensor<2x5x5xf32>
  %7:2 = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> ()>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]
  } ins(%f : f32) outs(%i, %s : tensor<5x8xi32>, tensor<5xf32>) {
  ^bb0(%x: f32, %y: i32, %z: f32):
    %j = linalg.index 1 : index
    %k = arith.index_cast %j : index to i32
    linalg.yield %k, %x : i32, f32
  } -> (tensor<5x8xi32>, tensor<5xf32>)
  return
}

func.func @winograd(%f: tensor<2x3x3x5xf32>, %g: tensor<6x6x5x2xf32>, %i: tensor<2x10x10x5xf32>, %j: tensor<6x6x2x2x2x5xf32>, %o: tensor<2x8x8x5xf32>) {
  %0 = linalg.winograd_filter_transform fmr(F_4_3) ins(%f : tensor<2x3x3x5xf32>) outs(%g : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
  %1 = linalg.winograd_input_transform fmr(F_4_3) ins(%i : tensor<2x10x10x5xf32>) outs(%j : tensor<6x6x2x2x2x5xf32>) -> tensor<6x6x2x2x2x5xf32>
  %2 = linalg.winograd_output_transform fmr(F_4_3) ins(%j : tensor<6x6x2x2x2x5xf32>) outs(%o : tensor<2x8x8x5xf32>) -> tensor<2x8x8x5xf32>
  return
}

func.func private @functions() attributes {kinds = [#linalg.unary_fn<exp>, #linalg.binary_fn<max_signed>, #linalg.ternary_fn<select>]}

func.func @repeated_inputs(%t: tensor<4xf32>, %cell: tensor<f32>, %x: f32, %p: i1) {
  %0 = linalg.add ins(%t, %x : tensor<4xf32>, f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %1 = linalg.mul ins(%cell, %t : tensor<f32>, tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %2 = linalg.select ins(%p, %0, %1 : i1, tensor<4xf32>, tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return
}
