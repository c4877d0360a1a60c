// RUN: koine translate %s --to=metal

!word = !core.ptr<storage, ui32>
!number = !core.ptr<storage, f32>
!view = !core.ptr<storage, f32, read>
!words = !core.ptr<storage, !core.binding_array<2 x ui32>>
core.module {
  core.global @bits binding<0, 0> {core.aliased} : !word
  core.global @value binding<0, 1> {core.aliased} : !number
  core.global @apart binding<0, 2> : !word
  core.global @first_view binding<0, 3> {core.aliased} : !number
  core.global @second_view binding<0, 3> {core.aliased} : !view
  core.global @pair binding<0, 4> {core.aliased} : !words

  // The store may change what the second load reads.
  core.func compute @two_bindings() workgroup_size(1, 1, 1) {
    %bits = core.address_of @bits : !word
    %value = core.address_of @value : !number
    %apart = core.address_of @apart : !word
    %before = core.load %bits : !word
    %two = core.constant 2.0 : f32
    core.store %value, %two : !number
    %after = core.load %bits : !word
    %change = core.sub %after, %before : ui32
    core.store %apart, %change : !word
    core.return
  }

  // One slot overlaps no other.
  core.func compute @one_binding() workgroup_size(1, 1, 1) {
    %first = core.address_of @first_view : !number
    %second = core.address_of @second_view : !view
    %0 = core.load %second : !view
    core.store %first, %0 : !number
    core.return
  }

  // Each element has a slot of its own.
  core.func compute @elements(%i: ui32 {core.io = #core.io<builtin = local_invocation_index>}) workgroup_size(2, 1, 1) {
    %pair = core.address_of @pair : !words
    %0 = core.access %pair[%i] : (!words, ui32) -> !word
    core.store %0, %i : !word
    core.return
  }
}
