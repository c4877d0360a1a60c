//! Random programs of the core dialect, on its interpreter.

use super::PIPELINES;
use koine_core::interpreter::Weakness;
use roundtrip_tests::shaders::random_programs;
use roundtrip_tests::{koine, text};

#[test]
fn each_pass_keeps_the_results() {
    for program in random_programs(0..2) {
        for passes in PIPELINES {
            let optimized = text(koine(&[&["opt"], *passes].concat(), &program.text));
            let output = program.interpret(&optimized, Weakness::empty()).unwrap();
            assert_eq!(program.check(&output), Ok(()), "after {passes:?}");
        }
    }
}
