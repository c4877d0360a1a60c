// RUN: koine opt %s --convert-core-to-spirv
!color = !core.texture<sampled, d2, f32>
!shadows = !core.texture<depth, d2_array, f32>
!samples = !core.texture<multisampled, d2, si32>
!image = !core.texture<storage, d1_array, ui32, format = rg32uint, access = write>
!both = !core.combined<!color>
!many = !core.ptr<handle, !core.binding_array<4 x !both>>
!uv = vector<2xf32>
core.module {
  core.global @many binding<1, 0> : !many
  core.global @image binding<1, 1> : !core.ptr<handle, !image>
  core.func @pick(%index: ui32, %uv: !uv) -> vector<4xf32> {
    %many = core.address_of @many : !many
    %slot = core.access %many[%index] : (!many, ui32) -> !core.ptr<handle, !both>
    %both = core.load %slot : !core.ptr<handle, !both>
    %texture = core.texture_of %both : (!both) -> !color
    %sampler = core.sampler_of %both : (!both) -> !core.sampler
    %offset = core.constant dense<[1, -1]> : vector<2xsi32>
    %texel = core.texture_sample_grad %texture, %sampler, %uv, %uv, %uv, %offset : (!color, !core.sampler, !uv, !uv, !uv, vector<2xsi32>) -> vector<4xf32>
    core.return %texel : vector<4xf32>
  }
  core.func @shadow(%map: !shadows, %sampler: !core.sampler, %uv: !uv, %layer: ui32, %depth: f32, %offset: vector<2xsi32>) {
    %lit = core.texture_sample_compare_level %map, %sampler, %uv, %layer, %depth : (!shadows, !core.sampler, !uv, ui32, f32) -> f32
    %plain = core.texture_sample %map, %sampler, %uv, %layer : (!shadows, !core.sampler, !uv, ui32) -> f32
    %four = core.texture_gather %map, %sampler, %uv, %layer, %offset : (!shadows, !core.sampler, !uv, ui32, vector<2xsi32>) -> vector<4xf32>
    %size = core.texture_dimensions %map : (!shadows) -> vector<2xui32>
    core.return
  }
  core.func @texels(%samples: !samples, %image: !image, %at: vector<2xui32>, %x: si32, %texel: vector<4xui32>) {
    %sample = core.texture_load %samples, %at, %x : (!samples, vector<2xui32>, si32) -> vector<4xsi32>
    %layers = core.texture_num_layers %image : (!image) -> ui32
    core.texture_store %image, %x, %layers, %texel : (!image, si32, ui32, vector<4xui32>) -> ()
    core.return
  }
}
