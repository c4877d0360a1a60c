//! `translate` and `opt` mirror a folder, and destroy nothing in it.

use crate::{BAD, Folder, GOOD, PRINTED};
use std::fs;

/// A folder with a tree of two good files in `in`.
fn tree() -> Folder {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("in/deep")).unwrap();
    folder.write("in/a.vert.mlir", GOOD);
    folder.write("in/deep/b.mlir", GOOD);
    folder.write("in/notes.txt", "no IR");
    folder
}

#[test]
fn the_tree_is_mirrored() {
    let folder = tree();
    let printed = folder.koine("translate in --to mlirbc -o out/binary", 0);
    assert_eq!(printed.stdout, "2 files: 2 written, 0 failed\n");
    assert!(folder.path("out/binary/a.vert.mlirbc").is_file());
    folder.koine("opt out/binary --cse -o text.json", 0);
    assert_eq!(folder.read("text.json/a.vert.mlir"), PRINTED);
    assert_eq!(folder.read("text.json/deep/b.mlir"), PRINTED);
}

#[test]
fn a_bad_file_stops_no_other_and_leaves_nothing() {
    let folder = tree();
    folder.write("in/0.mlir", BAD);
    folder.write("in/1.mlir", "");
    fs::create_dir(folder.path("out")).unwrap();
    folder.write("out/0.mlir", "old");
    let printed = folder.koine("opt in -o out", 1);
    assert_eq!(printed.stdout, "4 files: 2 written, 2 failed\n");
    assert!(printed.stderr.contains("0.mlir:2:"), "{printed:?}");
    assert!(printed.stderr.contains("1.mlir is empty"), "{printed:?}");
    assert_eq!(folder.read("out/0.mlir"), "old");
    assert_eq!(folder.read("out/deep/b.mlir"), PRINTED);
    assert_eq!(fs::read_dir(folder.path("out")).unwrap().count(), 3);
}

#[test]
fn a_file_with_an_expected_error_is_not_counted_as_written() {
    let folder = tree();
    folder.write(
        "in/c.mlir",
        "unknown // expected-error {{there is no op}}\n",
    );
    let printed = folder.koine("opt in --verify-diagnostics -o out", 0);
    assert_eq!(printed.stdout, "3 files: 2 written, 0 failed\n");
}

#[test]
fn a_folder_is_rewritten_in_place() {
    let folder = tree();
    folder.koine("opt in -o in", 0);
    assert_eq!(folder.read("in/deep/b.mlir"), PRINTED);
}

#[test]
fn an_output_folder_inside_the_input_is_not_searched() {
    let folder = tree();
    for output in ["in/out", "./in/deep/../out"] {
        let printed = folder.koine(&format!("opt in -o {output}"), 0);
        assert_eq!(printed.stdout, "2 files: 2 written, 0 failed\n");
    }
}

#[test]
fn two_inputs_may_not_share_an_output() {
    let folder = tree();
    folder.koine("translate good.mlir -o in/deep/b.mlirbc", 0);
    let printed = folder.koine("opt in -o out", 1);
    assert!(printed.stderr.contains("would both be written to"));
    assert!(!folder.path("out").exists());
}

#[test]
fn an_output_may_not_be_another_input() {
    let folder = tree();
    fs::create_dir(folder.path("in/in")).unwrap();
    folder.write("in/in/a.vert.mlir", GOOD);
    let printed = folder.koine("opt in -o .", 1);
    assert!(printed.stderr.contains("which is an input too"));
    assert_eq!(folder.read("in/a.vert.mlir"), GOOD);
    assert!(!folder.path("a.vert.mlir").exists());
}

#[cfg(unix)]
#[test]
fn links_do_not_hide_a_clash() {
    for target in ["../in/deep/b.mlir", "deep/b.mlir"] {
        let folder = tree();
        fs::create_dir(folder.path("out")).unwrap();
        std::os::unix::fs::symlink(target, folder.path("out/a.vert.mlir")).unwrap();
        folder.koine("opt in -o out", 1);
        assert_eq!(folder.read("in/deep/b.mlir"), GOOD);
        assert!(!folder.path("out/deep").exists());
    }
}

#[test]
fn a_folder_needs_a_format_and_a_folder_to_write() {
    let folder = tree();
    for (line, status) in [
        ("opt in", 1),
        ("opt in -o good.mlir", 1),
        ("translate in -o out", 2),
        ("translate in --to metal --reflect slots.json -o out", 2),
    ] {
        let printed = folder.koine(line, status);
        assert!(printed.stderr.contains("in is a folder"), "{printed:?}");
    }
    assert!(!folder.path("out").exists());
}

#[cfg(unix)]
#[test]
fn a_broken_link_is_not_passed_over() {
    for link in ["in/c.mlir", "in/koine.toml"] {
        let folder = tree();
        std::os::unix::fs::symlink("absent", folder.path(link)).unwrap();
        for line in ["check in", "fmt --check in", "opt in -o out"] {
            let errors = folder.koine(line, 1).stderr;
            assert!(errors.contains(&format!("cannot read {link}")), "{errors}");
        }
    }
}
