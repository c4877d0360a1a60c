// RUN: koine opt %s --shader-io
!varyings = !core.struct<Varyings (position: vector<4xf32> #core.io<builtin = position>, shade: f32 #core.io<location = 0>)>
core.module {
  core.func vertex @place(%position: vector<4xf32> {core.io = #core.io<location = 0>}) -> !varyings {
    %shade = core.constant 0.5 : f32
    %all = core.construct %position, %shade : (vector<4xf32>, f32) -> !varyings
    core.return %all : !varyings
  }
  core.func fragment @paint(%all: !varyings) -> (f32 {core.io = #core.io<location = 0>}) {
    %shade = core.extract %all[1] : !varyings -> f32
    core.return %shade : f32
  }
}
