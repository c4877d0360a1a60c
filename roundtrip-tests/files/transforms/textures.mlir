// RUN: koine opt %s --bgra8unorm-polyfill
// RUN: koine opt %s --external-texture-polyfill
!bgra = !core.texture<storage, d2, f32, format = bgra8unorm, access = read_write>
!frame = !core.texture<external, d2, f32>
core.module {
  core.global @image binding<0, 0> : !core.ptr<handle, !bgra>
  core.func @copy(%image: !bgra, %frame: !frame, %at: vector<2xui32>) -> vector<4xf32> {
    %old = core.texture_load %image, %at : (!bgra, vector<2xui32>) -> vector<4xf32>
    %new = core.texture_load %frame, %at : (!frame, vector<2xui32>) -> vector<4xf32>
    core.texture_store %image, %at, %new : (!bgra, vector<2xui32>, vector<4xf32>) -> ()
    core.return %old : vector<4xf32>
  }
}
