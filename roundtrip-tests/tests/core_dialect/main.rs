//! The core dialect's interpreter, and the reader of Tint's IR.

mod compute;
mod meaning;
mod tint;

use koine_ir::definition::Registry;
use koine_ir::{Context, Module};

fn context() -> Context {
    Context::new(Registry::new().register(&koine_core::DIALECT).unwrap())
}

fn module(text: &str) -> Module {
    let module = koine_parser::parse(&context(), "test.mlir", text, Default::default()).unwrap();
    koine_ir::verify::verify(&module).unwrap();
    module
}
