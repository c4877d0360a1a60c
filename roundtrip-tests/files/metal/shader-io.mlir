// RUN: koine opt %s --msl-plain-textures --msl-shader-io
// RUN: koine translate %s --to=metal
// One output is a variable that a function writes, and the other the result.

!video = !core.texture<external, d2, f32>

core.module allows io_variables {
  core.global @size io<builtin = point_size> : !core.ptr<out, f32>
  core.global @video binding<0, 0> : !core.ptr<handle, !video>
  core.func @resize(%to: f32) {
    %0 = core.address_of @size : !core.ptr<out, f32>
    core.store %0, %to : !core.ptr<out, f32>
    core.return
  }
  core.func vertex @points(%texel: vector<2xsi32> {core.io = #core.io<location = 2>})
      -> (vector<4xf32> {core.io = #core.io<location = 1>}) {
    %0 = core.constant 2.0 : f32
    core.call @resize(%0) : (f32) -> ()
    %1 = core.address_of @video : !core.ptr<handle, !video>
    %2 = core.load %1 : !core.ptr<handle, !video>
    %3 = core.texture_load %2, %texel : (!video, vector<2xsi32>) -> vector<4xf32>
    core.return %3 : vector<4xf32>
  }
}
