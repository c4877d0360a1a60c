// RUN: koine opt %s --override rows=12
// RUN: koine opt %s --workgroup-size 8
// RUN: koine opt %s --msl-function-constants --freeze-sizes
// RUN: not koine opt %s --override 0=3

// `rows` and `threads` share an id, so neither stays open while the other is fixed.
!tile = !core.ptr<workgroup, !core.array<@quarter x ui32>>
core.module {
  core.override @rows id(0) : ui32 = 32 : ui32
  core.override @threads id(0) : ui32 = 1 : ui32
  core.override @open id(1) : ui32 = 5 : ui32
  core.override @quarter : ui32 initializer {
    %rows = core.override_value @rows : ui32
    %four = core.constant 4 : ui32
    %quarter = core.div %rows, %four : ui32
    core.yield %quarter : ui32
  }
  core.global @tile : !tile
  core.func compute @main() workgroup_size(@threads, 1, 1) {
    %tile = core.address_of @tile : !tile
    %index = core.override_value @open : ui32
    %cell = core.access %tile[%index] : (!tile, ui32) -> !core.ptr<workgroup, ui32>
    %rows = core.override_value @rows : ui32
    core.store %cell, %rows : !core.ptr<workgroup, ui32>
    core.return
  }
}
