// RUN: koine opt %s --split-buffer-access
!padded = !core.struct<Padded (first: ui32, basis: !core.matrix<2x3xf32>, list: !core.array<2 x ui32, stride = 16>)>
core.module {
  core.global @target binding<0, 0> : !core.ptr<storage, !padded>
  core.global @source binding<0, 1> : !core.ptr<uniform, !padded>
  core.func compute @main() workgroup_size(1, 1, 1) {
    %target = core.address_of @target : !core.ptr<storage, !padded>
    %source = core.address_of @source : !core.ptr<uniform, !padded>
    %value = core.load %source : !core.ptr<uniform, !padded>
    core.store %target, %value : !core.ptr<storage, !padded>
    core.return
  }
}
