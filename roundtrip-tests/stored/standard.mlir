#map2 = affine_map<() -> (0)>
#map3 = affine_map<() -> (4)>
#map = affine_map<(d0, d1) -> (d1)>
#map1 = affine_map<(d0) -> (d0, d0 floordiv 2)>
#map4 = affine_map<(d0, d1, d2) -> (d0, d2)>
#map5 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map6 = affine_map<(d0, d1, d2) -> (d0, d1)>
module attributes {gpu.container_module} {
  "memref.global"() <{constant, initial_value = dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf32>, sym_name = "table", sym_visibility = "private", type = memref<2xf32>}> : () -> ()
  func.func @all(%arg0: memref<4x4xf32>, %arg1: tensor<?xf32>, %arg2: index) -> f32 attributes {unit = #complex.number<:f64 0.000000e+00, 1.000000e+00> : complex<f64>} {
    %0 = "arith.constant"() <{value = 0 : index}> : () -> index
    %1 = "index.constant"() <{value = 1 : index}> : () -> index
    %2 = "ub.poison"() <{value = #ub.poison}> : () -> f32
    %3 = "scf.for"(%0, %arg2, %1, %2) ({
    ^bb0(%arg3: index, %arg4: f32):
      %4 = "tensor.extract"(%arg1, %arg3) : (tensor<?xf32>, index) -> f32
      %5 = "math.sqrt"(%4) <{fastmath = #arith.fastmath<nnan,ninf>}> : (f32) -> f32
      %6 = "arith.addf"(%arg4, %5) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
      "scf.yield"(%6) : (f32) -> ()
    }) : (index, index, index, f32) -> f32
    %7 = "memref.subview"(%arg0, %arg2) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: -9223372036854775808, 0>, static_sizes = array<i64: 2, 2>, static_strides = array<i64: 1, 1>}> : (memref<4x4xf32>, index) -> memref<2x2xf32, strided<[4, 1], offset: ?>>
    "affine.for"() <{lowerBoundMap = #map2, operandSegmentSizes = array<i32: 0, 0, 0>, step = 2 : index, upperBoundMap = #map3}> ({
    ^bb0(%arg5: index):
      %8 = "vector.transfer_read"(%arg0, %arg5, %0, %3) <{in_bounds = [true], operandSegmentSizes = array<i32: 1, 2, 1, 0>, permutation_map = #map}> : (memref<4x4xf32>, index, index, f32) -> vector<4xf32>
      %9 = "vector.reduction"(%8) <{fastmath = #arith.fastmath<none>, kind = #vector.kind<maxnumf>}> : (vector<4xf32>) -> f32
      "affine.store"(%9, %arg0, %arg5) <{map = #map1}> : (f32, memref<4x4xf32>, index) -> ()
      "affine.yield"() : () -> ()
    }) : () -> ()
    "linalg.matmul"(%arg0, %arg0, %arg0) <{indexing_maps = [#map4, #map5, #map6], operandSegmentSizes = array<i32: 2, 1>}> ({
    ^bb0(%arg6: f32, %arg7: f32, %arg8: f32):
      %10 = "arith.mulf"(%arg6, %arg7) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
      %11 = "arith.addf"(%arg8, %10) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
      "linalg.yield"(%11) : (f32) -> ()
    }) : (memref<4x4xf32>, memref<4x4xf32>, memref<4x4xf32>) -> ()
    %12 = "arith.cmpi"(%arg2, %1) <{predicate = 6 : i64}> : (index, index) -> i1
    "cf.cond_br"(%12, %3, %2)[^bb1, ^bb1] <{operandSegmentSizes = array<i32: 1, 1, 1>}> : (i1, f32, f32) -> ()
  ^bb1(%13: f32):
    return %13 : f32
  }
  "gpu.module"() <{sym_name = "kernels"}> ({
    "gpu.func"() <{function_type = () -> ()}> ({
    ^bb0(%arg0: memref<4xf32, #gpu.address_space<workgroup>>):
      %0 = "gpu.thread_id"() <{dimension = #gpu<dim y>}> : () -> index
      "gpu.return"() : () -> ()
    }) {gpu.kernel, sym_name = "nothing", workgroup_attributions = 1 : i64} : () -> ()
  }) : () -> ()
}
