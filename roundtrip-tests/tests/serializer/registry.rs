//! Every op of every standard dialect is in some file that goes through every form.

use koine_cli::Driver;
use roundtrip_tests::forms::{Form, check_every_form};
use std::collections::BTreeSet;

/// Its instances are generated from the SPIR-V grammar, by the dialect's own test.
const GENERATED: &str = "spirv";

#[test]
fn every_registered_op_goes_through_every_form() {
    let mut registry = Driver::standard().registry().unwrap();
    registry.allow_unregistered(true);
    let dialects = registry
        .dialects()
        .iter()
        .filter(|dialect| dialect.name() != GENERATED);
    let mut uncovered: BTreeSet<_> = dialects
        .flat_map(|dialect| dialect.op_defs())
        .map(|def| def.name())
        .collect();
    let mut losses = Vec::new();
    let folders = ["files", "stored/builtin.mlir", "../examples"]
        .into_iter()
        .filter(|folder| std::fs::exists(folder).unwrap());
    for path in folders.flat_map(|folder| roundtrip_tests::files(folder, &["mlir"])) {
        let text = roundtrip_tests::text(std::fs::read(&path).unwrap());
        // What cannot be read is a test of an error.
        for module in text
            .split("// -----")
            .filter_map(|section| Form::Text.read(&registry, section).ok())
        {
            losses.extend(
                check_every_form(&module)
                    .err()
                    .map(|loss| format!("{}: {loss}", path.display())),
            );
            module.top().walk(&mut |op| {
                uncovered.remove(op.name());
            });
        }
    }
    assert!(losses.is_empty(), "{}", losses.join("\n"));
    assert!(
        uncovered.is_empty(),
        "no valid file under files/ or examples/ has these ops: {uncovered:?}"
    );
}
