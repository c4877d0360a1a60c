// RUN: not koine translate %s --to=metal --split-input-file
// Each module claims to be converted, and breaks one of Metal's rules.

core.module attributes {msl.converted} {
  core.func @other_space(%p: !core.ptr<storage, ui32>) {
    %0 = msl.pointer_cast %p : !core.ptr<storage, ui32> to !core.ptr<workgroup, ui32>
    core.return
  }
  core.func @writable(%p: !core.ptr<storage, ui32, read>) {
    %0 = msl.pointer_cast %p : !core.ptr<storage, ui32, read> to !core.ptr<storage, ui32>
    core.return
  }
  core.func @shared_float(%p: !core.ptr<workgroup, !core.atomic<f32>>) {
    %0 = msl.enumerant memory_order_relaxed : !msl.tag<memory_order>
    %1 = msl.atomic_load_explicit %p, %0 : (!core.ptr<workgroup, !core.atomic<f32>>, !msl.tag<memory_order>) -> f32
    core.return
  }
  core.func @device_reference(%x: f32, %p: !core.ptr<storage, si32>) {
    %0 = msl.frexp %x, %p : (f32, !core.ptr<storage, si32>) -> f32
    core.return
  }
  core.func @signed_position(%t: !core.texture<sampled, d2, f32>, %at: vector<2xsi32>) {
    %0 = msl.read %t, %at : (!core.texture<sampled, d2, f32>, vector<2xsi32>) -> vector<4xf32>
    core.return
  }
}

// -----

core.module allows local_globals attributes {msl.converted} {
  core.func @no_kernel() {
    %shared = core.var {uninitialized} : !core.ptr<workgroup, f32>
    core.return
  }
}

// -----

core.module attributes {msl.converted} {
  core.func @layout(%p: !core.ptr<storage, !core.struct<Tight (a: vector<3xf32>, b: f32)>>) {
    core.return
  }
}

// -----

core.module allows target_interface attributes {msl.converted} {
  core.func compute @thread_buffer(%p: !core.ptr<function, f32> {msl.attribute = #msl.attribute<buffer, number = 0>})
      workgroup_size(1, 1, 1) {
    core.return
  }
}

// -----

core.module allows target_interface attributes {msl.converted} {
  core.func fragment @clash(
      %a: !core.sampler {msl.attribute = #msl.attribute<sampler, number = 0>},
      %b: !core.sampler {msl.attribute = #msl.attribute<sampler, number = 0>}) {
    core.return
  }
}

// -----

core.module attributes {msl.converted} {
  core.override @first id(7) : ui32
  core.override @second id(7) : ui32
}

// -----

core.module attributes {msl.converted} {
  core.override @far id(65536) : ui32
}

// -----

!out = !msl.interface<"out", [#msl.member<"reference", ui32, [#msl.attribute<stencil>]>]>
core.module allows target_interface|local_globals attributes {msl.converted} {
  core.func fragment @early() -> !out attributes {early_fragment_tests} {
    core.unreachable
  }
}

// -----

!out = !msl.interface<"out", [#msl.member<"color", vector<4xf32>, [#msl.attribute<color, number = 0>]>]>
core.module allows target_interface attributes {msl.converted} {
  core.func fragment @two_types(%under: f32 {msl.attribute = #msl.attribute<color, number = 0>}) -> !out {
    core.unreachable
  }
}

// -----

core.module attributes {msl.converted} {
  core.func @wraps(%x: si32) -> si32 {
    %0 = core.add %x, %x : si32
    core.return %0 : si32
  }
}

// -----

core.module attributes {msl.converted} {
  core.func @"a() {} void b"() {
    core.return
  }
}

// -----

core.module attributes {msl.converted} {
  core.func @no_mode(%p: !core.ptr<storage, ui32>) {
    %hidden = msl.may_overlap %p : !core.ptr<storage, ui32>
    core.return
  }
}
