// RUN: koine translate %s --to=metal
// `plain` has one buffer at the binding, so it gets that buffer's size and no address.

!one = !core.ptr<storage, !core.array<? x ui32>>
!many = !core.ptr<storage, !core.binding_array<? x !core.array<? x ui32>>>
core.module {
  core.global @one binding<0, 0> : !one
  core.global @many binding<0, 0> : !many
  core.func compute @plain() workgroup_size(1, 1, 1) {
    %p = core.address_of @one : !one
    %n = core.array_length %p : (!one) -> ui32
    %0 = core.constant 0 : ui32
    %s = core.access %p[%0] : (!one, ui32) -> !core.ptr<storage, ui32>
    core.store %s, %n : !core.ptr<storage, ui32>
    core.return
  }
  core.func compute @bindless() workgroup_size(1, 1, 1) {
    %p = core.address_of @many : !many
    %0 = core.constant 0 : ui32
    %s = core.access %p[%0, %0] : (!many, ui32, ui32) -> !core.ptr<storage, ui32>
    core.store %s, %0 : !core.ptr<storage, ui32>
    core.return
  }
}
