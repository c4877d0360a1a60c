//! `--irdl-file` and `koine.toml`.

use crate::Folder;
use std::fs;

const DEFINITIONS: &str = r#"irdl.dialect @bell {
  irdl.operation @ring attributes {koine.details = {format = "attr-dict"}} { %0 = irdl.c_pred "true" }
}"#;
const PROGRAM: &str = "func.func @f() {\n  bell.ring\n  return\n}\n";
const SETTINGS: &str = "irdl-files = [\"bell.irdl\"]\n";

/// A folder with a project in `tower`, which has a program in `tower/top`.
fn with_project() -> Folder {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("tower/top")).unwrap();
    folder.write("tower/koine.toml", SETTINGS);
    folder.write("tower/bell.irdl", DEFINITIONS);
    folder.write("tower/top/in.mlir", PROGRAM);
    folder.write("outside.mlir", PROGRAM);
    folder
}

#[test]
fn every_command_loads_the_dialects_and_warns_once_of_predicates() {
    let folder = with_project();
    for line in [
        "opt tower/top/in.mlir",
        "translate tower --to=json -o out",
        "check tower",
        "roundtrip tower",
        "fmt --check tower",
        "diff tower/top/in.mlir tower/top/in.mlir",
        "opt outside.mlir --irdl-file tower/bell.irdl",
        "opt tower/top/in.mlir -irdl-file=tower/top/../bell.irdl",
        "--irdl-file tower/bell.irdl check outside.mlir tower",
        "doc bell.ring --irdl-file tower/bell.irdl",
    ] {
        let stderr = folder.koine(line, 0).stderr;
        assert_eq!(
            stderr.matches("taken as true").count(),
            1,
            "{line}: {stderr}"
        );
    }
}

#[test]
fn settings_hold_only_below_them_and_the_nearest_wins() {
    let folder = with_project();
    let checked = folder.koine("check outside.mlir tower", 1);
    assert_eq!(checked.stdout, "2 files: 1 valid, 1 not\n");
    assert!(checked.stderr.contains("outside.mlir:2:3"));
    folder.write("tower/top/koine.toml", "");
    folder.koine("opt tower/top/in.mlir", 1);
}

#[test]
fn the_command_line_outranks_the_target_of_the_settings() {
    let folder = Folder::new();
    let shader =
        "spirv.module Logical GLSL450 requires #spirv.vce<v1.5, [Shader, Linkage], []> {\n}";
    folder.write("shader.mlir", shader);
    folder.write("koine.toml", "target-env = \"spv1.4\"");
    assert!(
        folder
            .koine("check shader.mlir", 1)
            .stderr
            .contains("later than v1.4")
    );
    folder.koine("translate shader.mlir -o shader.spv", 1);
    folder.koine("check shader.mlir --target-env spv1.5", 0);
}

#[test]
fn settings_may_be_saved_as_on_windows() {
    let folder = with_project();
    let text = format!("\u{feff}# Größe\n{SETTINGS}").replace('\n', "\r\n");
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), wide] {
        folder.write("tower/koine.toml", bytes);
        folder.koine("opt tower/top/in.mlir", 0);
    }
}

#[test]
fn a_mistake_is_shown_where_it_is() {
    let folder = Folder::new();
    folder.write("twice.irdl", "\nirdl.dialect @func");
    folder.write("broken.irdl", "irdl.dialect @d {\n  irdl.typ @t\n}");
    for (settings, place, words) in [
        (
            "\nirdl-file = []",
            "koine.toml:2:1",
            "expected `irdl-files` or `target-env`",
        ),
        (
            "irdl-files = \"a\"",
            "koine.toml:1:14",
            "expected a sequence",
        ),
        (
            "irdl-files = [\"gone\"]",
            "koine.toml:1:15",
            "cannot read gone",
        ),
        ("target-env = vulkan", "koine.toml:1:14", "quoted"),
        ("target-env = \"vulcan1.1\"", "koine.toml:1:14", "vulcan1.1"),
        (
            "irdl-files = [\"twice.irdl\"]",
            "twice.irdl:2:1",
            "already a dialect `func`",
        ),
        (
            "irdl-files = [\"broken.irdl\"]",
            "broken.irdl:2:3",
            "did you mean `irdl.type`?",
        ),
        (
            "irdl-files = [\"good.mlir\"]",
            "good.mlir:1:1",
            "has no `irdl.dialect`",
        ),
    ] {
        folder.write("koine.toml", settings);
        let stderr = folder.koine("opt good.mlir -o out.mlir", 1).stderr;
        assert!(
            stderr.contains(place) && stderr.contains(words),
            "{settings}: {stderr}"
        );
        assert!(!folder.path("out.mlir").exists());
    }
}

#[test]
fn the_target_leaves_the_version_that_assembly_states() {
    let folder = Folder::new();
    folder.write("koine.toml", "target-env = \"vulkan1.3\"");
    let module = "OpCapability Shader\nOpMemoryModel Logical GLSL450\n";
    folder.write("a.spvasm", format!("; Version: 1.0\n{module}"));
    assert!(folder.koine("opt a.spvasm", 0).stdout.contains("<v1.0,"));
}
