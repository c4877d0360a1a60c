// RUN: koine opt %s --msl-modes --msl-builtin-polyfill
// RUN: koine translate %s --to=metal

core.module {
  core.func @dots(%a: ui32, %b: ui32) -> si32 {
    %first = core.dot4_i8_packed %a, %b : (ui32, ui32) -> si32
    %second = core.dot4_u8_packed %a, %b : ui32
    %third = core.dot4_u8_packed %second, %b : ui32
    %0 = core.dot4_i8_packed %third, %third : (ui32, ui32) -> si32
    %1 = core.add %first, %0 : si32
    core.return %1 : si32
  }
  core.func @edges(%x: si32, %amount: ui32, %narrow: ui16, %real: f32) -> si32 {
    %0 = core.shl %x, %amount : (si32, ui32) -> si32
    %1 = core.mul %narrow, %narrow : ui16
    %2 = core.convert %1 : ui16 to si32
    %3 = core.fma %real, %real, %real {no_contraction} : f32
    %4 = core.convert %3 : f32 to si32
    %5 = core.sub %0, %2 : si32
    %6 = core.div %5, %4 : si32
    core.return %6 : si32
  }
}
