// RUN: koine opt %s --remove-terminator-args
// RUN: koine opt %s --remove-terminator-args --inline-continuing
// RUN: koine translate %s --to=metal
// Loop variables that swap, and a `continue` and a `break` inside a switch.

core.module {
  core.global @result binding<0, 1> : !core.ptr<storage, vector<2xui32>>
  core.func compute @main() workgroup_size(1, 1, 1) {
    %0 = core.constant 0 : ui32
    %1 = core.constant 1 : ui32
    %2 = core.constant 7 : ui32
    %low, %high = core.loop (%0, %1, %2 : ui32, ui32, ui32) -> ui32, ui32 {
    ^bb0(%i: ui32, %a: ui32, %b: ui32):
      %step = core.switch %i : ui32 -> ui32 case 1, 4 {
        core.continue %i, %b, %a : ui32, ui32, ui32
      } case default {
        %3 = core.lt %a, %b : (ui32, ui32) -> i1
        core.if %3 {
          core.exit_switch %b : ui32
        }
        core.exit_switch %1 : ui32
      }
      %4 = core.add %a, %step : ui32
      core.continue %i, %4, %b : ui32, ui32, ui32
    } continuing {
    ^bb0(%j: ui32, %c: ui32, %d: ui32):
      %5 = core.add %j, %1 : ui32
      %6 = core.eq %5, %2 : (ui32, ui32) -> i1
      core.break_if %6 next(%5, %d, %c : ui32, ui32, ui32) exit(%c, %d : ui32, ui32)
    }
    %last = core.loop (%low, %high : ui32, ui32) -> ui32 {
    ^bb0(%x: ui32, %y: ui32):
      %7 = core.eq %y, %0 : (ui32, ui32) -> i1
      core.if %7 {
        core.exit_loop %x : ui32
      }
      %8 = core.shr %x, %1 : ui32
      core.continue %y, %8 : ui32, ui32
    } continuing {
    ^bb0(%p: ui32, %q: ui32):
      core.next_iteration %p, %q : ui32, ui32
    }
    %9 = core.construct %high, %last : (ui32, ui32) -> vector<2xui32>
    %10 = core.address_of @result : !core.ptr<storage, vector<2xui32>>
    core.store %10, %9 : !core.ptr<storage, vector<2xui32>>
    core.return
  }
}
