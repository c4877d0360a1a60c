// RUN: koine opt %s --convert-core-to-spirv
// The view is flat only for the fragment shaders, which get copies of it and of the functions that lead to it.
// The compute shader keeps to the originals, so it has `size` once.

!input = !core.ptr<in, ui32>
core.module allows io_variables {
  core.global @view io<builtin = view_index> : !input
  core.global @size io<builtin = subgroup_size> : !input
  core.global @position io<builtin = position> : !core.ptr<out, vector<4xf32>>
  core.func @read_view() -> ui32 {
    %0 = core.address_of @view : !input
    %1 = core.load %0 : !input
    core.return %1 : ui32
  }
  core.func @eye() -> ui32 {
    %0 = core.call @read_view() : () -> ui32
    core.return %0 : ui32
  }
  core.func @read_size() -> ui32 {
    %0 = core.address_of @size : !input
    %1 = core.load %0 : !input
    core.return %1 : ui32
  }
  core.func vertex @place() {
    %0 = core.call @eye() : () -> ui32
    %size = core.address_of @size : !input
    %1 = core.load %size : !input
    %position = core.address_of @position : !core.ptr<out, vector<4xf32>>
    core.return
  }
  core.func fragment @paint() {
    %0 = core.call @eye() : () -> ui32
    %1 = core.call @read_size() : () -> ui32
    core.return
  }
  core.func fragment @outline() {
    %0 = core.address_of @view : !input
    %1 = core.load %0 : !input
    core.return
  }
  core.func compute @count() workgroup_size(1, 1, 1) {
    %0 = core.call @read_size() : () -> ui32
    %size = core.address_of @size : !input
    %1 = core.load %size : !input
    core.return
  }
}
