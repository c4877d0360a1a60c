// RUN: not koine opt %s --split-input-file --convert-core-to-spirv
core.module {
  core.func @upward(%x: f32) {
    %sum = core.add %x, %x {rounding = #core.rounding<toward_positive>} : f32
    core.return
  }
}
// -----
core.module {
  core.func @inexact(%x: f32) {
    %ratio = core.div %x, %x {rounding = #core.rounding<toward_zero>} : f32
    core.return
  }
}
// -----
core.module {
  core.func compute @two_ways() workgroup_size(1, 1, 1) {
    %x = core.constant 0.1 : f32
    %sum = core.add %x, %x {rounding = #core.rounding<toward_zero>} : f32
    %product = core.mul %x, %x {rounding = #core.rounding<nearest_even>} : f32
    core.return
  }
}
// -----
core.module {
  core.override @first id(0) : ui32
  core.override @second id(1) : ui32 initializer {
    %first = core.override_value @first : ui32
    core.yield %first : ui32
  }
}
// -----
core.module {
  core.override @float id(0) : f32
  core.override @size : ui32 initializer {
    %float = core.override_value @float : f32
    %size = core.convert %float : f32 to ui32
    core.yield %size : ui32
  }
  core.global @shared : !core.ptr<workgroup, !core.array<@size x f32>>
}
// -----
core.module {
  core.func fragment @fetch(%old: vector<4xf32> {core.io = #core.io<color = 0>}) {
    core.return
  }
}
// -----
!color = !core.texture<sampled, d2, f32>
core.module {
  core.func @moving(%t: !color, %s: !core.sampler, %uv: vector<2xf32>, %offset: vector<2xsi32>) {
    %texel = core.texture_sample %t, %s, %uv, %offset : (!color, !core.sampler, vector<2xf32>, vector<2xsi32>) -> vector<4xf32>
    core.return
  }
}
// -----
!color = !core.texture<sampled, d2, f32>
core.module {
  core.func @borrowed(%t: !color, %both: !core.combined<!color>, %uv: vector<2xf32>) {
    %s = core.sampler_of %both : (!core.combined<!color>) -> !core.sampler
    %texel = core.texture_sample %t, %s, %uv : (!color, !core.sampler, vector<2xf32>) -> vector<4xf32>
    core.return
  }
}
// -----
core.module {
  core.global @nested binding<0, 0> : !core.ptr<storage, !core.struct<Outer (inner: !core.struct<Inner (rest: !core.array<? x f32>)>)>>
}
// -----
core.module allows pointers_in_structs {
}
// -----
core.module {
  core.func fragment @crowded(%uv: vector<2xf32> {core.io = #core.io<location = 0>}, %shade: f32 {core.io = #core.io<location = 0, component = 1>}) {
    core.return
  }
}
// -----
core.module {
  core.global @tight binding<0, 0> : !core.ptr<storage, !core.struct<Outer (half: f16, inner: !core.struct<Inner (x: f32)> at 2)>>
}

// -----

core.module {
  core.func @cluster(%x: f32, %size: ui32) {
    %sum = core.subgroup_clustered_add %x, %size : (f32, ui32) -> f32
    core.return
  }
}
