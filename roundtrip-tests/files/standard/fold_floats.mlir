// RUN: koine opt %s --canonicalize

func.func @zeros_and_nans(%x: f32) -> (f32, f32, f32, f32, f32, f32, i1) {
  %zero = arith.constant 0.0 : f32
  %minus_zero = arith.constant -0.0 : f32
  // Adding 0 would turn -0 into 0, so only the second goes.
  %stays = arith.addf %x, %zero : f32
  %goes = arith.addf %x, %minus_zero : f32
  %nan = arith.divf %zero, %zero : f32
  %least = arith.minimumf %zero, %minus_zero : f32
  %wins = arith.maximumf %zero, %nan : f32
  %loses = arith.maxnumf %nan, %minus_zero : f32
  %unordered = arith.cmpf ult, %nan, %zero : f32
  return %stays, %goes, %nan, %least, %wins, %loses, %unordered : f32, f32, f32, f32, f32, f32, i1
}

func.func @rounding() -> (f16, f16, f16, f16, f32, i32, i8) {
  %third = arith.constant 0.333333343 : f32
  %nearest = arith.truncf %third : f32 to f16
  %up = arith.truncf %third upward : f32 to f16
  %vast = arith.constant 1.0e9 : f32
  %infinite = arith.truncf %vast : f32 to f16
  %largest = arith.truncf %vast toward_zero : f32 to f16
  // Just above halfway between two floats. By way of `f64` it would round down.
  %odd = arith.constant 1152921573326323713 : i64
  %once = arith.sitofp %odd : i64 to f32
  %bits = arith.bitcast %once : f32 to i32
  %unfit = arith.fptosi %vast : f32 to i8
  return %nearest, %up, %infinite, %largest, %once, %bits, %unfit : f16, f16, f16, f16, f32, i32, i8
}

func.func @functions() -> (f32, f32, f64, complex<f32>, f32) {
  %half = arith.constant 2.5 : f32
  %away = math.round %half : f32
  %even = math.roundeven %half : f32
  %two = arith.constant 2.0 : f64
  %root = math.sqrt %two : f64
  %z = complex.constant [3.0 : f32, 4.0 : f32] : complex<f32>
  %square = complex.mul %z, %z : complex<f32>
  %size = complex.abs %z : complex<f32>
  return %away, %even, %root, %square, %size : f32, f32, f64, complex<f32>, f32
}

func.func @far_away() -> (complex<f32>, complex<f32>, complex<f32>) {
  %far = complex.constant [400.0 : f32, 400.0 : f32] : complex<f32>
  %infinite = complex.constant [0x7F800000 : f32, 0.0 : f32] : complex<f32>
  %one = complex.tanh %far : complex<f32>
  %i = complex.tan %far : complex<f32>
  %zero = complex.div %far, %infinite : complex<f32>
  return %one, %i, %zero : complex<f32>, complex<f32>, complex<f32>
}

func.func @only_the_sign_changes() -> (f32, f32, f16) {
  %signalling = arith.constant 0xFFA00001 : f32
  %negated = arith.negf %signalling : f32
  %size = math.absf %signalling : f32
  %marked = arith.constant 0x7E01 : f16
  %minus = arith.constant -1.0 : f16
  %copied = math.copysign %marked, %minus : f16
  return %negated, %size, %copied : f32, f32, f16
}
