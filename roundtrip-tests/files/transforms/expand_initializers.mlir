// RUN: koine opt %s --expand-initializers
core.module {
  core.override @base id(0) : ui32 initializer {
    %two = core.constant 2 : ui32
    %four = core.mul %two, %two : ui32
    core.yield %four : ui32
  }
  core.override @half : f32 initializer {
    %base = core.override_value @base : ui32
    %float = core.convert %base : ui32 to f32
    %half = core.constant 0.5 : f32
    %result = core.mul %float, %half : f32
    core.yield %result : f32
  }
  core.global @start : !core.ptr<private, f32> initializer {
    %half = core.override_value @half : f32
    %negated = core.neg %half : f32
    core.yield %negated : f32
  }
  core.global @result binding<0, 0> : !core.ptr<storage, f32>
  core.func compute @main() workgroup_size(1, 1, 1) {
    %start = core.address_of @start : !core.ptr<private, f32>
    %result = core.address_of @result : !core.ptr<storage, f32>
    %value = core.load %start : !core.ptr<private, f32>
    core.store %result, %value : !core.ptr<storage, f32>
    core.return
  }
}
