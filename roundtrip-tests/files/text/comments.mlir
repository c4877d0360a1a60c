// RUN: koine opt %s --keep-comments --allow-unregistered-dialect --cse --symbol-dce --split-input-file
// The header stays at the top.

// Its alias is dropped, so this moves down.
!real = f32
// Used second, and still printed first.
!color = vector<4xf32> // red, green, blue, alpha
!point = !spirv.struct<(
  f32, // inside a type
  f32)>

// Erased with its function.
func.func private @unused()

// First paragraph.

// Second paragraph.
func.func @shade(%at: !point, // inside the head
                 %tint: !color) -> !color { // after the brace
  // Above an op.
  %a = spirv.FAdd %tint, %tint : !color // kept
  %b = spirv.FAdd %tint, %tint : !color // merged away
  "test.jump"() [^done] {url = "http://no.comment"} : () -> ()
// Above a label.
^done: // after a label
  %sum = spirv.FMul %a, %b : !color
  return %sum : !color
  // Before the brace.
} // after the function
// The footer.

// -----

// A section of its own.
module {
  // In an empty region.
}
