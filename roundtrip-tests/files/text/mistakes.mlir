// RUN: not koine opt %s --split-input-file

func.func @misspelled_op() {
  retrun
}

// -----
func.fnc @misspelled_function(%x: f32) -> f32 {
  return %x : f32
}

// -----
func.func @misspelled_value(%color: f32) -> f32 {
  return %colour : f32
}

// -----
func.func private @shade()
func.func @misspelled_symbol() {
  call @shad() : () -> ()
  return
}

// -----
func.func private @misspelled_type(vectr<4xf32>)

// -----
func.func private @misspelled_dialect_type(!core.textur<sampled, d2, f32>)

// -----
func.func private @misspelled_enumerant(!core.texture<sampeld, d2, f32>)

// -----
!pixel = vector<4xf32>
func.func private @misspelled_alias(!pixl)

// -----
func.func @wrong_type(%x: f32) -> i32 {
  return %x : i32
}

// -----
func.func @defined_twice(%x: f32) {
  %x = func.constant @defined_twice : (f32) -> ()
  return
}

// -----
func.func private @missing_comma(i32 f32)

// -----
func.func private @missing_colon(%x f32)

// -----
func.func @missing_type(%x: f32) -> f32 {
  return %x :
}

// -----
func.func @missing_percent(%x: f32) {
  %y = core.add %x, x : f32
  return
}

// -----
func.func @missing_equals() {
  %f func.constant @missing_equals : () -> ()
  return
}

// -----
func.func missing_at() {
  return
}

// -----
module {
  func.func @missing_brace() {
    return

  func.func @next() {
    return
  }
}

// -----
func.func @extra_brace() {
  return
}
}

// -----
func.func private @missing_angle(vector<4xf32, i32)

// -----
func.func private @missing_x(vector<4 f32>)

// -----
func.func @missing_terminator(%x: f32) {
  %f = func.constant @missing_terminator : (f32) -> ()
}

// -----
func.func @too_many_names() {
  %a, %b = func.constant @too_many_names : () -> ()
  return
}

// -----
func.func @no_such_member() -> (i32, i32) {
  %pair:2 = call @no_such_member() : () -> (i32, i32)
  return %pair#0, %pair#2 : i32, i32
}

// -----
func.func @too_few_types(%x: f32) -> (f32, f32) {
  return %x, %x : f32
}

// -----
func.func private @semicolon();

// -----
# a comment from another language
func.func private @hash_comment()

// -----
module attributes {my.size = 256 : i8} {}

// -----
module attributes {my.scale = 1.0e39 : f32} {}

// -----
module attributes {my.scale = 1 : f32} {}

// -----
module attributes {my.size = 1.5 : i32} {}

// -----
module attributes {my.size = -1 : ui32} {}

// -----
module attributes {my.table = dense<[1, 2, 3]> : vector<4xi32>} {}

// -----
module attributes {my.key = 1, my.key = 2} {}

// -----
module attributes {my.name = "no end} {}

// -----
module attributes {my.path = "C:\shaders"} {}

// -----
module attributes {my.name = “curly”} {}

// -----
module attributes {my.map = affine_map<(i, j) -> (i * j)>} {}

// -----
"func.func"() <{sym_nam = "f", function_type = () -> ()}> ({}) : () -> ()

// -----
"other.op"() : () -> ()

// -----
%0 = tally.constant 1 : i32

// -----
; SPIR-V
; Version: 1.0
               OpCapability Shader
          %1 = OpExtInstImport "GLSL.std.450"

// -----
#version 450
void main() {
  gl_Position = vec4(0.0);
}

// -----
func.func private @one() -> i32
func.func @f() -> i32 {
  x = call @one() : () -> i32
  return %x : i32
}

// -----
pixel = vector<4xf32>
func.func private @f(!pixel) -> !pixel

// -----
func.func private @f(!pixel) -> !pixel
func.func private @g(!pixel)
!pixel = vector<4xf32>

// -----
spirv.module Logical GLSL450 {
  spirv.func @f(%a: f32, %b: f32) -> f32 "None" {
    %sum = spirv.FAdd %a, %b : f16
    spirv.ReturnValue %sum : f32
  }
}

// -----
spirv.module Logical GLSL450
  spirv.GlobalVariable @v : !spirv.ptr<f32, Private>
}
