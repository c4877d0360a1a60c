// RUN: koine opt %s --convert-core-to-spirv
//
// SPIR-V has no place for the list of overrides that can no longer be set.

core.module attributes {core.fixed_overrides = {TAPS = 3 : si32}} {
}
