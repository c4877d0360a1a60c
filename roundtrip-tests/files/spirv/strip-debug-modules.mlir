// RUN: koine opt %s --strip-debug

// Each array goes on naming the length in its own module.
spirv.module @a Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.SpecConstant @n spec_id(0) = 4 : i32
  spirv.GlobalVariable @v : !spirv.ptr<!spirv.array<@n x f32>, Private>
}
spirv.module @b Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.SpecConstant @n spec_id(0) = 8 : i32
  spirv.GlobalVariable @v : !spirv.ptr<!spirv.array<@n x f32>, Private>
}
