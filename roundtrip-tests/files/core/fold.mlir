// RUN: koine opt %s --canonicalize

core.module {
  core.func @to_one_constant() -> vector<2xf32> {
    %one = core.constant 1 : si32
    %far = core.constant 33 : ui32
    %zero = core.constant 0 : si32
    %two = core.shl %one, %far : (si32, ui32) -> si32
    %same = core.div %two, %zero : si32
    %pair = core.construct %one, %same : (si32, si32) -> vector<2xsi32>
    %swapped = core.swizzle %pair[1, 0] : vector<2xsi32> -> vector<2xsi32>
    %floats = core.convert %swapped : vector<2xsi32> to vector<2xf32>
    core.return %floats : vector<2xf32>
  }
  core.func @known_choice(%a: f32, %b: f32) -> f32 {
    %no = core.constant false
    %0 = core.select %no, %a, %b : (i1, f32, f32) -> f32
    core.return %0 : f32
  }
  core.func @depends_on_neighbours() -> f32 {
    %one = core.constant 1.0 : f32
    %0 = core.subgroup_add %one : f32
    core.return %0 : f32
  }
}
