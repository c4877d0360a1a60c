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
  core.override @wide id(3) : ui32 = 1 : ui32
  core.override @narrow id(3) : ui16 = 1 : ui16
}

// -----

core.module {
  core.func vertex @swap(%x: vector<4xf32> {core.io = #core.io<location = 0>})
      -> (vector<4xf32> {core.io = #core.io<builtin = position>}) {
    %0 = core.quad_swap_x %x : vector<4xf32>
    core.return %0 : vector<4xf32>
  }
}

// -----

core.module {
  core.func @wait() {
    core.subgroup_barrier
    core.return
  }
  core.func vertex @project() -> (vector<4xf32> {core.io = #core.io<builtin = position>}) {
    core.call @wait() : () -> ()
    %0 = core.constant dense<0.0> : vector<4xf32>
    core.return %0 : vector<4xf32>
  }
  core.func fragment @shade() {
    core.call @wait() : () -> ()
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

!eight = !core.ptr<handle, !core.binding_array<8 x !core.sampler>>
core.module {
  core.global @near binding<0, 0> : !eight
  core.global @far binding<0, 1> : !eight
  core.global @more binding<0, 2> : !eight
  core.func compute @main() workgroup_size(1, 1, 1) {
    %0 = core.address_of @near : !eight
    %1 = core.address_of @far : !eight
    %2 = core.address_of @more : !eight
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

// -----

core.module {
  core.global @at : !core.ptr<push_constant, ui64>
  core.func fragment @count() attributes {interlocked} {
    %at = core.address_of @at : !core.ptr<push_constant, ui64>
    %address = core.load %at : !core.ptr<push_constant, ui64>
    %p = core.pointer_at %address align 4 : !core.ptr<device, ui32>
    %old = core.load %p : !core.ptr<device, ui32>
    %one = core.constant 1 : ui32
    %new = core.add %old, %one : ui32
    core.store %p, %new : !core.ptr<device, ui32>
    core.return
  }
}

// -----

!image = !core.ptr<handle, !core.texture<storage, d2, f32, format = r32float, access = read_write>>
core.module {
  core.global @front binding<0, 0> {core.aliased} : !image
  core.global @back binding<0, 1> {core.aliased} : !image
  core.func compute @blur() workgroup_size(1, 1, 1) {
    %front = core.address_of @front : !image
    %back = core.address_of @back : !image
    core.return
  }
}

// -----

core.module {
  core.func fragment @crowded(%uv: vector<2xf32> {core.io = #core.io<location = 0>}, %shade: f32 {core.io = #core.io<location = 0, component = 1>}) {
    core.return
  }
}

// -----

core.module {
  core.func fragment @spilling(%uv: vector<2xf32> {core.io = #core.io<location = 0, component = 3>}) {
    core.return
  }
}
