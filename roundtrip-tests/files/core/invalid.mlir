// RUN: not koine opt %s --split-input-file

// Each capability is needed.
core.module { core.global @g : !core.ptr<private, vector<2xui8>> }
// -----
core.module {
  core.func @f(%s: !core.struct<S (p: !core.ptr<private, f32>)>) { core.return }
}
// -----
core.module {
  core.func @f(%p: !core.ptr<private, vector<2xf32>>, %i: ui32) {
    %0 = core.access %p[%i] : (!core.ptr<private, vector<2xf32>>, ui32) -> !core.ptr<private, f32>
    core.return
  }
}
// -----
core.module { core.global @g : !core.ptr<out, f32> }
// -----
core.module {
  core.func @f() {
    %0 = core.var : !core.ptr<private, f32>
    core.return
  }
}
// -----
core.module { core.func fragment @f(%x: f32) { core.return } }
// -----
// Types.
!S = !core.struct<S (a: vector<4xf32>, b: f32 at 8)>
// -----
!A = !core.array<2 x vector<4xf32>, stride = 8>
// -----
!T = !core.texture<storage, d2, f32, format = r32uint, access = write>
// -----
core.module { core.func @f(%x: i32) { core.return } }
// -----
core.module { core.func @f(%x: !core.array<? x f32>) { core.return } }
// -----
core.module { core.global @g binding<0, 0> : !core.ptr<storage, i1> }
// -----
core.module { core.global @g : !core.ptr<workgroup, !core.array<@g x f32>> }
// -----
// Ops.
core.module {
  core.global @unbound : !core.ptr<uniform, f32>
  core.global @wrong : !core.ptr<private, f32> = 1 : ui32
  core.override @unset : f32
  core.func @f(%x: f32, %n: ui32, %v: vector<2xf32>, %p: !core.ptr<uniform, f32>, %s: !core.struct<S (a: f32)>) {
    %0 = core.add %x, %n : (f32, ui32) -> f32
    %1 = core.lt %x, %x : f32
    %2 = core.add %n, %n {no_contraction} : ui32
    %3 = core.sin %x {flush_denormals} : f32
    %4 = core.bitcast %x : f32 to f16
    %5 = core.extract %v[2] : vector<2xf32> -> f32
    %6 = core.access %s[%n] : (!core.struct<S (a: f32)>, ui32) -> f32
    %7 = core.construct %v, %v : (vector<2xf32>, vector<2xf32>) -> vector<3xf32>
    core.store %p, %x : !core.ptr<uniform, f32>
    core.return %x : f32
  }
}
// -----
// Control flow.
core.module {
  core.func @f(%c: i1, %n: ui32) {
    %0 = core.if %c -> ui32 {
      core.exit_if %n : ui32
    }
    core.switch %n : ui32 case 1 {
      core.exit_switch
    } case 1, default {
      core.exit_switch
    }
    core.loop {
      core.switch %n : ui32 case default {
        core.exit_loop
      }
      core.continue %n : ui32
    } continuing {
      core.if %c {
        core.return
      }
      core.next_iteration
    }
    core.return
  }
}
// -----
core.module {
  core.func @ping() {
    core.call @pong() : () -> ()
    core.return
  }
  core.func @pong() {
    core.call @ping() : () -> ()
    core.return
  }
}
// -----
// Entry points.
core.module {
  core.func @drop() {
    core.discard
    core.return
  }
  core.func compute @main() workgroup_size(1, 1, 1) {
    core.call @drop() : () -> ()
    core.return
  }
}
// -----
core.module {
  core.func compute @sizeless() { core.return }
  core.func vertex @side(%x: i1 {core.io = #core.io<builtin = front_facing>}) { core.return }
  core.func vertex @type(%x: f32 {core.io = #core.io<builtin = vertex_index>}) { core.return }
  core.func vertex @twice(%x: f32 {core.io = #core.io<location = 0>}, %y: f32 {core.io = #core.io<location = 0>}) {
    core.return
  }
}
// -----
// Texels and interpolation.
!counts = !core.texture<storage, d1, ui32, format = r32uint, access = read_write>
core.module {
  core.func @f(%counts: !counts, %x: si32) {
    %0 = core.texel_pointer %counts, %x : (!counts, si32) -> !core.ptr<texel, ui32>
    %1 = core.load %0 : !core.ptr<texel, ui32>
    core.return
  }
}
// -----
core.module { core.func @f(%p: !core.ptr<texel, ui32>) { core.return } }
// -----
core.module allows io_variables {
  core.func @f(%p: !core.ptr<in, f32>) {
    %0 = core.interpolate_at_centroid %p : (!core.ptr<in, f32>) -> f32
    core.return
  }
}
// -----
// An address leads only into `device`, is aligned to its scalars, and is passed as a number.
core.module { core.func @f(%a: ui64) { %p = core.pointer_at %a align 4 : !core.ptr<storage, f32> core.return } }
// -----
core.module { core.func @f(%a: ui64) { %p = core.pointer_at %a align 4 : !core.ptr<device, !core.array<2 x ui64>> core.return } }
// -----
core.module { core.func @f(%a: ui64) { %p = core.pointer_at %a align 12 : !core.ptr<device, f32> core.return } }
// -----
core.module { core.func @f(%p: !core.ptr<device, f32>) { core.return } }
// -----
core.module { core.global @g : !core.ptr<device, f32> }
// -----
!list = !core.ptr<device, !core.array<? x f32>>
core.module {
  core.func @f(%a: ui64) {
    %p = core.pointer_at %a align 4 : !list
    %length = core.array_length %p : (!list) -> ui32
    core.return
  }
}
// -----
core.module { core.func @f(%p: !core.ptr<function, f32>) { %x = core.volatile_load %p : !core.ptr<function, f32> core.return } }
// -----
core.module { core.func @f() { core.loop attributes {core.unroll = 0 : i32} { core.exit_loop } core.return } }
// -----
// A member may stand in the padding of an array, but not in its last element.
core.module { core.global @g : !core.ptr<private, !core.struct<S (a: !core.array<2 x f32, stride = 16>, b: f32 at 16)>> }
// -----
core.module {
  core.func compute @odd() workgroup_size(4, 3, 1) attributes {core.derivatives = #core.derivative_group<quads>} {
    core.return
  }
}
// -----
core.module { core.global @g binding<0, 0> : !core.ptr<handle, !core.struct<S (a: f32)>> }
// -----
core.module allows io_variables { core.global @g io<location = 0, blend_source = 2> : !core.ptr<out, f32> }
