// RUN: koine opt %s --convert-core-to-spirv
// Each access says how its own address is aligned. A helper invocation does not write through one.

!Item = !core.struct<Item (color: vector<4xf32>, count: ui32, next: ui64 at 24)>
!item = !core.ptr<device, !Item>
!list = !core.ptr<device, !core.array<? x vector<2xf16>>>
core.module {
  core.func fragment @main(%i: ui32 {core.io = #core.io<location = 0>}, %start: ui64 {core.io = #core.io<location = 1>}) {
    %item = core.pointer_at %start align 16 : !item
    %whole = core.load %item : !item
    %next = core.extract %whole[2] : !Item -> ui64
    %list = core.pointer_at %next align 16 {coherent} : !list
    %pair = core.access %list[%i] : (!list, ui32) -> !core.ptr<device, vector<2xf16>>
    %lane = core.load_element %pair[%i] : !core.ptr<device, vector<2xf16>>, ui32
    core.discard
    %half = core.pointer_at %next align 2 : !core.ptr<device, f16>
    core.volatile_store %half, %lane : !core.ptr<device, f16>
    core.return
  }
}
