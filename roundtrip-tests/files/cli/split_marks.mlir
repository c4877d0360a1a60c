// RUN: not koine opt %s --split-input-file=C''UT --output-split-marker "// next"
// RUN: not koine check %s --split-input-file="// C"UT
// The quotes keep the mark out of the lines above.

func.func private @first()
// CUT
func.func @second(%x: i32) -> f32 {
  return %x : i32
}
// CUT
func.func private @third()
// -----
func.func private @with_third()
