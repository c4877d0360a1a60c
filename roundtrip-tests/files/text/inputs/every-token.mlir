#map = affine_map<(i)[n] -> (i * 2 - n, -i mod 3)> // é
!list = !sample.record<"list": tuple<!sample.record<"list">, !other.of<#map>>>
func.func @f(%x: memref<?xf32, #map, 1> {a.b = [1.5 : f16, -2, "s\n"]}) -> !list attributes {c = @a::@"b"} {
  %r:2 = "t.op"(%x)[^next] <{p = dense<[[1, 2]]> : tensor<1x2xi8>}> ({
  ^bb0(%y: vector<[4]xi1> loc("a":1:2 to :3)):
    "t.in"(%y) {s = sparse<[0], [(1, 2)]> : tensor<2xcomplex<i8>>, t = array<i8: 0x7F>} : (vector<[4]xi1>) -> ()
  }) {d = distinct[0]<affine_set<(i) : (i >= 1)>>} : (memref<?xf32, #map, 1>) -> (!list, () -> ())
^next:
  return %r#0 : !list loc(#end)
}
#end = loc(fused<1>["n"(unknown), callsite("a" at "b")])
{-# dialect_resources: { builtin: { key: "0x0100000001" } } #-}
