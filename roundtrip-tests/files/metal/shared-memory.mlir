// RUN: koine translate %s --to=metal
// Lanes that other threads store beside, and resources in argument buffers that fragments take turns at.

!image = !core.texture<storage, d2, f32, format = r32float, access = read_write>
!images = !core.ptr<handle, !core.binding_array<? x !image>>
!pair = !core.ptr<storage, vector<2xf32>>
!pairs = !core.ptr<storage, !core.binding_array<? x vector<2xf32>>>
!tile = !core.ptr<workgroup, !core.array<2 x vector<2xf32>>>
core.module allows vector_element_pointers {
  core.global @images binding<0, 0> : !images
  core.global @pairs binding<0, 1> : !pairs
  core.global @tile {uninitialized} : !tile
  core.func @clear(%lane: !core.ptr<function, f32>) {
    %0 = core.constant 0.0 : f32
    core.store %lane, %0 : !core.ptr<function, f32>
    core.return
  }
  core.func compute @spread(%i: ui32 {core.io = #core.io<builtin = local_invocation_index>}) workgroup_size(2, 1, 1) {
    %own = core.var : !core.ptr<function, vector<2xf32>>
    %0 = core.access %own[%i] : (!core.ptr<function, vector<2xf32>>, ui32) -> !core.ptr<function, f32>
    core.call @clear(%0) : (!core.ptr<function, f32>) -> ()
    %1 = core.load_element %own[%i] : !core.ptr<function, vector<2xf32>>, ui32
    %2 = core.address_of @tile : !tile
    %3 = core.access %2[%i, %i] : (!tile, ui32, ui32) -> !core.ptr<workgroup, f32>
    core.store %3, %1 : !core.ptr<workgroup, f32>
    core.return
  }
  core.func fragment @blend(%i: ui32 {core.io = #core.io<location = 0>}) attributes {interlocked} {
    %0 = core.address_of @images : !images
    %1 = core.access %0[%i] : (!images, ui32) -> !core.ptr<handle, !image>
    %2 = core.load %1 : !core.ptr<handle, !image>
    %3 = core.construct %i : (ui32) -> vector<2xui32>
    %4 = core.constant dense<1.0> : vector<4xf32>
    core.texture_store %2, %3, %4 : (!image, vector<2xui32>, vector<4xf32>) -> ()
    %5 = core.address_of @pairs : !pairs
    %6 = core.access %5[%i] : (!pairs, ui32) -> !pair
    %7 = core.constant 1.0 : f32
    core.store_element %6[%i], %7 : !pair, ui32
    core.return
  }
}
