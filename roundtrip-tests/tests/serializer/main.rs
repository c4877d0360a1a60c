//! Bytecode, JSON and structural equality.

mod compare;
mod errors;
mod json;
mod limits;
mod mlir;
mod mutation;
mod random;
mod registry;
mod sample;
mod stored;

use koine_ir::{Module, compare::Options, compare::first_difference};
use roundtrip_tests::forms::Form;

/// The verified module in `text`, which may use the sample dialect and unregistered ones.
#[track_caller]
fn parse(text: &str) -> Module {
    Form::Text.read(&sample::registry(), text).unwrap_or_else(|error| panic!("{error:?}"))
}

/// Names and locations count.
#[track_caller]
fn assert_same(left: &Module, right: &Module) {
    assert_eq!(first_difference(left, right, Options::new().names(true).locations(true)), None);
}

/// SplitMix64. A seed gives the same numbers on every machine and with every version of every crate.
struct Random(u64);

impl Random {
    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.word() % bound as u64) as usize
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}
