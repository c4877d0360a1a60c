// RUN: koine opt %s

core.module {
  core.func @branches(%c: i1, %x: si32) -> si32 {
    core.if %c {
      core.return %x : si32
    }
    %picked = core.if %c -> si32 {
      core.exit_if %x : si32
    } else {
      core.unreachable
    }
    %r = core.switch %picked : si32 -> si32 case -1, 2 {
      core.if %c {
        core.exit_switch %picked : si32
      }
      core.exit_switch %x : si32
    } case 3, default {
      core.exit_switch %x : si32
    }
    core.return %r : si32
  }
  core.func @loops(%c: i1, %x: si32) -> si32 {
    %last = core.loop (%x : si32) -> si32 {
    ^bb0(%i: si32):
      core.if %c {
        core.exit_loop %i : si32
      }
      core.continue %i, %c : si32, i1
    } continuing {
    ^bb0(%j: si32, %done: i1):
      core.break_if %done next(%j : si32) exit(%j : si32)
    }
    core.loop {
      core.continue
    } continuing {
      core.next_iteration
    }
    core.return %last : si32
  }
}
