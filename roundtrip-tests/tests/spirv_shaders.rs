//! What real compilers make of `shaders/` goes from binary to text and back, and stays the same.

use koine_spirv::difference;
use rayon::prelude::*;
use roundtrip_tests::{files, glslang, koine, koine_error, text, tool, try_tool};
use std::fs;
use std::path::Path;

const STAGES: &[&str] = &[
    "vert", "tesc", "tese", "geom", "frag", "comp", "task", "mesh", "rgen", "rint", "rahit",
    "rchit", "rmiss", "rcall",
];
const VULKAN: &str = "vulkan1.3";
const EXAMPLES: &str = "../examples/shaders";
const SAMPLE: &str = include_str!("../shaders/scale.spvasm");
/// The first word of an `OpFMul`: its length and its opcode.
const MULTIPLY: u32 = (5 << 16) | 133;

fn to_text(binary: &[u8]) -> String {
    text(koine(&["translate", "--from=spv"], binary))
}

/// `--strict` makes an error of what would be a warning.
fn to_binary(module: impl AsRef<[u8]>) -> Vec<u8> {
    koine(&["translate", "--strict", "--to=spv"], module)
}

fn assert_valid(path: &Path, binary: &[u8], environment: &str) {
    if let Err(errors) = try_tool(&["spirv-val", "--target-env", environment, "-"], binary) {
        panic!("{}: {errors}", path.display());
    }
}

fn assert_comes_back(path: &Path, binary: &[u8], environment: &str) {
    let module = to_text(binary);
    let written = to_binary(&module);
    assert_valid(path, &written, environment);
    assert_eq!(difference(binary, &written), None, "{}", path.display());
    assert_eq!(to_text(&written), module, "{}", path.display());
}

fn assert_every_stage_comes_back(build: fn(&Path) -> Vec<u8>) {
    // One stage at a time, so that a stage without a shader is a failure.
    let paths: Vec<_> = STAGES
        .iter()
        .flat_map(|&stage| files("shaders", &[stage]))
        .collect();
    paths
        .par_iter()
        .for_each(|path| assert_comes_back(path, &build(path), VULKAN));
}

fn optimized_debug_build(path: &Path) -> Vec<u8> {
    tool(
        &["spirv-opt", "-O", "-", "-o", "-"],
        glslang(path, VULKAN, &["-gVS"]),
    )
}

fn assemble(source: &str) -> Vec<u8> {
    tool(
        &[
            "spirv-as",
            "--target-env",
            "spv1.3",
            "--preserve-numeric-ids",
            "-",
            "-o",
            "-",
        ],
        source,
    )
}

/// The sample's binary, with `old` in its assembly replaced by `new`.
fn sample_with(old: &str, new: &str) -> Vec<u8> {
    assert!(SAMPLE.contains(old), "the sample has no `{old}`");
    assemble(&SAMPLE.replace(old, new))
}

/// The sample's words, and the offset of its `OpFMul`.
fn sample_words() -> (Vec<u32>, usize) {
    let binary = assemble(SAMPLE);
    let words: Vec<_> = binary
        .chunks(4)
        .map(|bytes| u32::from_ne_bytes(bytes.try_into().unwrap()))
        .collect();
    let offset = words.iter().position(|&word| word == MULTIPLY).unwrap();
    (words, offset)
}

fn little_endian(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

#[track_caller]
fn assert_refused(binary: &[u8], offset: usize, instruction: &str, reason: &str) {
    let errors = koine_error(&["translate"], binary);
    for part in [format!("word {offset}\n").as_str(), instruction, reason] {
        assert!(errors.contains(part), "`{part}` is not in:\n{errors}");
    }
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools)),
    ignore = "needs glslang and spirv-val: see scripts/install-tools.sh"
)]
fn plain_shaders_come_back() {
    assert_every_stage_comes_back(|path| glslang(path, VULKAN, &[]));
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools)),
    ignore = "needs glslang and spirv-val: see scripts/install-tools.sh"
)]
fn shaders_with_lines_come_back() {
    assert_every_stage_comes_back(|path| glslang(path, VULKAN, &["-g"]));
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools)),
    ignore = "needs glslang and spirv-val: see scripts/install-tools.sh"
)]
fn shaders_with_non_semantic_debug_information_come_back() {
    assert_every_stage_comes_back(|path| glslang(path, VULKAN, &["-gVS"]));
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools)),
    ignore = "needs glslang and spirv-opt: see scripts/install-tools.sh"
)]
fn optimized_shaders_come_back() {
    assert_every_stage_comes_back(|path| {
        tool(
            &["spirv-opt", "-O", "-", "-o", "-"],
            glslang(path, VULKAN, &[]),
        )
    });
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools)),
    ignore = "needs glslang and spirv-opt: see scripts/install-tools.sh"
)]
fn optimized_shaders_with_debug_information_come_back() {
    assert_every_stage_comes_back(optimized_debug_build);
}

#[test]
#[cfg_attr(
    not(all(has_glslang, has_spirv_tools)),
    ignore = "needs glslang and spirv-opt: see scripts/install-tools.sh"
)]
fn optimized_shaders_with_debug_information_reach_metal() {
    let binary = optimized_debug_build(Path::new("shaders/material.frag"));
    assert!(to_text(&binary).contains("after_terminator"));
    assert!(text(koine(&["translate", "--to=metal"], &binary)).contains("\nfragment "));
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-as: see scripts/install-tools.sh"
)]
fn unusual_modules_come_back() {
    for path in files("shaders/unusual", &["spvasm"]) {
        let binary = assemble(&fs::read_to_string(&path).unwrap());
        assert_valid(&path, &binary, "spv1.3");
        assert_comes_back(&path, &binary, "spv1.3");
        let name = path.file_stem().unwrap().to_str().unwrap();
        insta::with_settings!({ snapshot_path => "../shaders/unusual", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, to_text(&binary));
        });
    }
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-as: see scripts/install-tools.sh"
)]
fn strings_that_a_text_file_cannot_hold_come_back_from_assembly() {
    // `café` in Latin-1, and a carriage return between two letters.
    for words in ["!0xe9666163 !0x00000000", "!0x00620d61"] {
        let binary = sample_with("\"brightness\"", words);
        let assembly = text(koine(&["translate", "--to=spvasm"], &binary));
        assert!(assembly.contains(words), "{assembly}");
        assert_eq!(difference(&binary, &assemble(&assembly)), None);
        assert_eq!(difference(&binary, &to_binary(&assembly)), None);
    }
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-as: see scripts/install-tools.sh"
)]
fn a_lost_forward_pointer_is_a_difference() {
    let types = "OpCapability Addresses\n%int = OpTypeInt 32 0\n%struct = OpTypeStruct %int\n";
    let pointer =
        "%pointer = OpTypePointer Private %struct\n%variable = OpVariable %pointer Private";
    let forward = assemble(&format!(
        "{types}OpTypeForwardPointer %pointer Private\n{pointer}"
    ));
    let plain = assemble(&format!("{types}{pointer}"));
    assert!(
        difference(&forward, &plain)
            .unwrap()
            .contains("no longer declared forward")
    );
    assert_eq!(difference(&plain, &forward), None);
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-val: see scripts/install-tools.sh"
)]
fn cse_keeps_a_sampled_image_in_the_block_that_uses_it() {
    let path = Path::new("shaders/sampled_twice.spvasm");
    let binary = assemble(&fs::read_to_string(path).unwrap());
    assert_valid(
        path,
        &koine(&["opt", "--cse", "--to=spv"], binary),
        "spv1.3",
    );
}

#[test]
fn a_long_source_is_split_between_characters() {
    let source = format!("a{}", "é".repeat(200_000));
    let module = format!(
        "spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {{
           spirv.Source(source_language = GLSL, version = 450, file = \"a.frag\", source = \"{source}\")
         }}"
    );
    let binary = to_binary(module);
    let parts: Vec<_> = binary
        .split(|&byte| byte == 0)
        .filter(|part| part.len() > 100_000)
        .collect();
    assert_eq!(parts.len(), 2);
    for part in parts {
        assert!(part.ends_with("é".as_bytes()));
    }
    assert_eq!(to_binary(to_text(&binary)), binary);
}

#[test]
#[cfg_attr(
    not(all(has_clang, has_spirv_tools)),
    ignore = "needs clang and spirv-val: see scripts/install-tools.sh"
)]
fn kernels_come_back() {
    for path in files("shaders", &["cl"]) {
        for level in ["-O0", "-O2"] {
            let source = path.to_str().unwrap();
            let binary = tool(
                &[
                    "clang",
                    "--target=spirv64",
                    "-cl-std=CL1.2",
                    level,
                    "-c",
                    source,
                    "-o",
                    "-",
                ],
                "",
            );
            assert_comes_back(&path, &binary, "spv1.6");
        }
    }
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-val: see scripts/install-tools.sh"
)]
fn the_examples_are_valid() {
    for path in files(EXAMPLES, &["mlir", "spv"]) {
        assert_valid(&path, &to_binary(fs::read(&path).unwrap()), "spv1.6");
    }
}

#[test]
fn the_examples_come_back() {
    koine(&["roundtrip", "--strict", EXAMPLES], "");
}

#[test]
fn a_big_endian_binary_reads_the_same() {
    let binary = fs::read(Path::new(EXAMPLES).join("material.spv")).unwrap();
    let swapped: Vec<u8> = binary
        .chunks(4)
        .flat_map(|word| word.iter().rev().copied())
        .collect();
    assert_eq!(to_text(&swapped), to_text(&binary));
    assert_eq!(difference(&binary, &swapped), None);
}

#[test]
#[cfg_attr(
    not(has_mlir),
    ignore = "needs mlir-translate: see scripts/install-tools.sh"
)]
fn mlir_reads_our_binary_and_we_read_its() {
    let module = fs::read(Path::new(EXAMPLES).join("norm.mlir")).unwrap();
    let ours = to_binary(&module);
    let theirs = tool(
        &[
            "mlir-translate",
            "--no-implicit-module",
            "--serialize-spirv",
        ],
        &module,
    );
    let read_by_mlir =
        |binary: &[u8]| text(tool(&["mlir-translate", "--deserialize-spirv"], binary));
    assert_eq!(read_by_mlir(&ours), read_by_mlir(&theirs));
    // MLIR does not write the names of parameters, phis and blocks.
    let read_without_names = |binary: &[u8]| text(koine(&["translate", "--strip-debug"], binary));
    assert_eq!(read_without_names(&theirs), read_without_names(&ours));
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-as: see scripts/install-tools.sh"
)]
fn a_loss_is_a_difference() {
    let whole = assemble(SAMPLE);
    let losses = [
        ("OpName %input \"brightness\"", ""),
        ("OpName %scaled \"scaled\"", ""),
        ("OpDecorate %output Location 0", ""),
        ("OpDecorate %scaled RelaxedPrecision", ""),
        ("OpCapability Float64", ""),
        ("OpExecutionMode %main OriginUpperLeft", ""),
        ("OpLine %file 7 1", ""),
        ("OpLine %file 7 1", "OpLine %file 8 1"),
        ("OpConstant %float 2", "OpConstant %float 3"),
        ("%loaded %factor", "%factor %loaded"),
        ("OpStore %output %scaled", ""),
    ];
    for (old, new) in losses {
        let damaged = sample_with(old, new);
        for found in [difference(&whole, &damaged), difference(&damaged, &whole)] {
            let is_reported = found
                .as_ref()
                .is_some_and(|message| !message.contains("malformed"));
            assert!(is_reported, "`{old}` became `{new}`, which gave {found:?}");
        }
    }
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-as: see scripts/install-tools.sh"
)]
fn other_ids_are_no_difference() {
    let whole = assemble(SAMPLE);
    for name in ["%main", "%file", "%float", "%scaled"] {
        // The ids that follow it move down by one.
        let renumbered = sample_with(name, "%900");
        assert_ne!(whole, renumbered);
        assert_eq!(difference(&whole, &renumbered), None, "{name}");
    }
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-as: see scripts/install-tools.sh"
)]
fn a_truncated_binary_is_refused() {
    let (words, offset) = sample_words();
    assert_refused(
        &little_endian(&words[..offset + 3]),
        offset,
        "OpFMul",
        "the file ends",
    );
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-as: see scripts/install-tools.sh"
)]
fn an_id_above_the_bound_is_refused() {
    // The result, and then an operand.
    for index in [2, 4] {
        let (mut words, offset) = sample_words();
        let bound = words[3];
        words[offset + index] = bound + 1;
        assert_refused(
            &little_endian(&words),
            offset,
            "OpFMul",
            "not below the bound",
        );
    }
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-as: see scripts/install-tools.sh"
)]
fn an_unknown_opcode_is_refused() {
    let (mut words, offset) = sample_words();
    words[offset] = (5 << 16) | 65520;
    assert_refused(&little_endian(&words), offset, "65520", "not an opcode");
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-as: see scripts/install-tools.sh"
)]
fn an_operand_of_the_wrong_type_is_refused() {
    let (_, offset) = sample_words();
    assert_refused(
        &sample_with("%loaded %factor", "%loaded %count"),
        offset,
        "FMul",
        "not `si32`",
    );
}
