// RUN: not koine opt %s -split-input-file -verify-diagnostics
// RUN: not koine opt %s -split-input-file -verify-diagnostics=only-expected

func.func @other_words() -> i32 {
  return // expected-error {{has no operands}}
}

// -----

func.func private @note_is_not_expected()
// expected-error @+1 {{is defined twice}}
func.func private @note_is_not_expected()

// -----

// expected-error-re {{a {{(}} too many}}
// expected-remark @unknown {{there are no remarks}}
func.func private @fine()
