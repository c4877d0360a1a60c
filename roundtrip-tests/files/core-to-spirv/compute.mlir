// RUN: koine opt %s --convert-core-to-spirv
!count = !core.ptr<storage, !core.atomic<si32>>
core.module {
  core.override @scale id(3) : f32 = 2.0 : f32
  core.global @count binding<0, 0> {coherent} : !count
  core.func @controlled(%x: f32) -> f16 {
    %product = core.mul %x, %x {no_contraction, flush_denormals} : f32
    %half = core.convert %product {rounding = #core.rounding<toward_zero>} : f32 to f16
    core.return %half : f16
  }
  core.func compute @main(%lane: ui32 {core.io = #core.io<builtin = subgroup_invocation_id>}) workgroup_size(8, 1, 1) {
    %scale = core.override_value @scale : f32
    %half = core.call @controlled(%scale) : (f32) -> f16
    %count = core.address_of @count : !count
    %one = core.constant 1 : si32
    %before = core.subgroup_exclusive_add %one : si32
    %other = core.subgroup_broadcast %before, %lane : (si32, ui32) -> si32
    %corner = core.quad_broadcast %before, %lane : (si32, ui32) -> si32
    %old, %is_set = core.atomic_compare_exchange %count, %other, %corner : (!count, si32, si32) -> (si32, i1)
    core.storage_fence
    core.subgroup_barrier
    core.return
  }
}
