// RUN: koine translate %s --to=metal
// Four invocations write each word, so a byte goes in by atomics.

!words = !core.ptr<device, !core.array<? x ui32>>
core.module allows int8 {
  core.global @at : !core.ptr<push_constant, ui64>
  core.func compute @fill(%i: ui32 {core.io = #core.io<builtin = local_invocation_index>}) workgroup_size(64, 1, 1) {
    %at = core.address_of @at : !core.ptr<push_constant, ui64>
    %address = core.load %at : !core.ptr<push_constant, ui64>
    %words = core.pointer_at %address align 4 : !words
    %byte = core.convert %i : ui32 to ui8
    core.store_bytes %words[%i], %byte : !words, ui8
    core.return
  }
}
