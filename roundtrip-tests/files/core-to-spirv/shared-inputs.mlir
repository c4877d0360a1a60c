// RUN: koine opt %s --convert-core-to-spirv

// The fragment shader needs the input to be flat, though it is not the last to use it.
core.module allows io_variables {
  core.global @size io<builtin = subgroup_size> : !core.ptr<in, ui32>
  core.func fragment @paint() {
    %0 = core.address_of @size : !core.ptr<in, ui32>
    %1 = core.load %0 : !core.ptr<in, ui32>
    core.return
  }
  core.func compute @count() workgroup_size(1, 1, 1) {
    %0 = core.address_of @size : !core.ptr<in, ui32>
    %1 = core.load %0 : !core.ptr<in, ui32>
    core.return
  }
}
