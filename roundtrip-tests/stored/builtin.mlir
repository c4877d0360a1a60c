// Every builtin type, attribute and location, and every shape of op. MLIR reads this file too.
!point = tuple<f32, f32>
#shift = affine_map<(d0, d1)[s0] -> (d0 + s0, d1 floordiv 2)>

module @everything attributes {other.purpose = "a test"} {
  "other.types"() {
    integers = [i1, i7, si32, ui64, i4096, index],
    floats = [f16, bf16, f32, f64, f80, f128, tf32, f8E4M3FN, f4E2M1FN],
    others = [none, complex<f32>, !point, tuple<>, (i1, i8) -> (f32, f64), !other.type<[1, "two"]>, !other<(raw)>],
    vectors = [vector<f32>, vector<2x3xi8>, vector<2x[4]xf16>],
    tensors = [tensor<f32>, tensor<?x0x4xi1>, tensor<*xf32>, tensor<2xf32, "encoded">],
    memrefs = [memref<f32>, memref<?x4xf32, 3>, memref<2x2xi8, #shift>, memref<4xi8, strided<[2], offset: ?>, "space">],
    unranked = [memref<*xf32>, memref<*xf32, 1>]
  } : () -> () loc(unknown)
  "other.attributes"() {
    flag,
    integers = [true, -1 : i8, -2 : i32, -2, 300 : index, 18446744073709551615 : ui64, 0 : i128, -1 : i130],
    floats = [0.1 : f32, -0.0, 0x7FC00001 : f32, 1.5 : f16, 1.5 : bf16, 1.5 : f80, 1.5 : f128, 1.5 : tf32, 1.5 : f8E4M3FN],
    strings = ["", "typed" : i32, "\00\FF\22"],
    symbols = [@one, @one::@two::@"and three"],
    nested = {"a key" = {}, list = [[], [unit]]},
    arrays = [array<i1: true, false>, array<i64>, array<f32: 1.5, -2.0>],
    dense = [dense<[[1, 2], [3, 4]]> : tensor<2x2xi16>, dense<7> : vector<4xi32>, dense<> : tensor<0xf32>],
    bits = [dense<[true, false, true, true, false, false, false, true, true]> : tensor<9xi1>, dense<true> : tensor<9xi1>],
    complex = dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>,
    words = [dense<["a", "b"]> : tensor<2x!other.string>, dense<"same"> : tensor<3x!other.string>],
    resources = [dense_resource<weights> : tensor<2xi32>, dense_resource<elsewhere> : tensor<2xi32>],
    sparse = sparse<[[0, 1], [1, 2]], [5, 6]> : tensor<3x4xi32>,
    affine = [#shift, affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 mod 2 == 0)>],
    distinct = [distinct[4]<"x">, distinct[9]<"x">, distinct[4]<"x">],
    opaque = [#other.attr<1>, #other.typed : i32],
    location = loc("place.c":3:4)
  } : () -> () loc(fused<"why">["a.c":1:2 to :9, "a.c":3:4 to 5:6, callsite("callee"("b.c":7:8) at "caller")])

  %first = "other.graph"(%second) : (i32) -> i32 loc(fused["a.c":1:1, "b.c":2:2])
  %second = "other.graph"(%first) ({
    "other.inner"(%second) : (i32) -> ()
  }, {}) : (i32) -> i32

  func.func private @declared(i32 {other.role = "input"}) -> i32
  func.func @branches(%count: i32 loc("a.c":9:9), %flag: i1 loc(unknown)) -> i32 attributes {no_inline} {
    %pair:2 = "other.split"(%count) : (i32) -> (i32, i32)
    "other.branch"(%flag, %pair#1)[^early, ^late] : (i1, i32) -> ()
  ^late:
    "other.use"(%pair#0, %count) : (i32, i32) -> ()
    "other.use"(%count, %pair#0) : (i32, i32) -> ()
    return %pair#0 : i32
  ^early(%passed: i32):
    return %passed : i32
  }
  func.func @calls(%x: i32) -> i64 {
    "other.jump"()[^second] : () -> ()
  ^third:
    %cast = builtin.unrealized_conversion_cast %indirect : i32 to i64
    "other.use"(%direct) : (i32) -> ()
    return %cast : i64
  ^second:
    %direct = call @declared(%x) : (i32) -> i32
    %callee = constant @declared : (i32) -> i32
    %indirect = call_indirect %callee(%direct) : (i32) -> i32
    "other.jump"()[^third] : () -> ()
  }
  module {
    "other.isolated"() ({
    ^entry(%own: f32):
      "other.use"(%own) : (f32) -> ()
    }) : () -> ()
  }
}

{-#
  dialect_resources: { builtin: { weights: "0x100000000100000002000000" } },
  external_resources: { tool: { enabled: true, pipeline: "first, second", state: "0x0400000001" } }
#-}
