// RUN: not koine translate %s --to=metal --split-input-file

core.module {
  core.func @wide(%x: f32) -> f32 {
    %0 = core.convert %x : f32 to f64
    %1 = core.convert %0 : f64 to f32
    core.return %1 : f32
  }
}

// -----

core.module {
  core.func @controls(%x: f32) -> f32 {
    %0 = core.add %x, %x {rounding = #core.rounding<toward_zero>} : f32
    %1 = core.mul %0, %x {flush_denormals} : f32
    core.return %1 : f32
  }
}

// -----

core.module {
  core.func vertex @draw(%draw: ui32 {core.io = #core.io<builtin = draw_index>}) {
    core.return
  }
}

// -----

core.module {
  core.func @sum(%x: ui64) -> ui64 {
    %0 = core.subgroup_add %x : ui64
    core.return %0 : ui64
  }
}

// -----

core.module {
  core.override @size id(0) : ui32
  core.global @tile : !core.ptr<workgroup, !core.array<@size x f32>>
}

// -----

core.module {
  core.global @samplers binding<0, 0> : !core.ptr<handle, !core.binding_array<17 x !core.sampler>>
  core.func compute @main() workgroup_size(1, 1, 1) {
    %0 = core.address_of @samplers : !core.ptr<handle, !core.binding_array<17 x !core.sampler>>
    core.return
  }
}

// -----

core.module allows target_interface {
}

// -----

core.module allows io_variables {
  core.global @helper io<builtin = helper_invocation> : !core.ptr<in, f32>
  core.func fragment @main() {
    %0 = core.address_of @helper : !core.ptr<in, f32>
    core.return
  }
}
