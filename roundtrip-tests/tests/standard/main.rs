//! MLIR's standard dialects.

mod alike_lines;
mod every_op;
mod native;
mod random;

use koine_ir::definition::Registry;

fn registry() -> Registry {
    let mut registry = Registry::new();
    for dialect in koine_standard::DIALECTS {
        registry.register(dialect).unwrap();
    }
    registry
}
