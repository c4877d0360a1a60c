//! Kernels in GLSL whose plain translation would compute something else in Metal.

use super::host::Host;
use crate::storage_pair;
use roundtrip_tests::glslang;

const HEAD: &str = "#version 460
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
";
const WORDS: &str =
    "layout(binding = 0) buffer In { uint x[]; }; layout(binding = 1) buffer Out { uint y[]; };";
const FLOATS: &str =
    "layout(binding = 0) buffer In { float x[]; }; layout(binding = 1) buffer Out { float y[]; };";

/// What one workgroup of the shader made of `parts` leaves in the first `count` words at binding 1.
fn run(host: &Host<'_>, parts: &[&str], input: &[u32], count: usize) -> Vec<u32> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kernel.comp");
    std::fs::write(&path, format!("{HEAD}{}", parts.join("\n"))).unwrap();
    let mut buffers = storage_pair([input.to_vec(), vec![0; count]]);
    host.run(&glslang(&path, "vulkan1.2", &[]), [1; 3], &mut buffers)
        .unwrap_or_else(|error| panic!("it fails: {error}"));
    let [_, output] = buffers;
    output.words
}

fn bits(floats: &[f32]) -> Vec<u32> {
    floats.iter().map(|float| float.to_bits()).collect()
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_clang)),
    ignore = "needs glslang and clang: see scripts/install-tools.sh"
)]
fn math_is_safe_and_precise_unless_fast_math_is_asked_for() {
    let main = "void main() { y[0] = tanh(x[0]); y[1] = float(isnan(x[1])); y[2] = (x[2] + x[3]) - x[2]; }";
    let input = bits(&[100.0, f32::NAN, 1e20, 1.0]);
    let exact = bits(&[1.0, 1.0, 0.0]);
    assert_eq!(run(&Host::default(), &[FLOATS, main], &input, 3), exact);
    let fast = run(
        &Host {
            flags: &["--fast-math"],
            ..Host::default()
        },
        &[FLOATS, main],
        &input,
        3,
    );
    assert_ne!(fast[0], exact[0], "the fast `tanh` overflows");
    assert_ne!(fast[2], exact[2], "fast math reassociates");
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_clang)),
    ignore = "needs glslang and clang: see scripts/install-tools.sh"
)]
fn precise_products_are_rounded_before_they_are_added() {
    let main = "void main() {
        vec2 a = vec2(-x[0], x[0]), b = vec2(x[0]);
        mat2 rows = mat2(a.xx, a.yy);
        precise float sum = dot(a, b);
        precise vec2 column = rows * b, row = a * mat2(b, b);
        precise mat2 square = rows * mat2(b, b), wide = mat3x2(a.xx, a.yy, 1, 2) * mat2x3(b, 0, b, 3);
        y[0] = sum; y[1] = column.y; y[2] = row.y; y[3] = square[1].x; y[4] = wide[0].x; y[5] = wide[1].y;
        y[6] = dot(vec2(-x[1], x[1]), vec2(x[1]));
    }";
    // Its square needs more bits than a float has, and a fused sum keeps them.
    let long = 1.0 + 1.0 / 4096.0;
    let sums = run(&Host::default(), &[FLOATS, main], &bits(&[long, long]), 7);
    assert_eq!(sums[..6], bits(&[0.0, 0.0, 0.0, 0.0, 0.0, 6.0]));
    assert_ne!(sums[6], 0, "the model fuses a product that is not precise");
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_clang)),
    ignore = "needs glslang and clang: see scripts/install-tools.sh"
)]
fn both_parts_of_modf_keep_the_sign() {
    let main = "void main() { for (int i = 0; i < 3; i++) y[2 * i] = modf(x[i], y[2 * i + 1]); }";
    let parts = run(
        &Host::default(),
        &[FLOATS, main],
        &bits(&[-2.0, f32::NEG_INFINITY, -0.25]),
        6,
    );
    assert_eq!(
        parts,
        bits(&[-0.0, -2.0, -0.0, f32::NEG_INFINITY, -0.25, -0.0])
    );
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_clang)),
    ignore = "needs glslang and clang: see scripts/install-tools.sh"
)]
fn views_of_one_binding_see_each_others_stores() {
    let shader = "layout(binding = 1) buffer Floats { float f[]; }; layout(binding = 1) buffer Words { uint u[]; };
        void main() { uint same = u[2]; u[0] = 1u; f[same] = 2.0; u[1] = u[0]; u[2] = f.length(); }";
    // Only with fast math does the model optimize.
    let host = Host {
        flags: &["--fast-math"],
        ..Host::default()
    };
    assert_eq!(
        run(&host, &[shader], &[0], 3),
        [2_f32.to_bits(), 2_f32.to_bits(), 3]
    );
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_clang)),
    ignore = "needs glslang and clang: see scripts/install-tools.sh"
)]
fn threads_store_to_their_own_lanes() {
    let shader = "layout(local_size_x = 4) in; layout(binding = 1) buffer Out { uvec4 y; }; shared uvec4 ids;
        void main() { uint i = gl_LocalInvocationIndex; ids[i] = i; barrier(); y[i] = ids[3 - i]; }";
    assert_eq!(run(&Host::default(), &[shader], &[0], 4), [3, 2, 1, 0]);
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_clang)),
    ignore = "needs glslang and clang: see scripts/install-tools.sh"
)]
fn a_ballot_has_no_bits_past_the_subgroup() {
    let main = "layout(local_size_x = 8) in;
        void main() { uvec4 votes = subgroupBallot(x[gl_LocalInvocationIndex] != 0); y[0] = votes.x; y[1] = votes.y; }";
    let host = Host {
        simd_width: Some(8),
        ..Host::default()
    };
    assert_eq!(
        run(&host, &[WORDS, main], &[1, 0, 0, 1, 0, 0, 0, 1], 2),
        [0b1000_1001, 0]
    );
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_clang)),
    ignore = "needs glslang and clang: see scripts/install-tools.sh"
)]
fn each_lane_may_shuffle_by_its_own_distance() {
    let main = "layout(local_size_x = 4) in;
        uint up(uint value, uint distance) { return subgroupShuffleUp(value, distance); }
        void main() {
            uint i = gl_LocalInvocationIndex;
            y[i] = subgroupShuffleXor(x[i], i / 2 + 1) + 10 * up(x[i], i / 2) + 100 * subgroupShuffleDown(x[i], 3 - i);
        }";
    let host = Host {
        simd_width: Some(4),
        ..Host::default()
    };
    assert_eq!(
        run(&host, &[WORDS, main], &[1, 2, 3, 4], 4),
        [412, 421, 421, 432]
    );
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_clang)),
    ignore = "needs glslang and clang: see scripts/install-tools.sh"
)]
fn floats_in_workgroup_memory_are_added_atomically() {
    let main = "layout(local_size_x = 16) in; shared float total;
        void main() {
            uint i = gl_LocalInvocationIndex;
            if (i == 0) atomicExchange(total, 0.5);
            barrier();
            for (int turn = 0; turn < 100; turn++) atomicAdd(total, float(i));
            barrier();
            if (i == 0) { y[0] = atomicAdd(total, 1.0); y[1] = total; }
        }";
    assert_eq!(
        run(&Host::default(), &[FLOATS, main], &[0], 2),
        bits(&[12_000.5, 12_001.5])
    );
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_clang)),
    ignore = "needs glslang and clang: see scripts/install-tools.sh"
)]
fn constants_that_share_an_id_are_set_together() {
    let main = "layout(constant_id = 0) const int count = 64; layout(local_size_x_id = 0) in;
        layout(constant_id = 70000) const uint far = 5;
        void main() { y[gl_LocalInvocationIndex] = count + 100 * gl_WorkGroupSize.x + 1000 * far; }";
    assert_eq!(run(&Host::default(), &[WORDS, main], &[0], 3), [5164, 0, 0]);
    let host = Host {
        constants: &[(0, "2"), (70_000, "7")],
        ..Host::default()
    };
    assert_eq!(run(&host, &[WORDS, main], &[0], 3), [7202, 7202, 0]);
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_clang)),
    ignore = "needs glslang and clang: see scripts/install-tools.sh"
)]
fn the_atomic_minimum_and_maximum_of_floats_skip_a_nan() {
    let main = "layout(local_size_x = 4) in;
        void main() { float own = x[gl_LocalInvocationIndex]; atomicMin(y[0], own); atomicMax(y[1], own); }";
    assert_eq!(
        run(
            &Host::default(),
            &[FLOATS, main],
            &bits(&[-1.0, f32::NAN, -3.0, 2.0]),
            2
        ),
        bits(&[-3.0, 2.0])
    );
}
