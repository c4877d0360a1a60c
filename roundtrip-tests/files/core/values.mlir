// RUN: koine opt %s

!Ray = !core.struct<Ray (origin: vector<3xf32>, steps: !core.array<2 x si32>)>
!words = !core.ptr<storage, !core.array<? x ui32>>

core.module {
  core.func @composites(%x: f32, %i: ui32) {
    %yes = core.constant true
    %ray = core.constant [dense<1.0> : vector<3xf32>, [-1 : si32, 2 : si32]] : !Ray
    %one = core.constant 1 : ui32
    %same = core.let %x : f32
    %splat = core.construct %x : (f32) -> vector<3xf32>
    %joined = core.construct %splat, %x : (vector<3xf32>, f32) -> vector<4xf32>
    %basis = core.construct %splat, %splat : (vector<3xf32>, vector<3xf32>) -> !core.matrix<2x3xf32>
    %step = core.access %ray[%one, %i] : (!Ray, ui32, ui32) -> si32
    %z = core.extract %ray[0, 2] : !Ray -> f32
    %moved = core.insert %ray[0], %splat : !Ray, vector<3xf32>
    %wx = core.swizzle %joined[3, 0] : vector<4xf32> -> vector<2xf32>
    %narrow = core.convert %x {rounding = #core.rounding<toward_zero>} : f32 to f16
    %bits = core.bitcast %wx : vector<2xf32> to ui64
    %sum = core.add %x, %z {flush_denormals, no_contraction, rounding = #core.rounding<toward_negative>} : f32
    core.return
  }
  core.func @memory(%buffer: !words, %v: vector<3xf32>, %i: ui32) {
    %zeroed = core.var : !core.ptr<function, !Ray>
    %later = core.var {uninitialized} : !core.ptr<function, f32>
    %p = core.var %v : !core.ptr<function, vector<3xf32>>
    %whole = core.load %p : !core.ptr<function, vector<3xf32>>
    core.store %p, %whole : !core.ptr<function, vector<3xf32>>
    %lane = core.load_element %p[%i] : !core.ptr<function, vector<3xf32>>, ui32
    core.store_element %p[%i], %lane : !core.ptr<function, vector<3xf32>>, ui32
    %short = core.load_bytes %buffer[%i] : !words -> si16
    core.store_bytes %buffer[%i], %short : !words, si16
    core.return
  }
}
