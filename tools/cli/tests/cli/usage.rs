//! Flags, streams and exit statuses.

use crate::{Folder, GOOD, PRINTED, Printed, finished, many_functions};
use std::fs::{self, File};

#[test]
fn no_input_or_a_dash_is_standard_input() {
    let folder = Folder::new();
    for line in ["opt", "opt -", "translate - -o -"] {
        let run = folder
            .command(line)
            .stdin(File::open(folder.path("good.mlir")).unwrap())
            .output()
            .unwrap();
        assert_eq!(finished(run, 0).stdout, PRINTED);
    }
}

#[test]
fn bad_input_is_status_1() {
    let folder = Folder::new();
    folder.write("noise", [0xc3, 0x28, 0, 0xff, 0x80]);
    for line in [
        "opt bad.mlir",
        "opt absent.mlir",
        "opt .",
        "opt noise",
        "roundtrip bad.mlir",
        "roundtrip absent",
    ] {
        assert!(
            folder.koine(line, 1).stderr.starts_with("error: "),
            "{line}"
        );
    }
}

#[test]
fn empty_input_is_named_as_such() {
    assert_eq!(
        Folder::new().koine("translate -o good.mlir", 1).stderr,
        "error: <stdin> is empty\n"
    );
}

#[test]
fn bad_usage_is_status_2() {
    let folder = Folder::new();
    for line in [
        "",
        "convert",
        "opt -no-such-flag",
        "opt --to=exe",
        "opt --threads=0",
        "opt a b",
        "run good.mlir --func",
    ] {
        assert_eq!(folder.koine(line, 2).stdout, "", "{line}");
    }
    assert!(
        folder
            .koine("opt -split-input-fiel", 2)
            .stderr
            .contains("--split-input-file")
    );
}

#[test]
fn a_wrong_word_gets_a_suggestion_only_if_it_is_near() {
    let folder = Folder::new();
    for (line, near) in [
        ("opt --canonicalise", "'--canonicalize'"),
        ("opt --reconcile", "'--reconcile-unrealized-casts'"),
        ("opt --to=mlirbd", "'mlirbc'"),
        ("traslate", "'translate'"),
    ] {
        let error = folder.koine(line, 2).stderr;
        assert!(error.contains(&format!("exists: {near}")), "{error}");
    }
    for line in [
        "opt --convert-scf-to-llvm",
        "opt --to=metal-library",
        "transmogrify",
    ] {
        let error = folder.koine(line, 2).stderr;
        assert!(
            !error.contains("similar") && !error.contains("--convert-core"),
            "{error}"
        );
    }
}

#[test]
fn passes_are_named_in_one_way_and_rightly() {
    let folder = Folder::new();
    for (flags, complaint) in [
        (
            "--cse --pass-pipeline=any(dce)",
            "`--cse` cannot stand beside",
        ),
        ("--pass-pipeline=any(dse)", "at column 5 of the pipeline"),
        (
            "--mlir-print-ir-after=symbol-dse",
            "did you mean `symbol-dce`?",
        ),
        ("--canonicalize=region-simplify=fully", "needs `disabled`"),
    ] {
        let error = folder.koine(&format!("opt good.mlir {flags}"), 2).stderr;
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn help_and_version_go_to_standard_output() {
    let folder = Folder::new();
    assert!(folder.koine("--help", 0).stdout.contains("roundtrip"));
    assert!(
        folder
            .koine("translate -help", 0)
            .stdout
            .contains("--strip-debug")
    );
    assert_eq!(
        folder.koine("--version", 0).stdout,
        format!("koine {}\n", env!("CARGO_PKG_VERSION"))
    );
}

#[test]
fn flags_take_one_dash_or_two() {
    let folder = Folder::new();
    let two = folder.koine(
        "opt good.mlir --mlir-print-op-generic --print-style=mlir",
        0,
    );
    assert!(two.stdout.contains("\"func.return\"(%arg0)"));
    assert_eq!(
        folder.koine("opt -mlir-print-op-generic -print-style mlir good.mlir", 0),
        two
    );
}

#[test]
fn a_switch_may_be_given_a_value_and_the_last_counts() {
    let folder = Folder::new();
    for switch in [
        "mlir-print-op-generic",
        "emit-bytecode",
        "mlir-disable-threading",
        "verify-each",
    ] {
        let run = |flags: String| folder.koine(&format!("opt {flags} good.mlir"), 0).stdout;
        let on = run(format!("--{switch}"));
        assert_eq!(run(format!("-{switch}=1")), on);
        assert_eq!(run(format!("--{switch}=false --{switch}=true")), on);
        assert_eq!(run(format!("--{switch}=0")), PRINTED);
        assert_eq!(run(format!("--{switch} --{switch}=False")), PRINTED);
        folder.koine(&format!("opt good.mlir --{switch}=perhaps"), 2);
    }
    assert_eq!(folder.koine("check good.mlir --quiet=true", 0).stdout, "");
}

#[test]
fn a_file_may_look_like_a_flag() {
    let folder = Folder::new();
    folder.write("-odd", GOOD);
    folder.koine("opt -oout.mlir -- -odd", 0);
    assert_eq!(folder.read("out.mlir"), PRINTED);
}

#[test]
fn output_is_the_same_on_any_number_of_threads() {
    let folder = Folder::new();
    folder.write("many.mlir", many_functions());
    let one = folder.koine("opt many.mlir --threads 1", 0);
    assert_eq!(one.stdout.matches("func.func").count(), 3000);
    assert_eq!(folder.koine("opt many.mlir --threads 5", 0), one);
    assert_eq!(
        folder.koine("opt many.mlir -mlir-disable-threading", 0),
        one
    );
}

#[test]
fn roundtrip_searches_folders_in_order_and_sums_up() {
    let folder = Folder::new();
    for name in ["inner", ".hidden", "empty"] {
        fs::create_dir(folder.path(name)).unwrap();
    }
    for name in ["inner/a.mlir", ".hidden/a.mlir", "notes.txt"] {
        folder.write(name, GOOD);
    }
    folder.write(
        "package.json",
        "{\"name\": \"not IR\", \"version\": \"1.0\"}",
    );
    let Printed {
        stdout: listing,
        stderr: errors,
    } = folder.koine("roundtrip .", 1);
    let lines: Vec<_> = listing
        .lines()
        .map(|line| line.split(" (").next().unwrap().replace('\\', "/"))
        .collect();
    let summary = "3 files: 2 came back the same, 0 did not, 1 could not be read";
    assert_eq!(
        lines,
        [
            "FAIL ./bad.mlir",
            "same ./good.mlir",
            "same ./inner/a.mlir",
            summary
        ]
    );
    assert!(errors.contains("bad.mlir:2:10"), "{errors}");
    assert_eq!(
        folder.koine("roundtrip -q inner", 0).stdout.lines().count(),
        1
    );
    assert!(
        folder
            .koine("roundtrip empty", 1)
            .stderr
            .contains("has no files")
    );
}
