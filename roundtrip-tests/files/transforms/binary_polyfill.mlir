// RUN: koine opt %s --binary-polyfill=bitshift-modulo
// RUN: koine opt %s --binary-polyfill=int-div-mod
// RUN: koine opt %s --binary-polyfill=bitshift-modulo=false
core.module {
  core.func @shift(%lhs: si32, %rhs: ui32, %wide: vector<2xui64>, %amounts: vector<2xsi16>) {
    %left = core.shl %lhs, %rhs : (si32, ui32) -> si32
    %right = core.shr %wide, %amounts : (vector<2xui64>, vector<2xsi16>) -> vector<2xui64>
    core.return
  }
  core.func @divide(%a: si32, %b: vector<2xui32>, %x: f32) {
    %three = core.constant 3 : si32
    %third = core.div %a, %three : si32
    %remainder = core.rem %three, %a : si32
    %unsigned = core.rem %b, %b : vector<2xui32>
    %float = core.div %x, %x : f32
    core.return
  }
}
