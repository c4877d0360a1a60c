//! How errors are shown.

use crate::{BAD, Folder};
use serde_json::{Value, json};

#[test]
fn json_errors_are_one_object_a_line() {
    let errors = Folder::new()
        .koine("opt bad.mlir --error-format=json", 1)
        .stderr;
    let [line] = errors.lines().collect::<Vec<_>>()[..] else {
        panic!("{errors}")
    };
    let error: Value = serde_json::from_str(line).unwrap();
    assert_eq!(error["severity"], "error");
    assert_eq!(
        error["place"],
        json!({ "file": "bad.mlir", "line": 2, "column": 10, "length": 8 })
    );
}

#[test]
fn a_pipe_gets_colour_only_on_request() {
    let folder = Folder::new();
    assert!(!folder.koine("opt bad.mlir", 1).stderr.contains('\x1b'));
    assert!(
        folder
            .koine("opt bad.mlir --color=always", 1)
            .stderr
            .contains('\x1b')
    );
}

#[test]
fn errors_look_the_same_however_the_file_was_saved() {
    let folder = Folder::new();
    let clean = folder.koine("opt bad.mlir", 1).stderr;
    assert!(
        clean.contains("2 |   return %missing : i32\n  |          ^^^^^^^^"),
        "{clean}"
    );
    let marked = format!("\u{feff}{}", BAD.replace('\n', "\r\n"));
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [marked.into_bytes(), utf16, BAD.trim_end().into()] {
        folder.write("bad.mlir", bytes);
        assert_eq!(folder.koine("opt bad.mlir", 1).stderr, clean);
    }
}

#[test]
fn a_location_that_is_not_in_the_text_is_still_shown() {
    let folder = Folder::new();
    for place in [
        "\"é.mlir\":1:5",
        "\"é.mlir\":1:4000",
        "\"é.mlir\":4000:1",
        "\"é.mlir\":0:9",
        "\"b.glsl\":7:3",
    ] {
        folder.write(
            "é.mlir",
            format!("// é\nfunc.func @f() -> i32 {{ return loc({place}) }}"),
        );
        let errors = folder.koine("opt é.mlir", 1).stderr;
        assert!(
            errors.contains(&format!("--> {}", place.split('"').nth(1).unwrap())),
            "{errors}"
        );
    }
}

#[test]
fn an_error_about_a_whole_text_names_no_byte() {
    let errors = Folder::new()
        .koine("translate good.mlir -o a.spv", 1)
        .stderr;
    assert!(errors.contains("--> good.mlir\n"), "{errors}");
}
