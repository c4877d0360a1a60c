//! What the author of a dialect relies on: definitions, the verifier, editing, and the generic passes.

mod conversion;
mod definitions;
mod demo;
mod editing;
mod example;
mod families;
mod formats;
mod interfaces;
mod pipelines;
mod rewriting;

use koine_cli::Driver;
use koine_ir::definition::Registry;
use koine_ir::{Context, Module, print, verify};
use std::path::Path;

fn registry() -> Registry {
    Registry::new().register(&demo::DIALECT).unwrap().clone()
}

fn parse(text: &str) -> Module {
    let module = koine_parser::parse(
        &Context::new(&registry()),
        "test.mlir",
        text,
        Default::default(),
    )
    .unwrap();
    verify::verify(&module).unwrap();
    module
}

/// The text of a module, which must verify.
fn show(module: &Module) -> String {
    verify::verify(module).unwrap();
    print::module_to_string(module, print::Options::new())
}

fn driver() -> Driver {
    Driver::standard()
        .dialect(&demo::DIALECT)
        .passes(conversion::PASSES)
        .passes(pipelines::PASSES)
        .passes(rewriting::PASSES)
}

/// Each file starts with `// RUN: koine ARGUMENTS`, and is that command's standard input.
#[test]
fn files() {
    insta::glob!("files/*.mlir", |path| {
        let text = std::fs::read_to_string(path).unwrap();
        let command = text
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("// RUN: koine "))
            .unwrap();
        let run = driver().capture(shlex::split(command).unwrap(), text.as_bytes());
        let output = format!(
            "{}{}exit {}",
            String::from_utf8(run.stdout).unwrap(),
            run.stderr,
            run.status
        );
        insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(output);
        });
    });
}

#[test]
fn declared_syntax_survives_every_form() {
    driver().assert_roundtrips(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/authoring/files/syntax.mlir"),
    );
}

#[test]
fn documentation_comes_from_the_definitions() {
    insta::assert_snapshot!(koine_ir::doc::dialect(&demo::DIALECT));
    let registry = registry();
    assert!(
        koine_ir::doc::names(&registry)
            .iter()
            .all(|name| koine_ir::doc::find(&registry, name).is_some())
    );
    assert!(koine_ir::doc::find(&registry, "!demo.grid").is_some());
    assert_eq!(
        ["#demo.grid", "", "é"].map(|name| koine_ir::doc::find(&registry, name)),
        [None, None, None]
    );
}

#[test]
fn graphs_show_values_and_branches() {
    let module = parse(
        r#"func.func @"a\"b"(%c: i1, %x: i32) -> i32 {
             demo.branch_if %c, ^left, ^right
           ^left:
             %sum = demo.scope : i32 { %0 = demo.add %x, %x : i32  demo.yield %0 : i32 }
             return %sum : i32
           ^right:
             return %x : i32
           }"#,
    );
    insta::assert_snapshot!("op_graph", koine_ir::graphviz::op_graph(&module));
    insta::assert_snapshot!("control_flow", koine_ir::graphviz::control_flow(&module));
}
