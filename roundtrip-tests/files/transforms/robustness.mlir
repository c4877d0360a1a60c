// RUN: koine opt %s --robustness
!words = !core.ptr<storage, !core.array<? x ui32>>
!layers = !core.texture<sampled, d2_array, f32>
core.module {
  core.global @words binding<0, 0> : !words
  core.func @texel(%texture: !layers, %at: vector<2xsi32>, %layer: ui32, %level: si32) -> vector<4xf32> {
    %texel = core.texture_load %texture, %at, %layer, %level : (!layers, vector<2xsi32>, ui32, si32) -> vector<4xf32>
    core.return %texel : vector<4xf32>
  }
  core.func compute @main() workgroup_size(1, 1, 1) {
    %words = core.address_of @words : !words
    %negative = core.constant -1 : si32
    %far = core.constant 1000 : ui32
    %table = core.constant [3 : ui32, 5 : ui32, 8 : ui32] : !core.array<3 x ui32>
    %entry = core.access %table[%negative] : (!core.array<3 x ui32>, si32) -> ui32
    %word = core.access %words[%far] : (!words, ui32) -> !core.ptr<storage, ui32>
    core.store %word, %entry : !core.ptr<storage, ui32>
    %pair = core.load_bytes %words[%far] : !words -> vector<2xui32>
    core.return
  }
}
