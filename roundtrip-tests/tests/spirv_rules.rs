//! The validator's rules, each on a small module that `spirv-val` judges too, and SPIR-V assembly.
//!
//! A file under `shaders/rules` has cases, with a blank line between them. Each starts with
//! `; valid: `, `; invalid: ` or `; invalid for Vulkan: `, and has the lines to add to a compute shader that does nothing.

use koine_spirv::difference;
use roundtrip_tests::{files, glslang, koine, koine_error, text, tool, try_tool};
use std::fs;
use std::path::Path;

const COMPUTE: &str =
    "OpEntryPoint GLCompute %main \"main\"\nOpExecutionMode %main LocalSize 1 1 1";
const TYPES: &str = "%void = OpTypeVoid\n%action = OpTypeFunction %void\n%bool = OpTypeBool\n%int = OpTypeInt 32 1
%uint = OpTypeInt 32 0\n%float = OpTypeFloat 32\n%v4float = OpTypeVector %float 4\n%true = OpConstantTrue %bool
%int_1 = OpConstant %int 1\n%uint_0 = OpConstant %uint 0\n%uint_1 = OpConstant %uint 1\n%uint_2 = OpConstant %uint 2
%float_1 = OpConstant %float 1";

struct Case {
    title: String,
    assembly: String,
    is_valid: bool,
    /// An environment that refuses a module which the specification allows.
    stricter: Option<&'static str>,
}

impl Case {
    fn parse(source: &str) -> Self {
        let (title, lines) = source.split_once('\n').unwrap();
        let mut sections: [String; 5] = Default::default();
        for line in lines.lines() {
            let opcode = line.split(' ').find(|word| word.starts_with("Op")).unwrap();
            let section = match opcode {
                "OpCapability" | "OpExtension" | "OpExtInstImport" => 0,
                "OpEntryPoint" | "OpExecutionMode" | "OpExecutionModeId" => 1,
                "OpDecorate" | "OpMemberDecorate" => 2,
                "OpSpecConstant" => 3,
                "OpVariable" if !line.contains(" Function") => 3,
                _ if opcode.starts_with("OpType") || opcode.starts_with("OpConstant") => 3,
                _ => 4,
            };
            sections[section] += &format!("{line}\n");
        }
        let [head, entry, decorations, globals, body] = sections;
        let entry = if entry.is_empty() { COMPUTE } else { &entry };
        let is_for_vulkan = title.starts_with("; invalid for Vulkan");
        Self {
            title: title.to_owned(),
            assembly: format!(
                "; Version: 1.3\nOpCapability Shader\n{head}OpMemoryModel Logical GLSL450\n{entry}\n{decorations}{TYPES}\n{globals}\
                 %main = OpFunction %void None %action\n%start = OpLabel\n{body}OpReturn\nOpFunctionEnd\n"
            ),
            is_valid: is_for_vulkan || title.starts_with("; valid"),
            stricter: is_for_vulkan.then_some("vulkan1.1"),
        }
    }
}

fn cases_in(path: &Path) -> Vec<Case> {
    fs::read_to_string(path)
        .unwrap()
        .split("\n\n")
        .map(Case::parse)
        .collect()
}

#[test]
fn each_broken_rule_is_reported_at_its_line() {
    for path in files("shaders/rules", &["cases"]) {
        let mut transcript = String::new();
        for case in cases_in(&path) {
            if case.is_valid {
                koine(&["check"], &case.assembly);
            }
            if !case.is_valid || case.stricter.is_some() {
                let errors = koine_error(
                    &["check", "--target-env", case.stricter.unwrap_or("spv1.3")],
                    &case.assembly,
                );
                transcript += &format!("{}\n{errors}", case.title);
            }
        }
        let name = path.file_stem().unwrap().to_str().unwrap();
        insta::with_settings!({ snapshot_path => "../shaders/rules", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, transcript);
        });
    }
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-val: see scripts/install-tools.sh"
)]
fn spirv_val_gives_the_same_verdicts() {
    for path in files("shaders/rules", &["cases"]) {
        for case in cases_in(&path) {
            let binary = tool(
                &["spirv-as", "--target-env", "spv1.3", "-", "-o", "-"],
                &case.assembly,
            );
            let verdict = try_tool(&["spirv-val", "-"], &binary);
            assert_eq!(
                verdict.is_ok(),
                case.is_valid,
                "{}: {verdict:?}",
                case.title
            );
            if let Some(environment) = case.stricter {
                assert!(
                    try_tool(&["spirv-val", "--target-env", environment, "-"], &binary).is_err(),
                    "{}",
                    case.title
                );
            }
        }
    }
}

#[test]
fn an_invalid_module_is_written_only_on_request() {
    let case = Case::parse("; invalid: a discard in a compute shader\nOpKill\n%rest = OpLabel");
    assert!(
        koine_error(&["translate", "--to=spv"], &case.assembly).contains("is only for `Fragment`")
    );
    let binary = koine(
        &["translate", "--to=spv", "--allow-invalid"],
        &case.assembly,
    );
    assert!(text(koine(&["translate"], &binary)).contains("spirv.Kill"));
    assert!(koine_error(&["check"], &binary).contains("is only for `Fragment`"));
}

#[test]
fn update_vce_mends_capabilities_and_interfaces() {
    let case = Case::parse(
        "; invalid: an interpolation that lacks its capability, of an input that is not listed
%glsl = OpExtInstImport \"GLSL.std.450\"
OpEntryPoint Fragment %main \"main\"
OpExecutionMode %main OriginUpperLeft
%in_float = OpTypePointer Input %float
%input = OpVariable %in_float Input
%value = OpExtInst %float %glsl InterpolateAtCentroid %input",
    );
    assert_eq!(
        koine_error(&["check"], &case.assembly)
            .matches("error:")
            .count(),
        2
    );
    koine(
        &["check"],
        koine(&["opt", "--update-vce", "--to=spv"], &case.assembly),
    );
}

#[test]
fn a_binary_lists_only_its_unmet_requirements() {
    let case =
        Case::parse("; invalid: \n%double = OpTypeFloat 64\n%sum = OpFAdd %int %float_1 %float_1");
    let context = koine_ir::Context::new(&koine_ir::definition::Registry::new());
    let binary = koine_spirv::assemble(&context, "", &case.assembly, 1, None).unwrap();
    let unmet = binary.unmet_requirements();
    assert_eq!(unmet.len(), 1);
    assert!(unmet[0].message().contains("the capability `Float64`"));
}

#[test]
fn mistakes_in_assembly_are_located() {
    let mut transcript = String::new();
    for line in [
        "%sum = OpFAd %float %float_1 %float_1",
        "%sum = OpFAdd %float %float_1",
        "%sum = OpFAdd %float %float_1 %float_1 %float_1",
        "%sum = OpFAdd %float %float_1 %missing",
        "%float_1 = OpFNegate %float %float_1",
        "OpFNegate %float %float_1",
        "%big = OpConstant %int 2147483648",
        "%huge = OpConstant %float 1e39",
        "OpDecorate %main Flatt",
        "OpSourceExtension \"no end",
    ] {
        let case = Case::parse(&format!("; invalid: \n{line}"));
        transcript += &koine_error(&["translate"], &case.assembly);
    }
    insta::with_settings!({ snapshot_path => "../shaders/rules", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("assembly", transcript);
    });
}

#[test]
#[cfg_attr(
    not(all(has_spirv_tools, has_glslang)),
    ignore = "needs glslang and spirv-as: see scripts/install-tools.sh"
)]
fn assembly_goes_both_ways_between_us_and_spirv_tools() {
    for path in files("shaders", &["vert", "frag", "comp", "rgen", "mesh"]) {
        let binary = glslang(&path, "vulkan1.3", &["-gVS"]);
        let ours = koine(&["translate", "--to=spvasm"], &binary);
        let assembled = tool(
            &["spirv-as", "--target-env", "vulkan1.3", "-", "-o", "-"],
            ours,
        );
        assert_eq!(difference(&binary, &assembled), None, "{}", path.display());
        let theirs = tool(&["spirv-dis", "-"], &binary);
        let read = koine(
            &["translate", "--target-env", "vulkan1.3", "--to=spv"],
            theirs,
        );
        assert_eq!(difference(&binary, &read), None, "{}", path.display());
    }
}
