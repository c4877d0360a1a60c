//! Files that earlier releases and MLIR wrote still open, and still mean the same.
//!
//! Each `NAME.*.mlirbc` or `NAME.*.json` in `stored/` holds the IR of `NAME.mlir`. Never write one
//! again: when a format gains something, add a file beside them.

use crate::{assert_same, parse, sample};
use koine_ir::compare::{Options, first_difference};
use koine_ir::{Module, print};
use roundtrip_tests::forms::{Form, check_every_form};

pub(crate) fn text(name: &str) -> String {
    std::fs::read_to_string(format!("stored/{name}.mlir")).unwrap()
}

fn printed(module: &Module) -> String {
    print::module_to_string(module, print::Options::new())
}

#[test]
fn stored_files_hold_the_ir_of_their_text() {
    for (form, extension) in [(Form::Bytecode, "mlirbc"), (Form::Json, "json")] {
        for path in roundtrip_tests::files("stored", &[extension]) {
            let (name, writer) = path
                .file_stem()
                .unwrap()
                .to_str()
                .unwrap()
                .split_once('.')
                .unwrap();
            let module = form.read(&sample::registry(), std::fs::read(&path).unwrap());
            let module = module.unwrap_or_else(|error| panic!("{path:?}: {error:?}"));
            let original = parse(&text(name));
            if writer.starts_with("mlir") {
                assert_eq!(
                    first_difference(&original, &module, Options::new()),
                    None,
                    "{path:?}"
                );
            } else {
                assert_same(&original, &module);
                assert_eq!(printed(&original), printed(&module), "{path:?}");
            }
        }
    }
}

#[test]
fn stored_text_comes_back_from_every_form() {
    for path in roundtrip_tests::files("stored", &["mlir"]) {
        assert_eq!(
            check_every_form(&parse(&std::fs::read_to_string(&path).unwrap())),
            Ok(()),
            "{path:?}"
        );
    }
}
