// RUN: koine opt %s --compute-derivatives-polyfill --cse

!texture = !core.texture<sampled, d2, f32>
core.module {
  core.func @blurred(%texture: !texture, %sampler: !core.sampler, %at: vector<2xf32>, %bias: f32) -> vector<4xf32> {
    %0 = core.texture_sample_bias %texture, %sampler, %at, %bias : (!texture, !core.sampler, vector<2xf32>, f32) -> vector<4xf32>
    core.return %0 : vector<4xf32>
  }
  core.global @texture binding<0, 0> : !core.ptr<handle, !texture>
  core.global @sampler binding<0, 1> : !core.ptr<handle, !core.sampler>
  core.func compute @main(%index: ui32 {core.io = #core.io<builtin = local_invocation_index>}) workgroup_size(8, 8, 1)
      attributes {core.derivatives = #core.derivative_group<linear>} {
    %0 = core.address_of @texture : !core.ptr<handle, !texture>
    %texture = core.load %0 : !core.ptr<handle, !texture>
    %1 = core.address_of @sampler : !core.ptr<handle, !core.sampler>
    %sampler = core.load %1 : !core.ptr<handle, !core.sampler>
    %x = core.convert %index : ui32 to f32
    %slope = core.dpdy %x : f32
    %at = core.construct %x : (f32) -> vector<2xf32>
    %2 = core.call @blurred(%texture, %sampler, %at, %slope) : (!texture, !core.sampler, vector<2xf32>, f32) -> vector<4xf32>
    core.return
  }
}
