// RUN: koine opt %s --direct-variable-access
!rows = !core.ptr<storage, !core.array<2 x !core.array<2 x ui32>>>
!row = !core.ptr<storage, !core.array<2 x ui32>>
!word = !core.ptr<storage, ui32>
!pair = !core.ptr<function, !core.struct<Pair (first: ui32, second: ui32)>>
!local = !core.ptr<function, ui32>
core.module {
  core.global @rows binding<0, 0> : !rows
  core.func @add_to(%target: !word, %source: !local) {
    %old = core.load %target : !word
    %more = core.load %source : !local
    %new = core.add %old, %more : ui32
    core.store %target, %new : !word
    core.return
  }
  core.func @add_to_row(%row: !row, %source: !local) {
    %one = core.constant 1 : ui32
    %last = core.access %row[%one] : (!row, ui32) -> !word
    core.call @add_to(%last, %source) : (!word, !local) -> ()
    core.return
  }
  core.func compute @main() workgroup_size(1, 1, 1) {
    %one = core.constant 1 : ui32
    %whole = core.var %one : !local
    %pair = core.var : !pair
    %second = core.access %pair[%one] : (!pair, ui32) -> !local
    core.store %second, %one : !local
    %rows = core.address_of @rows : !rows
    %row = core.access %rows[%one] : (!rows, ui32) -> !row
    core.call @add_to_row(%row, %whole) : (!row, !local) -> ()
    core.call @add_to_row(%row, %second) : (!row, !local) -> ()
    core.return
  }
}
