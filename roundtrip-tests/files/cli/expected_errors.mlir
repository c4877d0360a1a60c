// RUN: koine opt %s -split-input-file -verify-diagnostics=lines

func.func @same_line() -> i32 {
  return // expected-error {{any wording will do}}
}

// -----

func.func @offset() -> i32 {
  // expected-error@+1 {{}}
  return
}

// -----

func.func @below() -> i32 {
  // expected-error @below {{}}
  // expected-note @below {{notes are not checked}}
  return
}

// -----

func.func @above() -> i32 {
  return
  // expected-error-re @above {{.*}}
}

// -----

func.func private @no_error()
