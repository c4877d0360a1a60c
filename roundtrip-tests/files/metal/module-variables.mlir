// RUN: koine opt %s --msl-module-variables --msl-slots=set=0.3=buffer:0
// RUN: koine translate %s --to=metal

!tables = !core.ptr<uniform, !core.binding_array<2 x f32>>

core.module {
  core.global @total : !core.ptr<private, f32> = 1.5 : f32
  core.global @tables binding<0, 1> : !tables
  core.global @result binding<0, 3> {coherent} : !core.ptr<storage, f32>
  core.func @inner(%which: ui32) {
    %0 = core.address_of @tables : !tables
    %1 = core.access %0[%which] : (!tables, ui32) -> !core.ptr<uniform, f32>
    %2 = core.load %1 : !core.ptr<uniform, f32>
    %3 = core.address_of @total : !core.ptr<private, f32>
    core.store %3, %2 : !core.ptr<private, f32>
    core.return
  }
  core.func @outer() {
    %0 = core.constant 1 : ui32
    core.call @inner(%0) : (ui32) -> ()
    core.return
  }
  core.func compute @first() workgroup_size(1, 1, 1) {
    core.call @outer() : () -> ()
    %0 = core.address_of @total : !core.ptr<private, f32>
    %1 = core.load %0 : !core.ptr<private, f32>
    %2 = core.address_of @result : !core.ptr<storage, f32>
    core.store %2, %1 : !core.ptr<storage, f32>
    core.return
  }
  core.func compute @second() workgroup_size(1, 1, 1) {
    core.return
  }
}
