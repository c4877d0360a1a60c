// RUN: koine opt %s --msl-buffer-layout
// RUN: koine translate %s --to=metal
// Three lanes, a gap, a wide stride, and a vector that is aligned only as its scalars are.

!Mixed = !core.struct<Mixed (
  normal: vector<3xf32>, count: ui32, loose: vector<2xui32> at 20, basis: !core.matrix<2x3xf32> at 48,
  spaced: !core.array<2 x ui32, stride = 8>)>
!mixed = !core.ptr<storage, !Mixed>

core.module {
  core.global @from binding<0, 0> : !mixed
  core.global @to binding<0, 1> : !mixed
  core.func compute @main() workgroup_size(1, 1, 1) {
    %0 = core.address_of @from : !mixed
    %1 = core.address_of @to : !mixed
    %whole = core.load %0 : !mixed
    core.store %1, %whole : !mixed
    %2 = core.constant 0 : ui32
    %3 = core.constant 2 : ui32
    %4 = core.access %1[%2] : (!mixed, ui32) -> !core.ptr<storage, vector<3xf32>>
    %5 = core.load_element %4[%3] : !core.ptr<storage, vector<3xf32>>, ui32
    core.store_element %4[%2], %5 : !core.ptr<storage, vector<3xf32>>, ui32
    core.return
  }
}
