//! Random programs print the same before and after each pass.

use roundtrip_tests::{compile_and_run, koine, random_program, text};

const SEEDS: std::ops::Range<u64> = 0..12;
const FUNCTIONS: usize = 5;

const FLATTEN: [&str; 2] = ["--lower-affine", "--convert-scf-to-cf"];
const PASSES: [&str; 9] = [
    "--canonicalize",
    "--cse",
    "--dce",
    "--inline",
    "--sccp",
    "--sroa",
    "--mem2reg",
    "--loop-invariant-code-motion",
    "--remove-dead-values",
];

fn printed_by(program: impl AsRef<[u8]>) -> String {
    text(koine(&["run"], program))
}

fn after(passes: &[&str], program: impl AsRef<[u8]>) -> Vec<u8> {
    koine(&[&["opt"], passes].concat(), program)
}

#[test]
fn no_pass_changes_what_a_program_prints() {
    for seed in SEEDS {
        let structured = random_program(seed, FUNCTIONS).into_bytes();
        let wanted = printed_by(&structured);
        assert_eq!(wanted.lines().count(), 2 * FUNCTIONS);
        let flat = after(&FLATTEN, &structured);
        for program in [structured, flat] {
            for pass in PASSES {
                assert_eq!(
                    printed_by(after(&[pass], &program)),
                    wanted,
                    "seed {seed}, {pass}"
                );
            }
            assert_eq!(
                printed_by(after(&PASSES, &program)),
                wanted,
                "seed {seed}, every pass"
            );
            assert_eq!(
                printed_by(after(&["-O"], &program)),
                wanted,
                "seed {seed}, -O"
            );
        }
    }
}

#[test]
#[cfg_attr(not(has_clang), ignore = "needs clang: see scripts/install-tools.sh")]
fn a_native_program_prints_what_the_interpreter_does() {
    for seed in SEEDS {
        let program = random_program(seed, FUNCTIONS);
        let native = compile_and_run(&program, "", "-O0");
        assert_eq!(native, printed_by(&program), "seed {seed}");
    }
}
