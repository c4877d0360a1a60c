//! The model refuses what Metal does. Each wrong program stands beside a right one that differs in little else.

use super::check;

const HEAD: &str = "#include <metal_stdlib>\nusing namespace metal;\n";

/// A program with a hole, what may fill it, and what may not.
const CASES: &[(&str, &str, &str)] = &[
    ("float3 f(int3 v) { return @; }", "float3(v)", "v"),
    (
        "uint2 f(uint2 a, int2 b) { return a + @; }",
        "uint2(b)",
        "b",
    ),
    (
        "float4 f(float3 v) { return float4(@); }",
        "v, 1.0f",
        "v, v",
    ),
    (
        "float4 f(int2 v) { return float4(@, 0.0f, 1.0f); }",
        "float2(v)",
        "v",
    ),
    ("float2 f(float2 v) { return v.@; }", "yx", "xz"),
    (
        "bool f(int2 a, int2 b) { return @; }",
        "all(a < b)",
        "a < b",
    ),
    ("float2 f(float2 a) { return @; }", "fmod(a, a)", "a % a"),
    (
        "float3 f(float3 v) { return min(v, @); }",
        "1.0f",
        "half3(1.0h)",
    ),
    ("float f(float2 v) { return length(@); }", "v", "v.x"),
    (
        "float f(float2 v, int2 i) { return dot(@); }",
        "v, v",
        "i, i",
    ),
    ("uint f(half2 v) { return as_type<uint>(@); }", "v", "v.x"),
    (
        "float3 f(float2x3 m, float3 v) { return m * @; }",
        "v.xy",
        "v",
    ),
    (
        "float3 f(float3x2 m) { return transpose(m)[1].@; }",
        "xyz",
        "xyw",
    ),
    ("@ f() { return 0; }", "float", "double"),
    (
        "int f(bool c) { if (c) { return 1; } @ }",
        "return 0;",
        "else { return; }",
    ),
    (
        "void f(device int* p) { @ int* q = p; }",
        "device",
        "thread",
    ),
    (
        "void f(threadgroup int* p) { @ int* q = p; }",
        "threadgroup",
        "device",
    ),
    (
        "void f(const device int* p) { const @ int* q = p; }",
        "device",
        "constant",
    ),
    (
        "void f(constant int* p) { const @ int* q = p; }",
        "constant",
        "device",
    ),
    ("void f(@ int* p) { *p = 1; }", "device", "constant"),
    (
        "void f(device array<int, 2>* p) { @ int* q = &(*p)[1]; }",
        "device",
        "thread",
    ),
    ("void f(@int* p) {}", "thread ", ""),
    (
        "kernel void f(@ int* p [[buffer(0)]]) {}",
        "device",
        "thread",
    ),
    ("@void f() {\n  threadgroup int shared;\n}", "kernel ", ""),
    ("@int count = 0;", "constant ", ""),
    ("kernel void @() {}", "start", "main"),
    (
        "kernel void f(uint3 i [[@]]) {}",
        "thread_position_in_grid",
        "thread_place",
    ),
    (
        "kernel void f(device int* a [[buffer(0)]], device int* b [[buffer(@)]]) {}",
        "1",
        "0",
    ),
    ("kernel void f(sampler s [[sampler(@)]]) {}", "15", "16"),
    (
        "int f(device @* p) { return atomic_load_explicit(p, memory_order_relaxed); }",
        "atomic_int",
        "int",
    ),
    (
        "int f(@ atomic_int* p) { return atomic_load_explicit(p, memory_order_relaxed); }",
        "threadgroup",
        "thread",
    ),
    (
        "float4 f(texture2d<float> t) { return t.read(@(1)); }",
        "uint2",
        "int2",
    ),
    (
        "void f(texture2d<float, access::@> t) { t.write(float4(0.0f), uint2(0u)); }",
        "write",
        "read",
    ),
    (
        "float4 f(texture2d_array<float> t, sampler s) { return t.sample(s, float2(0.0f)@); }",
        ", 1u",
        "",
    ),
    (
        "void f(texture2d<@, access::read_write> t) { t.atomic_fetch_add(uint2(0u), 1); }",
        "uint",
        "float",
    ),
    (
        "void f(texturecube<float, access::write> t) { t.write(float4(0.0f), @); }",
        "uint2(0u), 5u",
        "uint3(0u)",
    ),
    (
        "float f(interpolant<float, interpolation::perspective> x) { return @; }",
        "x.interpolate_at_center()",
        "x",
    ),
    (
        "void f(@ texture2d<float, access::read_write>* t) { t->fence(); }",
        "thread",
        "const device",
    ),
    ("half2 f(half2 x) { return @tanh(x); }", "", "precise::"),
    ("float @(float x) { return x; }", "M_PI_5", "M_PI_4"),
    ("constant int a [[function_constant(@)]];", "65535", "65536"),
    (
        "constant int a [[function_constant(0)]];\nconstant int b [[function_constant(@)]];",
        "1",
        "0",
    ),
    (
        "float g() {\n  return simd_sum(1.0f);\n}\n@ float4 f() {\n  return g();\n}",
        "fragment",
        "vertex",
    ),
    ("@ f(@ x) { return simd_sum(x); }", "int", "long"),
];

#[test]
#[cfg_attr(not(has_clang), ignore = "needs clang: see scripts/install-tools.sh")]
fn wrong_programs_are_refused() {
    for (program, right, wrong) in CASES {
        let [right, wrong] =
            [right, wrong].map(|filling| format!("{HEAD}{}\n", program.replace('@', filling)));
        check(&right).unwrap_or_else(|errors| panic!("{right}{errors}"));
        assert!(check(&wrong).is_err(), "this is accepted:\n{wrong}");
    }
}
