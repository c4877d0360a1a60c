// RUN: koine opt %s
// The ops that library.mlir does not have.

!word = !core.ptr<storage, !core.atomic<ui32>>
!Inputs = !msl.interface<"Inputs", [#msl.member<"uv", vector<2xf32>, [#msl.attribute<location, number = 0>]>]>

core.module {
  core.override @gain id(0) : f32
  core.func @own(%v: vector<3xf32>, %p: !core.ptr<storage, ui32>, %in: !Inputs, %i: ui32) {
    %0 = msl.cast %v : vector<3xf32> to !msl.packed<3, f32>
    %1 = msl.pointer_cast %p : !core.ptr<storage, ui32> to !word
    %hidden = msl.may_overlap %1 : !word
    %2 = msl.aggregate %1, %1 : (!word, !word) -> !msl.resource_array<!word, length = 2>
    %3 = msl.subscript %2[%i] : (!msl.resource_array<!word, length = 2>, ui32) -> !word
    %4 = msl.member_of %in[0] : !Inputs -> vector<2xf32>
    %5 = core.override_value @gain : f32
    %6 = msl.is_function_constant_defined %5 : (f32) -> i1
    core.return
  }
}
