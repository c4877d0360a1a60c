// RUN: not koine opt %s -split-input-file -verify-diagnostics

func.func @wrong_severity() -> i32 {
  // expected-warning @+1 {{}}
  return
}

// -----

// expected-error @+1 {{}}
func.func private @no_error()
