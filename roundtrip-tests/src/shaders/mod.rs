//! Compute shaders on which every back end must agree with the interpreter.
//!
//! Each has the entry point `@main`, with one invocation in a workgroup. It reads words from the storage
//! buffer at `binding<0, 0>`, and writes words to that at `binding<0, 1>`, which starts as zero.

mod accuracy;
mod edge_values;
mod edges;
mod estimate;
mod random;
mod signatures;
mod source;

pub use edges::edge_programs;
pub use random::random_programs;

use crate::cached;
use koine_core::interpreter::{Interpreter, Weakness};
use koine_core::types::Scalar;
use koine_ir::definition::Registry;
use koine_ir::{Context, Diagnostic, Module};
use std::sync::OnceLock;

/// A shader and its input.
#[derive(Clone, Debug)]
pub struct Program {
    /// What it tests. It is an identifier.
    pub name: String,
    /// The `core.module`.
    pub text: String,
    /// The types that it uses, for a target that lacks some.
    pub scalars: Vec<Scalar>,
    /// The input buffer.
    pub input: Vec<u32>,
    /// The size of the output buffer.
    pub output_words: usize,
    /// How many workgroups to run, in x.
    pub invocations: u32,
    /// What each part of the output holds. Without any, the words must be equal.
    tables: Vec<edges::Table>,
    expected: OnceLock<Result<Vec<u32>, String>>,
}

impl Program {
    /// Compares a back end's output with the interpreter's: integers exactly, and floats within WGSL's accuracy.
    pub fn check(&self, output: &[u32]) -> Result<(), String> {
        let interpret = || {
            self.interpret(&self.text, Weakness::empty())
                .map_err(|error| error.to_string())
        };
        let expected = cached(&self.expected, interpret).as_ref()?;
        assert_eq!(
            output.len(),
            expected.len(),
            "the output of {} has another size",
            self.name
        );
        let mut faults: Vec<_> = self
            .tables
            .iter()
            .flat_map(|table| table.faults(expected, output))
            .collect();
        if self.tables.is_empty() {
            let differing = (0..output.len())
                .filter(|&at| output[at] != expected[at])
                .take(5);
            faults.extend(
                differing
                    .map(|at| format!("word {at} is {:#x}, not {:#x}", output[at], expected[at])),
            );
        }
        if faults.is_empty() {
            Ok(())
        } else {
            Err(format!("{}:\n  {}", self.name, faults.join("\n  ")))
        }
    }

    /// The output of `text`, which is this program or what some passes made of it.
    pub fn interpret(&self, text: &str, weakness: Weakness) -> Result<Vec<u32>, Diagnostic> {
        let module = parse_core(text);
        let mut interpreter = Interpreter::new(&module)?;
        interpreter
            .bind(0, 0, to_bytes(&self.input))
            .bind(0, 1, vec![0; self.output_words * 4]);
        interpreter
            .weaken(weakness)
            .dispatch("main", [self.invocations, 1, 1])?;
        Ok(to_words(interpreter.buffer(0, 1).expect("it was bound")))
    }
}

fn core_context() -> Context {
    Context::new(
        Registry::new()
            .register(&koine_core::DIALECT)
            .expect("the dialect is well defined"),
    )
}

/// The module that `text` holds.
///
/// # Panics
/// Unless it is valid core IR.
pub fn parse_core(text: &str) -> Module {
    let module = koine_parser::parse(
        &core_context(),
        "shader",
        text,
        koine_parser::Options::new(),
    );
    let verified = module.and_then(|module| koine_ir::verify::verify(&module).map(|()| module));
    verified.unwrap_or_else(|errors| panic!("{errors:#?}\n{text}"))
}

/// The bytes of `words`, lowest first.
pub fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// The words that `bytes` make up, lowest first.
pub fn to_words(bytes: &[u8]) -> Vec<u32> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_le_bytes(word))
        .collect()
}
