// RUN: not koine translate %s

// Each wrong op differs in one way from a right one before it, which the verifier has remembered.
spirv.func @alike(%a: f32, %b: f64) "None" {
  %0 = "spirv.FAdd"(%a, %a) : (f32, f32) -> f32
  %1 = "spirv.FAdd"(%a, %b) : (f32, f64) -> f32
  %2 = "spirv.FAdd"(%a, %a) : (f32, f32) -> f64
  %3 = "spirv.IAdd"(%a, %a) : (f32, f32) -> f32
  "spirv.FAdd"(%a, %a, %a) : (f32, f32, f32) -> ()
  %4 = "spirv.FAdd"(%a, %a) ({}) : (f32, f32) -> f32
  %5 = "spirv.Variable"() <{storage_class = #spirv.storage_class<Function>}> : () -> !spirv.ptr<f32, Function>
  %6 = "spirv.Variable"() <{storage_class = 7}> : () -> !spirv.ptr<f32, Function>
  spirv.Return
}
