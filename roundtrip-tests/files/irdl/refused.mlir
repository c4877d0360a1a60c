// RUN: not koine opt %s --split-input-file --allow-unregistered-dialect --irdl-file=files/irdl/inputs/geometry.irdl.mlir

func.func private @wrong_parameter(!geo.point<i32>)
// -----
func.func private @no_parameter(!geo.point)
// -----
func.func private @wrong_attribute() attributes {a = #geo.label<1, 1>}
// -----
func.func @variable_bound_twice(%p: !geo.point<f32>) {
  %0 = "geo.length"(%p) : (!geo.point<f32>) -> f64
  return
}
// -----
func.func @variadic_of_two_types(%p: !geo.point<f32>, %q: !geo.point<f64>) {
  "geo.hull"(%p, %q) {label = #geo.label<"a", 1>, operandSegmentSizes = array<i32: 2, 0>} : (!geo.point<f32>, !geo.point<f64>) -> ()
  return
}
// -----
"geo.hull"() {operandSegmentSizes = array<i32: 0, 0>} : () -> ()
// -----
"geo.hull"() {label = #geo.label<"a", 1>} : () -> ()
// -----
func.func @wrong_base(%x: f32) {
  %0 = "geo.add"(%x, %x) : (f32, f32) -> f32
  return
}
// -----
func.func @wrong_argument(%p: f32) {
  "geo.each"(%p) ({
  ^bb0(%q: f64):
    "other.end"() : () -> ()
  }) : (f32) -> ()
  return
}
// -----
func.func @no_block(%p: f32) {
  "geo.each"(%p) ({}) : (f32) -> ()
  return
}
// -----
"geo.lenght"() : () -> ()
