// RUN: koine opt %s --convert-core-to-spirv
core.module {
  core.global @bits binding<0, 0> : !core.ptr<storage, ui32>
  core.global @value binding<0, 0> : !core.ptr<storage, f32>
  core.func compute @main() workgroup_size(1, 1, 1) {
    %bits = core.address_of @bits : !core.ptr<storage, ui32>
    %value = core.address_of @value : !core.ptr<storage, f32>
    %two = core.constant 2.0 : f32
    core.store %value, %two : !core.ptr<storage, f32>
    %seen = core.load %bits : !core.ptr<storage, ui32>
    core.return
  }
}
