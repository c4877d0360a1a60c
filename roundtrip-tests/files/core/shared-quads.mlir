// RUN: not koine opt %s --compute-derivatives-polyfill
// One entry point needs its invocations numbered anew, and the other does not.

core.module allows io_variables {
  core.global @index io<builtin = local_invocation_index> : !core.ptr<in, ui32>
  core.func @shared() {
    %0 = core.address_of @index : !core.ptr<in, ui32>
    %1 = core.load %0 : !core.ptr<in, ui32>
    core.return
  }
  core.func compute @plain() workgroup_size(3, 1, 1) {
    core.call @shared() : () -> ()
    core.return
  }
  core.func compute @squares() workgroup_size(2, 2, 1) attributes {core.derivatives = #core.derivative_group<quads>} {
    core.call @shared() : () -> ()
    core.return
  }
}
