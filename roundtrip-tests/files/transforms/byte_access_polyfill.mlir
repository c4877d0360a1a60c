// RUN: koine opt %s --byte-access-polyfill
!words = !core.ptr<storage, !core.array<? x ui32>>
core.module allows int8 {
  core.global @words binding<0, 0> : !words
  core.func compute @main() workgroup_size(1, 1, 1) {
    %words = core.address_of @words : !words
    %near = core.constant 7 : ui32
    %far = core.constant 21 : ui32
    %short = core.load_bytes %words[%near] : !words -> si16
    %byte = core.load_bytes %words[%far] : !words -> ui8
    %pair = core.load_bytes %words[%near] : !words -> vector<2xsi32>
    core.store_bytes %words[%far], %pair : !words, vector<2xsi32>
    core.store_bytes %words[%far], %short : !words, si16
    core.store_bytes %words[%near], %byte : !words, ui8
    core.return
  }
}
