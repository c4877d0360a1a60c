//! Bytecode, JSON and structural equality.

mod compare;
mod errors;
mod json;
mod limits;
mod mlir;
mod random;
mod registry;
mod stored;

use koine_ir::{Module, compare::Options, compare::first_difference};
use roundtrip_tests::forms::Form;
use roundtrip_tests::{Random, sample};

/// The verified module in `text`, which may use the sample dialect and unregistered ones.
#[track_caller]
fn parse(text: &str) -> Module {
    Form::Text
        .read(&sample::registry(), text)
        .unwrap_or_else(|error| panic!("{error:?}"))
}

/// Names and locations count.
#[track_caller]
fn assert_same(left: &Module, right: &Module) {
    assert_eq!(
        first_difference(left, right, Options::new().names(true).locations(true)),
        None
    );
}
