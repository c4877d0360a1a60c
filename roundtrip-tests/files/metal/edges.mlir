// RUN: koine translate %s --to=metal
// Functions whose namesakes in Metal differ at an edge.

!cube = !core.texture<sampled, cube, f32>
!line = !core.texture<depth, d1, f32>
!results = !core.ptr<storage, !core.array<32 x f32>>
core.module {
  core.global @results binding<0, 1> : !results
  core.func @sky(%cube: !cube, %state: !core.sampler, %to: vector<3xf32>, %dx: vector<3xf32>, %dy: vector<3xf32>) -> vector<4xf32> {
    %0 = core.texture_sample_grad %cube, %state, %to, %dx, %dy
        : (!cube, !core.sampler, vector<3xf32>, vector<3xf32>, vector<3xf32>) -> vector<4xf32>
    core.return %0 : vector<4xf32>
  }
  core.func @shadow(%line: !line, %state: !core.comparison_sampler, %x: f32, %slope: f32, %shift: si32) -> f32 {
    %0 = core.texture_sample_compare_grad %line, %state, %x, %x, %slope, %slope, %shift
        : (!line, !core.comparison_sampler, f32, f32, f32, f32, si32) -> f32
    core.return %0 : f32
  }
  core.func @unfused(%a: vector<3xf32>, %b: vector<3xf32>, %t: vector<3xf32>) -> vector<3xf32> {
    %normal = core.cross %a, %b {no_contraction} : vector<3xf32>
    %0 = core.mix %a, %normal, %t {no_contraction} : vector<3xf32>
    core.return %0 : vector<3xf32>
  }
  core.func @quantize(%at: ui32, %x: f32) {
    %0 = core.quantize_to_f16 %x : f32
    %1 = core.address_of @results : !results
    %2 = core.access %1[%at] : (!results, ui32) -> !core.ptr<storage, f32>
    core.store %2, %0 : !core.ptr<storage, f32>
    core.return
  }
  core.func compute @main() workgroup_size(1, 1, 1) {
    %0 = core.constant 0 : ui32
    %1 = core.constant -3.0e-5 : f32
    core.call @quantize(%0, %1) : (ui32, f32) -> ()
    %2 = core.constant 1 : ui32
    %3 = core.constant 6.2e-5 : f32
    core.call @quantize(%2, %3) : (ui32, f32) -> ()
    core.return
  }
}
