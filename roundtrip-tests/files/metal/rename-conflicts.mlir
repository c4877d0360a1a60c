// RUN: koine opt %s --rename-conflicts
// RUN: koine translate %s --to=metal

!Inner = !core.struct<float3 ("x; } kernel void evil() {": f32, device: f32, "": f32, device: f32)>
!Twin = !core.struct<Twin (a: f32)>
!Other = !core.struct<Twin (Twin: !Twin, b: !Twin, "größe": !Inner)>

core.module {
  core.func @sin(%cos: f32, %__attribute__: !Other, %Twin: f32) -> f32 {
    %sin_1 = core.sin %cos : f32
    %v = core.let %sin_1 : f32
    %0 = core.let %v : f32
    core.return %0 : f32
  }
  core.func @"*/\0A#define x"(%M_PI_F: f32, %half4x4: f32, %simd_sum: f32, %texture: f32, %local: f32) {
    core.return
  }
  core.func @main_1() {
    core.return
  }
  core.func compute @main() workgroup_size(1, 1, 1) {
    core.call @main_1() : () -> ()
    core.return
  }
}
