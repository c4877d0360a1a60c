// RUN: koine opt %s | koine opt

!Vars = !core.struct<Vars (count: !core.ptr<private, vector<2xui8>>, linear: !core.sampler)>
core.module allows int8|pointers_in_structs|vector_element_pointers|local_globals|target_interface {
  core.func fragment @main(%linear: !core.sampler, %i: ui32) {
    %count = core.var : !core.ptr<private, vector<2xui8>>
    %vars = core.construct %count, %linear : (!core.ptr<private, vector<2xui8>>, !core.sampler) -> !Vars
    %lane = core.access %count[%i] : (!core.ptr<private, vector<2xui8>>, ui32) -> !core.ptr<private, ui8>
    core.return
  }
}
