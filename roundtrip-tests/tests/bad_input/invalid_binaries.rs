//! Binaries that break a rule of SPIR-V which the IR cannot break: each is refused, or loses nothing.

use crate::findings::{assert_refused, assert_survives};
use koine_spirv::difference;
use roundtrip_tests::bad_input::Reader;
use roundtrip_tests::{koine, text, tool};

const DECLARATIONS: &str = "
    %void = OpTypeVoid
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %yes = OpConstantTrue %bool
    %local = OpTypePointer Function %uint
    %action = OpTypeFunction %void
    %tensor = OpTypeTensorARM %uint %one
    %forks = OpTypeGraphARM 1 %tensor %tensor %tensor";

fn library(annotations: &str, code: &str) -> Vec<u8> {
    let source = format!(
        "OpCapability Linkage\nOpMemoryModel Logical GLSL450\n{annotations}{DECLARATIONS}\n{code}"
    );
    tool(&["spirv-as", "-", "-o", "-"], source)
}

fn function(body: &str) -> Vec<u8> {
    library(
        "",
        &format!(
            "%f = OpFunction %void None %action\n%entry = OpLabel\n{body}\nOpReturn\nOpFunctionEnd"
        ),
    )
}

fn graph(annotations: &str, ty: &str, middle: &str) -> Vec<u8> {
    let outputs = "OpGraphSetOutputARM %in %zero\nOpGraphSetOutputARM %in %one\nOpGraphEndARM";
    library(
        annotations,
        &format!("%g = OpGraphARM {ty}\n%in = OpGraphInputARM %tensor %zero\n{middle}\n{outputs}"),
    )
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-as: see scripts/install-tools.sh"
)]
fn variables_stand_at_the_start_of_a_function() {
    let variable = "%v = OpVariable %local Function";
    let after = |code: &str| function(&format!("{code}\n{variable}"));
    assert_survives(
        Reader::Spirv,
        after("%u = OpUndef %uint\n%w = OpVariable %local Function"),
    );
    for code in [
        "%sum = OpIAdd %uint %one %one",
        "OpSource GLSL 450",
        "OpBranch %next\n%next = OpLabel",
    ] {
        assert_refused(
            Reader::Spirv,
            after(code),
            "must be at the start of its function",
        );
    }
    assert_refused(
        Reader::Spirv,
        graph("", "%forks", variable),
        "cannot stand in a graph",
    );
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-as: see scripts/install-tools.sh"
)]
fn a_phi_has_one_value_for_each_block_that_branches_to_it() {
    let phi = |pairs: &str| {
        function(&format!(
            "OpBranchConditional %yes %join %join\n%join = OpLabel\n%p = OpPhi %uint {pairs}"
        ))
    };
    assert_survives(Reader::Spirv, phi("%one %entry %one %entry"));
    assert_refused(
        Reader::Spirv,
        phi("%one %entry %zero %entry"),
        "two values for the branch",
    );
    assert_refused(
        Reader::Spirv,
        phi("%one %entry %zero %join"),
        "does not branch to its block",
    );
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-as: see scripts/install-tools.sh"
)]
fn a_type_that_is_declared_twice_keeps_its_names_and_must_be_decorated_alike() {
    let variable = |ty: &str| {
        format!("%to_{ty} = OpTypePointer Private %{ty}\n%{ty}_v = OpVariable %to_{ty} Private\n")
    };
    let twice = |notes: &str| {
        library(
            notes,
            &format!(
                "%again = OpTypeInt 32 0\n{}{}",
                variable("uint"),
                variable("again")
            ),
        )
    };
    let named = twice("OpName %again \"word\"");
    assert_survives(Reader::Spirv, &named);
    assert!(
        text(koine(&["translate", "--from=spv"], named))
            .contains(r#"decorate(i32) {op_name = "word"}"#)
    );
    assert_refused(
        Reader::Spirv,
        twice("OpDecorate %again RelaxedPrecision"),
        "with other decorations",
    );

    let once = |notes: &str| library(notes, &variable("uint"));
    assert!(difference(&once("OpName %uint \"word\""), &once("")).is_some());
}

#[test]
#[cfg_attr(
    not(has_spirv_tools),
    ignore = "needs spirv-as: see scripts/install-tools.sh"
)]
fn the_type_of_a_graph_is_never_taken_for_that_of_a_function() {
    assert_survives(
        Reader::Spirv,
        graph("OpName %forks \"forks\"", "%forks", ""),
    );
    assert_refused(
        Reader::Spirv,
        graph("", "%action", ""),
        "is not the type of a graph",
    );
    assert_refused(
        Reader::Spirv,
        graph("", "%forks", "%c = OpCopyObject %tensor %forks"),
        "only a graph can refer",
    );
    let declaration = library("", "%f = OpFunction %void None %forks\nOpFunctionEnd");
    assert_refused(Reader::Spirv, declaration, "only a graph can refer");
}
