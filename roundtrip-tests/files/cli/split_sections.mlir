// RUN: not koine opt %s -split-input-file
// A section with an error does not stop the others, and its lines count from the top of the file.

func.func private @first()

// -----

func.func @second(%x: i32) -> f32 {
  return %x : i32
}

// -----

func.func private @third()
