func.func @options(%n: index, %m: memref<?x?xf32>, %f: f32, %v: vector<4xf32>, %k: vector<4xi1>, %a: vector<4x4xf32>, %t: tensor<?xf32>) {
  %0 = vector.transfer_read %m[%n, %n], %f, %k {in_bounds = [true], foo} : memref<?x?xf32>, vector<4xf32>
  %1 = vector.transfer_read %m[%n, %n], %f {permutation_map = affine_map<(a,b)->(a)>} : memref<?x?xf32>, vector<4xf32>
  %2 = vector.transfer_write %v, %t[%n] : vector<4xf32>, tensor<?xf32>
  %3 = vector.outerproduct %v, %v : vector<4xf32>, vector<4xf32>
  %4 = vector.outerproduct %v, %f, %v {kind = #vector.kind<mul>} : vector<4xf32>, f32
  %5 = vector.contract {indexing_maps = [affine_map<(a)->(a)>,affine_map<(a)->(a)>,affine_map<(a)->()>], iterator_types = ["reduction"]} %v, %v, %f {foo} : vector<4xf32>, vector<4xf32> into f32
  %6 = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } {foo} : vector<4xi1> -> f32
  %7 = vector.mask %k, %v { vector.yield %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %k { } : vector<4xi1>
  vector.print
  vector.print str "hi"
  vector.print punctuation <comma>
  vector.print %f : f32 punctuation <no_punctuation>
  %8 = vector.load %m[%n, %n] {nontemporal = false, alignment = 4} : memref<?x?xf32>, vector<4xf32>
  %9 = vector.reduction <add>, %v, %f fastmath<fast> : vector<4xf32> into f32
  %10 = vector.vscale
  %11:4 = vector.to_elements %v : vector<4xf32>
  %12 = vector.extract %a[-1, %n] : f32 from vector<4x4xf32>
  %13 = vector.extract %v[0] : vector<1xf32> from vector<4xf32>
  return
}

func.func @values(%i: index, %f: f32, %v: vector<4xf32>, %a: vector<2x4xf32>, %z: vector<f32>, %s: vector<[4]xf32>, %b: vector<4x3xi8>, %c: vector<2x3xi32>, %d: vector<2x4xi8>) {
  %0 = vector.broadcast %f : f32 to vector<2x[4]xf32>
  %1 = vector.broadcast %v : vector<4xf32> to vector<2x4xf32>
  %2 = vector.from_elements %f, %f : vector<2x1xf32>
  %3 = vector.step : vector<[4]xindex>
  %4 = vector.constant_mask [1, 3] : vector<2x4xi1>
  %5 = vector.create_mask %i, %i : vector<2x4xi1>
  %6 = vector.extract %z[] : f32 from vector<f32>
  %7 = vector.insert %v, %a[%i] : vector<4xf32> into vector<2x4xf32>
  %8 = vector.insert %f, %z[] : f32 into vector<f32>
  %9 = vector.extract_strided_slice %a {offsets = [1, 1], sizes = [1, 2], strides = [1, 1]} : vector<2x4xf32> to vector<1x2xf32>
  %10 = vector.insert_strided_slice %v, %a {offsets = [1, 0], strides = [1]} : vector<4xf32> into vector<2x4xf32>
  %11 = vector.scalable.extract %s[4] : vector<2xf32> from vector<[4]xf32>
  %12 = vector.scalable.insert %v, %s[0] : vector<4xf32> into vector<[4]xf32>
  %13 = vector.bitcast %a : vector<2x4xf32> to vector<2x8xi16>
  %14 = vector.shape_cast %a : vector<2x4xf32> to vector<8xf32>
  %15 = vector.transpose %a, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  %16 = vector.shuffle %v, %14 [0, 11, -1] : vector<4xf32>, vector<8xf32>
  %17 = vector.interleave %z, %z : vector<f32> -> vector<2xf32>
  %18:2 = vector.deinterleave %s : vector<[4]xf32> -> vector<[2]xf32>
  %19 = vector.fma %a, %a, %a : vector<2x4xf32>
  %20 = vector.multi_reduction <maximumf>, %a, %v [0] : vector<2x4xf32> to vector<4xf32>
  %21:2 = vector.scan <mul>, %a, %v {inclusive = true, reduction_dim = 0 : i64} : vector<2x4xf32>, vector<4xf32>
  %22 = vector.contract {
    indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
    iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<maxsi>
  } %d, %b, %c : vector<2x4xi8>, vector<4x3xi8> into vector<2x3xi32>
  %23 = vector.outerproduct %v, %f, %v : vector<4xf32>, f32
  return
}

func.func @memory(%i: index, %f: f32, %m: memref<?x?xf32>, %t: tensor<?xf32>, %k: vector<4xi1>, %v: vector<4xf32>, %o: vector<4xi32>, %w: memref<2x4xf32>, %a: vector<2x4xf32>, %j: vector<4x2xi1>, %z: memref<f32>) {
  vector.store %v, %m[%i, %i] {nontemporal = true} : memref<?x?xf32>, vector<4xf32>
  %0 = vector.maskedload %m[%i, %i], %k, %v : memref<?x?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %m[%i, %i], %k, %v {alignment = 8} : memref<?x?xf32>, vector<4xi1>, vector<4xf32>
  %1 = vector.expandload %m[%i, %i], %k, %v : memref<?x?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %m[%i, %i], %k, %v : memref<?x?xf32>, vector<4xi1>, vector<4xf32>
  %2 = vector.gather %t[%i] [%o], %k, %v : tensor<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %m[%i, %i] [%o], %k, %v : memref<?x?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  %3 = vector.scatter %t[%i] [%o], %k, %v : tensor<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<?xf32>
  %4 = vector.type_cast %w : memref<2x4xf32> to memref<vector<2x4xf32>>
  %5 = vector.transfer_read %4[], %a : memref<vector<2x4xf32>>, vector<2x4xf32>
  %6 = vector.transfer_read %z[], %f : memref<f32>, vector<f32>
  %7 = vector.transfer_read %m[%i, %i], %f, %k {permutation_map = affine_map<(a, b) -> (0, a)>, in_bounds = [true, false]} : memref<?x?xf32>, vector<2x4xf32>
  vector.transfer_write %a, %m[%i, %i], %j {permutation_map = affine_map<(a, b) -> (b, a)>} : vector<2x4xf32>, memref<?x?xf32>
  %8 = vector.mask %k, %v { vector.transfer_read %t[%i], %f : tensor<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %k { vector.transfer_write %v, %m[%i, %i] : vector<4xf32>, memref<?x?xf32> } : vector<4xi1>
  return
}
