//! The files of `files/standard/inputs`, which together have every op, are read and written as MLIR does it.

use crate::registry;
use roundtrip_tests::forms::Form;
use roundtrip_tests::{files, koine, text, tool};
use std::collections::BTreeSet;

const GENERIC: &str = "--mlir-print-op-generic";
const AS_MLIR: &str = "--print-style=mlir";

fn inputs() -> Vec<String> {
    let paths = files("files/standard/inputs", &["mlir"]);
    paths
        .iter()
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect()
}

#[test]
fn the_inputs_have_every_op() {
    let mut registry = registry();
    // MLIR takes a `gpu.binary` only for a target that it knows.
    registry.register(&koine_spirv::DIALECT).unwrap();
    let mut missing = BTreeSet::new();
    for dialect in koine_standard::DIALECTS {
        missing.extend(dialect.op_defs().iter().map(|def| def.name().to_owned()));
    }
    for input in inputs() {
        let module = Form::Text.read(&registry, input).unwrap();
        module.top().walk(&mut |op| {
            missing.remove(op.name());
        });
    }
    assert_eq!(missing, BTreeSet::new());
}

#[test]
fn printing_them_again_changes_nothing() {
    for input in inputs() {
        let printed = text(koine(&["opt"], &input));
        assert_eq!(text(koine(&["opt"], &printed)), printed);
    }
}

#[test]
fn the_formatter_keeps_them_as_they_are_printed() {
    for input in inputs() {
        let printed = text(koine(&["opt"], &input));
        assert_same_lines(&text(koine(&["fmt", "-"], &printed)), &printed);
    }
}

#[test]
#[cfg_attr(not(has_mlir), ignore = "needs mlir-opt: see scripts/install-tools.sh")]
fn they_print_as_mlir_prints_them() {
    for input in inputs() {
        let custom = text(tool(&["mlir-opt"], &input));
        let generic = text(tool(&["mlir-opt", GENERIC], &input));
        assert_same_lines(&text(koine(&["opt", AS_MLIR], &input)), &custom);
        assert_same_lines(&text(koine(&["opt", AS_MLIR, GENERIC], &input)), &generic);
        assert_same_lines(&text(koine(&["opt", AS_MLIR], &generic)), &custom);
        assert_same_lines(
            &text(tool(&["mlir-opt", GENERIC], koine(&["opt"], &input))),
            &generic,
        );
    }
}

#[test]
#[cfg_attr(not(has_mlir), ignore = "needs mlir-opt: see scripts/install-tools.sh")]
fn their_bytecode_goes_both_ways_with_mlir() {
    for input in inputs() {
        let generic = text(tool(&["mlir-opt", GENERIC], &input));
        let theirs = tool(&["mlir-opt", "--emit-bytecode"], &input);
        let ours = koine(&["translate", "--to=mlirbc"], theirs);
        assert_same_lines(&text(tool(&["mlir-opt", GENERIC], ours)), &generic);
    }
}

fn assert_same_lines(ours: &str, theirs: &str) {
    for (ours, theirs) in ours.lines().zip(theirs.lines()) {
        assert_eq!(ours, theirs);
    }
    assert_eq!(ours.trim_end(), theirs.trim_end());
}
