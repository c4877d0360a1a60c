//! What `koine fmt` does to files.

use crate::{Folder, GOOD, Printed, finished};
use std::fs::File;

const UNTIDY: &str = "func.func   @id(%x: i32) -> i32 {\nreturn %x:i32\n}\n";

#[test]
fn files_are_formatted_in_place_but_one_that_does_not_parse_is_left() {
    let folder = Folder::new();
    folder.write("broken.mlir", "func.func   @id(");
    folder.write("untidy.mlir", UNTIDY);
    assert!(folder.koine("fmt .", 1).stderr.contains("broken.mlir:1:"));
    assert_eq!(
        [folder.read("broken.mlir"), folder.read("untidy.mlir")],
        ["func.func   @id(", GOOD]
    );
}

#[test]
fn check_prints_a_diff_and_changes_nothing() {
    let folder = Folder::new();
    folder.write("untidy.mlir", UNTIDY);
    assert_eq!(folder.koine("fmt --check good.mlir", 0).stdout, "");
    let Printed {
        stdout: diff,
        stderr: errors,
    } = folder.koine("fmt --check good.mlir untidy.mlir", 1);
    assert!(
        diff.starts_with("--- untidy.mlir\n") && diff.contains("\n+  return %x : i32\n"),
        "{diff}"
    );
    assert_eq!(errors, "error: 1 file is not formatted\n");
    assert_eq!(folder.read("untidy.mlir"), UNTIDY);
}

#[test]
fn standard_input_is_formatted_to_standard_output() {
    let folder = Folder::new();
    folder.write("untidy.mlir", UNTIDY);
    let run = folder
        .command("fmt")
        .stdin(File::open(folder.path("untidy.mlir")).unwrap())
        .output()
        .unwrap();
    assert_eq!(finished(run, 0).stdout, GOOD);
}

#[test]
fn other_formats_are_refused() {
    let folder = Folder::new();
    folder.koine("translate good.mlir -o good.json", 0);
    assert_eq!(
        folder.koine("fmt good.json", 1).stderr,
        "error: good.json is `json`, not MLIR text\n"
    );
}

#[test]
fn a_file_without_ops_is_formatted() {
    let folder = Folder::new();
    for (text, formatted) in [
        ("", ""),
        (" \r\n\t\n", ""),
        ("\u{feff}", "\u{feff}"),
        ("  // Soon.", "// Soon.\n"),
    ] {
        folder.write("new.mlir", text);
        folder.koine("fmt --check new.mlir", i32::from(text != formatted));
        folder.koine("fmt new.mlir", 0);
        assert_eq!(folder.read("new.mlir"), formatted);
    }
    assert_eq!(folder.koine("fmt", 0).stdout, "");
    folder.write("new.json", "\n");
    folder.koine("fmt new.json", 1);
}
