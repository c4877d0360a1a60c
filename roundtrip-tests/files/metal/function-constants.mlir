// RUN: koine opt %s --msl-function-constants=freeze-sizes
// RUN: koine translate %s --to=metal --freeze-sizes
// RUN: not koine translate %s --to=metal

!tile = !core.ptr<workgroup, !core.array<@cells x ui32>>

core.module {
  core.override @width id(0) : ui32 = 3 : ui32
  core.override @threads id(1) : ui32 = 2 : ui32
  core.override @cells : ui32 initializer {
    %0 = core.override_value @width : ui32
    %1 = core.mul %0, %0 : ui32
    core.yield %1 : ui32
  }
  core.override @doubled : ui32 initializer {
    %0 = core.override_value @threads : ui32
    %1 = core.add %0, %0 : ui32
    core.yield %1 : ui32
  }
  core.override @level id(2) : ui32 initializer {
    %0 = core.override_value @doubled : ui32
    %1 = core.override_value @cells : ui32
    %2 = core.add %0, %1 : ui32
    core.yield %2 : ui32
  }
  core.global @tile {uninitialized} : !tile
  core.global @result binding<0, 1> : !core.ptr<storage, ui32>
  core.func compute @main() workgroup_size(@threads, 1, 1) {
    %0 = core.address_of @tile : !tile
    %1 = core.address_of @result : !core.ptr<storage, ui32>
    %2 = core.override_value @level : ui32
    core.atomic_store %1, %2 : (!core.ptr<storage, ui32>, ui32) -> ()
    core.return
  }
}
