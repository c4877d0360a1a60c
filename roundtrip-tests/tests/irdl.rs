//! Dialects that are defined in IRDL, beside MLIR's own loader and at their limits.

use koine_cli::Driver;
use koine_parser::editing::sections;
use roundtrip_tests::{koine, koine_error, text, tool, try_tool};

const FLAGS: [&str; 2] = [
    "--irdl-file=files/irdl/inputs/geometry.irdl.mlir",
    "--allow-unregistered-dialect",
];

#[test]
fn every_op_comes_back_from_every_form() {
    Driver::standard().assert_roundtrips("files/irdl/syntax.mlir");
    Driver::standard().assert_roundtrips("files/irdl/inputs");
}

#[test]
#[cfg_attr(not(has_mlir), ignore = "needs mlir-opt: see scripts/install-tools.sh")]
fn definitions_print_as_in_mlir() {
    let file = "files/irdl/syntax.mlir";
    for flags in [&[][..], &["--mlir-print-op-generic"]] {
        let theirs = tool(&[&["mlir-opt", file], flags].concat(), "");
        let ours = koine(&[&["opt", "--print-style=mlir", file], flags].concat(), "");
        assert_eq!(text(ours), text(theirs));
    }
}

#[test]
#[cfg_attr(not(has_mlir), ignore = "needs mlir-opt: see scripts/install-tools.sh")]
fn programs_are_judged_and_printed_as_in_mlir() {
    let mlir_opt = [&["mlir-opt"][..], &FLAGS].concat();
    let koine_opt = [&["opt", "--print-style=mlir"][..], &FLAGS].concat();
    let accepted = include_str!("../files/irdl/accepted.mlir");
    assert_eq!(
        text(koine(&koine_opt, accepted)),
        text(tool(&mlir_opt, accepted))
    );
    for section in sections(include_str!("../files/irdl/refused.mlir")) {
        assert!(
            try_tool(&mlir_opt, section.text).is_err(),
            "{}",
            section.text
        );
        koine_error(&koine_opt, section.text);
    }
}

fn operation(body: &str) -> String {
    format!("irdl.dialect @d {{ irdl.operation @o {{\n%0 = irdl.is f32\n{body}\n}} }}")
}

#[test]
fn constraints_that_double_or_chain_without_end_are_refused() {
    for (link, most) in [
        ("irdl.any_of(%LAST, %LAST)", 11),
        ("irdl.all_of(%LAST)", 4095),
    ] {
        let chain = |steps: usize| {
            let step = |this: usize| {
                format!(
                    "%{this} = {}\n",
                    link.replace("LAST", &(this - 1).to_string())
                )
            };
            operation(
                &((1..=steps).map(step).collect::<String>()
                    + &format!("irdl.results(r: %{steps})")),
            )
        };
        assert!(koine_error(&["opt"], chain(most + 1)).contains("more than 4096 constraints"));
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, chain(most)).unwrap();
        let command = ["opt", "--irdl-file", file.path().to_str().unwrap()];
        koine(&command, "%0 = \"d.o\"() : () -> f32");
        assert!(koine_error(&command, "%0 = \"d.o\"() : () -> f64").contains("not `f64`"));
    }
}

#[test]
fn too_many_parts_or_definitions_are_refused() {
    let parts: Vec<String> = (0..1025).map(|number| format!("p{number}: %0")).collect();
    let wide = operation(&format!("irdl.operands({})", parts.join(", ")));
    assert!(koine_error(&["opt"], wide).contains("more than 1024 parts"));
    let types: String = (0..16_385)
        .map(|number| format!("irdl.type @t{number}\n"))
        .collect();
    assert!(
        koine_error(&["opt"], format!("irdl.dialect @d {{ {types} }}"))
            .contains("past the 16384 definitions")
    );
}

#[test]
fn a_choice_that_fails_binds_nothing() {
    let body = "%1 = irdl.any\n%2 = irdl.is i32\n%3 = irdl.all_of(%1, %0)\n%4 = irdl.any_of(%3, %2)\nirdl.results(a: %4, b: %1)";
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, operation(body)).unwrap();
    let command = ["opt", "--irdl-file", file.path().to_str().unwrap()];
    koine(&command, "%0:2 = \"d.o\"() : () -> (i32, i8)");
    assert!(
        koine_error(&command, "%0:2 = \"d.o\"() : () -> (f32, i8)").contains("`f32` as before")
    );
}

#[test]
fn a_dialect_in_place_of_a_standard_one_is_not_lowered_as_that() {
    for (dialect, op, flag) in [
        ("scf", "for", "--convert-scf-to-cf"),
        ("scf", "parallel", "--scf-sequentialize"),
        ("scf", "for", "--to=ll"),
        ("arith", "addi", "--to=ll"),
        ("affine", "for", "--lower-affine"),
        ("gpu", "module", "--convert-gpu-to-core"),
    ] {
        let file = tempfile::NamedTempFile::new().unwrap();
        let definition = format!("irdl.dialect @{dialect} {{ irdl.operation @{op} }}");
        std::fs::write(&file, definition).unwrap();
        let command = ["opt", flag, "--irdl-file", file.path().to_str().unwrap()];
        let program = format!("func.func @f() {{\n\"{dialect}.{op}\"() : () -> ()\nreturn\n}}");
        let error = koine_error(&command, program);
        assert!(error.contains("needs a lowering of its own"), "{error}");
    }
}
