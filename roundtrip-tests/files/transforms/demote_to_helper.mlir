// RUN: koine opt %s --demote-to-helper
!word = !core.ptr<storage, ui32>
core.module {
  core.global @count binding<0, 0> : !word
  core.func @add() -> ui32 {
    %count = core.address_of @count : !word
    %one = core.constant 1 : ui32
    %old = core.atomic_add %count, %one : (!word, ui32) -> ui32
    core.return %old : ui32
  }
  core.func fragment @main(%front: i1 {core.io = #core.io<builtin = front_facing>}) {
    core.if %front {
      core.discard
      core.exit_if
    }
    %old = core.call @add() : () -> ui32
    %local = core.var : !core.ptr<function, ui32>
    core.store %local, %old : !core.ptr<function, ui32>
    %count = core.address_of @count : !word
    %ten = core.constant 10 : ui32
    %new = core.add %old, %ten : ui32
    core.store %count, %new : !word
    core.return
  }
}
