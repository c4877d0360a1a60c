// RUN: koine opt %s --conversion-polyfill
core.module {
  core.func @convert(%x: f32, %halves: vector<2xf16>) {
    %integer = core.convert %x : f32 to si32
    %shorts = core.convert %halves : vector<2xf16> to vector<2xui16>
    %float = core.convert %integer : si32 to f32
    core.return
  }
}
