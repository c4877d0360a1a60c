// RUN: koine opt %s --demote-to-helper
// A helper must get out of the loop, though it writes nothing.
!word = !core.ptr<storage, !core.atomic<ui32>>
core.module {
  core.global @total binding<0, 0> : !word
  core.func fragment @f() {
    core.discard
    %p = core.address_of @total : !word
    core.loop {
      %old = core.atomic_load %p : (!word) -> ui32
      %new = core.add %old, %old : ui32
      %seen, %done = core.atomic_compare_exchange %p, %old, %new : (!word, ui32, ui32) -> (ui32, i1)
      core.if %done {
        core.exit_loop
      }
      core.continue
    }
    core.return
  }
}
