// RUN: koine translate %s --to=metal

!shade = !core.ptr<in, f32>
core.module allows io_variables {
  core.global @shade io<location = 0> : !shade

  // It returns from inside a switch that is inside a loop, and at its end.
  core.func @first_bright(%limit: f32) -> f32 {
    %shade = core.address_of @shade : !shade
    %zero = core.constant 0 : ui32
    %one = core.constant 1 : ui32
    %four = core.constant 4 : ui32
    core.loop (%zero : ui32) {
    ^bb0(%sample: ui32):
      %is_done = core.ge %sample, %four : (ui32, ui32) -> i1
      core.if %is_done {
        core.exit_loop
      }
      core.switch %sample : ui32 case 1 {
        core.exit_switch
      } case default {
        %value = core.interpolate_at_sample %shade, %sample : (!shade, ui32) -> f32
        %is_bright = core.gt %value, %limit : (f32, f32) -> i1
        core.if %is_bright {
          core.return %value : f32
        }
        core.exit_switch
      }
      %next = core.add %sample, %one : ui32
      core.continue %next : ui32
    }
    %centroid = core.interpolate_at_centroid %shade : (!shade) -> f32
    core.return %centroid : f32
  }

  core.func @doubled(%limit: f32) -> f32 {
    %0 = core.call @first_bright(%limit) : (f32) -> f32
    %1 = core.add %0, %0 : f32
    core.return %1 : f32
  }

  core.func fragment @paint() -> (f32 {core.io = #core.io<location = 0>}) {
    %0 = core.constant 0.5 : f32
    %1 = core.call @doubled(%0) : (f32) -> f32
    core.return %1 : f32
  }
}
