// RUN: koine opt %s --allow-unregistered-dialect
// RUN: koine opt %s --allow-unregistered-dialect --print-style=mlir
// RUN: koine roundtrip %s --allow-unregistered-dialect

#tile = affine_map<(row, column)[size] -> (row floordiv size, 2 * column + 1 - row, -(row + column) mod 4)>
#inside = affine_set<(i)[n] : (i >= 0, i <= n - 1, i mod 2 == 0)>
#list = [1, [2.5, "three"]]
!pixel = vector<4xf32>
!real = f32

"any.types"() {
  integers = [i0, i1, si7, ui128, index, none],
  floats = [f16, bf16, tf32, !real, f64, f80, f128, f4E2M1FN, f6E2M3FN, f8E4M3B11FNUZ, f8E5M2FNUZ, f8E8M0FNU],
  vectors = [!pixel, vector<f32>, vector<2 x [4] x i8>],
  tensors = [tensor<0x4xf32>, tensor<?x?x!pixel, "sparse">, tensor<*xcomplex<f32>>],
  memrefs = [memref<4x4xf32, #tile, 3>, memref<2xi8, affine_map<(i) -> (i)>, 0>, memref<*xf32, "shared">],
  strided = memref<?x2xf32, strided<[?, -1], offset: 4>>,
  others = [tuple<>, tuple<i1, tuple<f32>>, () -> (), (i32) -> ((f32) -> f32)]
} : () -> ()

"any.numbers"() {
  integers = [255 : i8, -128 : si8, 0xFF : ui8, true, -1 : index],
  wide = [-170141183460469231731687303715884105728 : i128, 0xFFFFFFFFFFFFFFFFFFFF : ui80],
  floats = [1.0, -0.0 : f32, 0.1 : f16, 3.14159265 : f32, 1.0e300, 448.0 : f8E4M3FN, 0.5 : f8E8M0FNU, 1.5 : f128],
  special = [0x7FC00001 : f32, 0xFFF0000000000000 : f64, 0x80 : f8E5M2FNUZ, 0x1 : f128]
} : () -> ()

"any.elements"() {
  splat = dense<[7, 7]> : vector<2xi32>,
  matrix = dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>,
  packed = dense<"0x01000200"> : tensor<2xi16>,
  bits = dense<"0x05"> : tensor<3xi1>,
  complex = dense<[(1, -2), (3, 4)]> : tensor<2xcomplex<i8>>,
  empty = dense<> : tensor<0xi32>,
  strings = dense<["a", "b"]> : tensor<2x!any.string>,
  sparse = [sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi32>, sparse<1, 9> : tensor<2x2xi32>, sparse<> : tensor<2xf32>],
  arrays = [array<i1: true>, array<f32>, array<i64: 1, -2>],
  resource = dense_resource<weights> : tensor<1xi32>
} : () -> ()

"any.others"() {
  flag,
  "not an identifier" = "tab\t quote\" byte\FF" : i8,
  list = #list,
  set = #inside,
  symbols = [@a::@"b c", @d],
  distinct = [distinct[7]<1>, distinct[3]<>, distinct[7]<1>],
  opaque = [#any.name, #any<a  -> (b, c) // "}">, #any.typed<#tile> : !any.of<!pixel>],
  place = loc(fused<"why">["a.c":1:2 to :9, "name"("b.c":3:4 to 5:6), callsite(unknown at "c.c":7:8)])
} : () -> ()

// A graph region, result groups, properties and successors.
"any.graph"() <{mode = 1}> ({
  "any.use"(%late#1, %other) : (f32, i1) -> ()
  %late:2, %other = "any.make"() : () -> (i32, f32, i1)
}, {
^start(%seed: i32 loc("seed")):
  "any.branch"(%seed)[^end, ^end] : (i32) -> ()
^end:
  "any.stop"() : () -> () loc(#later)
}, {
}) : () -> ()

#later = loc("d.c":9:9)

{-#
  dialect_resources: { builtin: { weights: "0x040000002A000000", unused: "0x01000000" } },
  external_resources: { tool: { verbose: true, "full name": "x" } }
#-}
