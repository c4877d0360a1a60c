// RUN: koine opt %s --allow-unregistered-dialect --irdl-file=files/irdl/inputs/geometry.irdl.mlir

func.func @f(%p: !geo.point<f32>, %n: i8, %o: !geo.origin<>) -> f32 {
  %length = "geo.length"(%p) : (!geo.point<f32>) -> f32
  "geo.hull"(%p, %p, %n) {label = #geo.label<"a", 1>, note, operandSegmentSizes = array<i32: 2, 1>} : (!geo.point<f32>, !geo.point<f32>, i8) -> ()
  "geo.each"(%p) ({
  ^bb0(%q: !geo.point<f32>):
    "other.end"() : () -> ()
  }) : (!geo.point<f32>) -> ()
  return %length : f32
}
