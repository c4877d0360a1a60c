// RUN: koine opt %s --block-decorated-structs --block-decorated-structs
!list = !core.ptr<storage, !core.struct<List (count: ui32, items: !core.array<? x f32>)>>
!many = !core.ptr<uniform, !core.binding_array<2 x f32>>
core.module {
  core.global @scale binding<0, 0> : !core.ptr<uniform, f32>
  core.global @list binding<0, 1> : !list
  core.global @many binding<0, 2> : !many
  core.func @read(%list: !list, %i: ui32) {
    %scale = core.address_of @scale : !core.ptr<uniform, f32>
    %value = core.load %scale : !core.ptr<uniform, f32>
    %many = core.address_of @many : !many
    %one = core.access %many[%i] : (!many, ui32) -> !core.ptr<uniform, f32>
    core.return
  }
}
