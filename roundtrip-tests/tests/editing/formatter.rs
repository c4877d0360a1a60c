//! The formatter's promises, on an untidy file and on every file test that parses.

use koine_ir::Context;
use koine_parser::editing::{Highlight, highlights};
use roundtrip_tests::{files, koine, text};

const UNTIDY: &str = include_str!("untidy.mlir");

fn format(text: &str) -> Option<String> {
    koine_parser::format(
        &Context::new(&koine_cli::Driver::standard().registry().unwrap()),
        "test.mlir",
        text,
    )
    .ok()
}

fn comments(text: &str) -> Vec<&str> {
    let comments = highlights(text)
        .into_iter()
        .filter(|&(_, kind)| kind == Highlight::Comment);
    comments
        .map(|(span, _)| &text[span.start as usize..span.end as usize])
        .collect()
}

#[test]
fn an_untidy_file_is_laid_out() {
    insta::assert_snapshot!(format(UNTIDY).unwrap());
}

#[test]
fn windows_line_ends_are_kept() {
    assert_eq!(
        format(&UNTIDY.replace('\n', "\r\n")),
        format(UNTIDY).map(|text| text.replace('\n', "\r\n"))
    );
}

#[test]
fn comments_and_the_ir_are_kept_and_a_second_run_changes_nothing() {
    let texts = files("files", &["mlir"])
        .into_iter()
        .map(|path| text(std::fs::read(path).unwrap()));
    let pairs: Vec<_> = texts
        .chain([UNTIDY.into()])
        .filter_map(|before| Some((format(&before)?, before)))
        .collect();
    assert!(pairs.len() > 5);
    for (after, before) in pairs {
        assert_eq!(comments(&after), comments(&before));
        assert_eq!(format(&after).as_ref(), Some(&after));
        assert_eq!(modules(&after), modules(&before));
    }
}

/// The generic form of each section that has no unknown syntax. It need not verify.
fn modules(text: &str) -> Vec<Option<String>> {
    let mut registry = koine_cli::Driver::standard().registry().unwrap();
    registry.allow_unregistered(true);
    let print = |text| {
        let module = koine_parser::parse(
            &Context::new(&registry),
            "test.mlir",
            text,
            koine_parser::Options::new(),
        );
        let generic = koine_ir::print::Options::new().generic(true);
        Some(koine_ir::print::module_to_string(&module.ok()?, generic))
    };
    koine_parser::editing::sections(text)
        .iter()
        .map(|section| print(section.text))
        .collect()
}

#[test]
fn what_the_printer_writes_is_already_formatted() {
    for path in [
        "files/text/builtin.mlir",
        "files/core/control.mlir",
        "files/core/module.mlir",
    ] {
        let printed = text(koine(
            &[
                "opt",
                "--allow-unregistered-dialect",
                "--mlir-print-debuginfo",
                path,
            ],
            "",
        ));
        assert_eq!(format(&printed).unwrap(), printed);
    }
}

#[test]
fn the_cases_of_a_switch_stay_as_they_are_printed() {
    let written = "spirv.func @f(%x: i32) \"None\" {\n spirv.Switch %x : i32, [default: ^end, 1: ^end]\n^end:\n spirv.Return\n}";
    let printed = text(koine(&["opt"], written));
    assert!(printed.contains("  1: ^end\n"));
    assert_eq!(format(&printed).unwrap(), printed);
}

#[test]
fn inserting_an_op_changes_one_line() {
    let before = format(UNTIDY).unwrap();
    let with = |line: &str| {
        before.replacen(
            "    \"test.loop\"",
            &format!("{line}\n    \"test.loop\""),
            1,
        )
    };
    assert_ne!(with(""), before);
    assert_eq!(
        format(&with("%a_much_longer_name=core.mul %sum,%sum:f32")),
        Some(with("    %a_much_longer_name = core.mul %sum, %sum : f32"))
    );
}

#[test]
fn unregistered_types_of_several_lines_stay_the_same_type() {
    let ty = "!t.pair<a,\n      b>";
    let source = format!("func.func @f(%a: {ty}) -> {ty} {{\n  return %a : {ty}\n}}\n");
    let formatted = format(&source).unwrap();
    koine(&["opt", "--allow-unregistered-dialect"], &formatted);
    assert_eq!(format(&formatted), Some(formatted));
}
