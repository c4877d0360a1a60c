// RUN: koine opt %s --binding-remapper=map=0.0:0.1,0.1:0.0,3.3:0.0
// RUN: not koine opt %s --binding-remapper=map=0.0:0.1
// RUN: not koine opt %s --binding-remapper=map=0.0:0.1,0.0:0.2
core.module {
  core.global @first binding<0, 0> : !core.ptr<uniform, f32>
  core.global @second binding<0, 1> : !core.ptr<uniform, f32>
  core.global @unused binding<3, 3> : !core.ptr<uniform, f32>
  core.func compute @main() workgroup_size(1, 1, 1) {
    %first = core.address_of @first : !core.ptr<uniform, f32>
    %second = core.address_of @second : !core.ptr<uniform, f32>
    core.return
  }
}
