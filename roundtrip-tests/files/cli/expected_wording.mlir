// RUN: koine opt %s -split-input-file -verify-diagnostics

func.func @part_of_the_text() -> i32 {
  return // expected-error {{needs its operands to be `(i32)`}}
}

// -----

func.func @pattern() -> i32 {
  // expected-error-re @below {{to be `({{i[0-9]+}})`, not {{.*}}}}
  return
}

// -----

// expected-note @+1 {{first defined here}}
func.func private @twice()
// expected-error @+1 {{is defined twice}}
func.func private @twice()
