//! Tests of the parser that need no dialect beyond the builtin ones and one defined here.

mod comments;
mod encodings;
mod identified;
mod limits;
mod renamed;
mod threads;

use koine_ir::definition::Registry;
use koine_ir::print::{self, module_to_string};
use koine_ir::{Context, Location};
use koine_parser::{Options, parse};

fn registry() -> Registry {
    let mut registry = Registry::new();
    registry
        .allow_unregistered(true)
        .register(&identified::DIALECT)
        .unwrap();
    registry
}

/// `text` in the generic form, or its errors as `line:column message`.
fn reprint(text: &str) -> Result<String, Vec<String>> {
    reprint_with(text, print::Options::new().generic(true))
}

fn reprint_with(text: &str, options: print::Options) -> Result<String, Vec<String>> {
    let describe = |error: koine_ir::Diagnostic| match error.place().location {
        Location::Point { line, column, .. } => format!("{line}:{column} {error}"),
        _ => error.to_string(),
    };
    match parse(
        &Context::new(&registry()),
        "test.mlir",
        text,
        Options::new(),
    ) {
        Ok(module) => Ok(module_to_string(&module, options)),
        Err(errors) => Err(errors.into_iter().map(describe).collect()),
    }
}

#[test]
fn a_property_cannot_have_two_values() {
    let module = |name| {
        format!(
            r#""builtin.module"() <{{sym_name = "a"}}> ({{}}) {{sym_name = "{name}"}} : () -> ()"#
        )
    };
    assert!(reprint(&module("a")).is_ok());
    let errors = reprint(&module("b")).unwrap_err();
    assert!(errors[0].ends_with("`sym_name` has another value in the `<{...}>`"));
}

#[test]
fn mlirs_style_shows_data_as_mlir_holds_it() {
    let text = r#""test.op"() {
      a = [affine_set<(d0) : (d0 + 1 >= 0)>, affine_set<(d0) : (1 + d0 >= 0)>],
      b = dense<[1, 0]> : tensor<2xui1>,
      c = memref<4xf32, affine_map<(d0) -> (d0 + 0)>>
    } : () -> ()"#;
    let printed = reprint_with(text, print::Options::new().style(print::Style::Mlir)).unwrap();
    let expected = "a = [#set, #set], b = dense<[true, false]> : tensor<2xui1>, c = memref<4xf32>}";
    assert!(printed.contains(expected), "{printed}");
}
