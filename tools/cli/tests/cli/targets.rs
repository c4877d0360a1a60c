//! The output's format, and the files that are written beside it.

use crate::{Folder, PRINTED, Printed};
use std::fs;

const SHADER: &str = r#"
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.GlobalVariable @secret_total : !spirv.ptr<f32, Workgroup>
  spirv.func @secret_step(%secret_amount: f32) "None" {
    %total = spirv.mlir.addressof @secret_total : !spirv.ptr<f32, Workgroup>
    %secret_local = spirv.Variable : !spirv.ptr<f32, Function>
    spirv.Store "Function" %secret_local, %secret_amount : f32
    %loaded = spirv.Load "Function" %secret_local : f32
    spirv.Store "Workgroup" %total, %loaded : f32
    spirv.Return
  }
  spirv.func @shade() "None" {
    %one = spirv.Constant 1.0 : f32
    spirv.FunctionCall @secret_step(%one) : (f32) -> ()
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @shade
  spirv.ExecutionMode @shade "LocalSize", 1, 1, 1
}
"#;

fn with_shader() -> Folder {
    let folder = Folder::new();
    folder.write("shader.mlir", SHADER);
    folder
}

#[test]
fn an_extension_means_its_format() {
    let folder = with_shader();
    for (usual, other) in [("a.metal", "a.msl"), ("a.spv", "a.spirv")] {
        folder.koine(&format!("translate shader.mlir -o {usual}"), 0);
        folder.koine(&format!("translate shader.mlir -o {other}"), 0);
        assert_eq!(
            fs::read(folder.path(usual)).unwrap(),
            fs::read(folder.path(other)).unwrap()
        );
    }
}

#[test]
fn another_shader_language_is_refused() {
    let folder = Folder::new();
    for name in ["a.wgsl", "a.glsl", "a.HLSL", "a.frag", "a.metallib"] {
        let errors = folder
            .koine(&format!("translate good.mlir -o {name}"), 2)
            .stderr;
        assert!(
            errors.contains("spv (.spv), spvasm (.spvasm), metal (.metal)"),
            "{errors}"
        );
        assert!(!folder.path(name).exists());
    }
    for output in ["a.wgsl --to=mlir", "a.txt", "a.mlir.tmp", "a"] {
        folder.koine(&format!("translate good.mlir -o {output}"), 0);
        assert_eq!(folder.read(output.split(' ').next().unwrap()), PRINTED);
    }
}

#[test]
fn several_modules_are_not_joined_in_a_file_that_holds_one() {
    let folder = with_shader();
    folder.write("two.mlir", format!("{SHADER}// -----{SHADER}"));
    for output in [
        "-o a.spv",
        "-o a.mlirbc",
        "-o a.json",
        "-o a.metal",
        "--to=spv",
    ] {
        let Printed {
            stdout: printed,
            stderr: errors,
        } = folder.koine(
            &format!("translate two.mlir --split-input-file {output}"),
            2,
        );
        assert!(
            printed.is_empty() && errors.contains("finds 2 modules in two.mlir"),
            "{errors}"
        );
    }
    assert!(!folder.path("a.spv").exists());
    assert_eq!(
        folder
            .koine(
                "translate two.mlir --split-input-file --verify-diagnostics --to=spv",
                0
            )
            .stdout,
        ""
    );
    folder.koine("translate shader.mlir --split-input-file -o a.spv", 0);
}

#[test]
fn reflection_replaces_neither_the_input_nor_the_output() {
    let folder = with_shader();
    fs::create_dir(folder.path("inner")).unwrap();
    for path in [
        "shader.mlir",
        "./shader.mlir",
        "a.metal",
        "inner/../a.metal",
    ] {
        let errors = folder
            .koine(
                &format!("translate shader.mlir -o a.metal --reflect {path}"),
                2,
            )
            .stderr;
        assert!(
            errors.contains(&format!("cannot write a second file to {path}")),
            "{errors}"
        );
    }
    folder.koine(
        "translate shader.mlir -o a.metal --reflect absent/a.json",
        1,
    );
    folder.koine("reflect shader.mlir -o shader.mlir", 2);
    assert_eq!(folder.read("shader.mlir"), SHADER);
    assert!(!folder.path("a.metal").exists());
}

#[test]
fn reflection_to_a_dash_is_standard_output() {
    let folder = with_shader();
    assert!(
        folder
            .koine("translate shader.mlir -o a.metal --reflect -", 0)
            .stdout
            .contains("\"entry_points\"")
    );
    folder.koine("translate shader.mlir --to=metal --reflect -", 2);
    assert!(!folder.path("-").exists());
}

#[test]
fn no_metal_is_printed_if_its_reflection_is_refused() {
    let folder = with_shader();
    for (path, status) in [("-", 2), ("shader.mlir", 2), ("absent/a.json", 1)] {
        let line = format!("translate shader.mlir --to=metal --reflect {path}");
        assert_eq!(folder.koine(&line, status).stdout, "", "{line}");
    }
    let line = "translate shader.mlir --to=metal --reflect a.json";
    assert!(folder.koine(line, 0).stdout.contains("kernel void shade("));
}

#[test]
fn reflection_is_written_though_nobody_reads_the_metal() {
    let folder = with_shader();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = folder.command("translate shader.mlir --to=metal --reflect a.json");
    assert!(command.stdout(writer).status().unwrap().success());
    assert!(folder.read("a.json").contains("entry_points"));
}

#[test]
fn a_flag_of_another_output_is_refused() {
    let folder = with_shader();
    let errors = folder
        .koine("translate shader.mlir -o a.spv --reflect a.json", 2)
        .stderr;
    assert_eq!(
        errors,
        "error: `--reflect` is for `metal` output, and this is `spv`\n"
    );
    folder.koine("opt shader.mlir --metal-slot 0.0=buffer:1", 2);
    folder.koine("roundtrip shader.mlir --reflect a.json", 2);
}

#[test]
fn metal_can_be_stripped_of_names() {
    let folder = with_shader();
    assert!(
        folder
            .koine("translate shader.mlir --to=metal", 0)
            .stdout
            .contains("secret")
    );
    let stripped = folder
        .koine("translate shader.mlir --to=metal --strip-debug", 0)
        .stdout;
    assert!(
        stripped.contains("kernel void shade(") && !stripped.contains("secret"),
        "{stripped}"
    );

    folder.koine(
        "opt shader.mlir --convert-spirv-to-core --convert-core-to-msl -o converted.mlir",
        0,
    );
    let stripped = folder
        .koine("translate converted.mlir --to=metal --strip-debug", 0)
        .stdout;
    assert!(
        stripped.contains("kernel void shade(") && !stripped.contains("secret_local"),
        "{stripped}"
    );
}

#[test]
fn a_file_gets_comments_and_standard_output_only_on_request() {
    let folder = Folder::new();
    let commented = PRINTED.replace("    return", "    // Nothing to do.\n    return");
    folder.write("a.mlir", &commented);
    folder.koine("opt a.mlir -o a.mlir", 0);
    assert_eq!(folder.read("a.mlir"), commented);
    assert_eq!(folder.koine("opt a.mlir", 0).stdout, PRINTED);
    assert_eq!(
        folder.koine("opt a.mlir --keep-comments", 0).stdout,
        commented
    );
    folder.koine("opt a.mlir --print-style=mlir --keep-comments -o b.mlir", 0);
    assert!(!folder.read("b.mlir").contains("//"));
}

#[test]
fn an_expected_error_replaces_no_file() {
    let folder = Folder::new();
    let text =
        "func.func @f() -> i32 {\n  return %x : i32 // expected-error {{is not defined}}\n}\n";
    folder.write("test.mlir", text);
    folder.koine("opt test.mlir --verify-diagnostics -o test.mlir", 0);
    assert_eq!(folder.read("test.mlir"), text);
}

#[test]
fn a_buffer_to_a_dash_is_all_of_standard_output() {
    let folder = with_shader();
    folder.write("in.bin", "four");
    let line = "run shader.mlir --func shade --buffer 0:0=in.bin --save-buffer 0:0=-";
    assert_eq!(folder.koine(line, 0).stdout, "four");
}

#[test]
#[cfg(feature = "standard")]
fn a_flag_of_another_interpreter_is_refused() {
    let line = "run good.mlir --func id --args [1] --save-buffer 0:0=out.bin";
    let errors = Folder::new().koine(line, 2).stderr;
    assert!(errors.contains("`--save-buffer` is for"), "{errors}");
}

#[test]
fn assembly_with_a_byte_order_mark_comes_back() {
    let folder = with_shader();
    folder.koine("translate shader.mlir -o a.spvasm", 0);
    folder.write("a.spvasm", format!("\u{feff}{}", folder.read("a.spvasm")));
    folder.koine("roundtrip a.spvasm", 0);
}
