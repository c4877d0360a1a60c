// RUN: koine opt %s --convert-core-to-spirv
core.module {
  core.func @search(%limit: si32, %stop: i1) -> si32 {
    %zero = core.constant 0 : si32
    %found = core.loop (%zero, %limit : si32, si32) -> si32 {
    ^body(%low: si32, %high: si32):
      core.switch %low : si32 case -1, 4 {
        core.continue %high, %low : si32, si32
      } case default {
        core.if %stop {
          core.return %low : si32
        }
        core.exit_switch
      }
      core.exit_loop %high : si32
    } continuing {
    ^next(%first: si32, %second: si32):
      core.if %stop {
        core.unreachable
      }
      core.break_if %stop next(%first, %second : si32, si32) exit(%first : si32)
    }
    core.return %found : si32
  }
  core.func @nothing_leaves(%choice: i1) -> f32 {
    %never = core.if %choice -> f32 {
      %one = core.constant 1.0 : f32
      core.return %one : f32
    } else {
      core.unreachable
    }
    core.return %never : f32
  }
}
