//! A few seconds of what the fuzz targets do, and the same every time. `KOINE_MUTATIONS` asks for more rounds.

use roundtrip_tests::Random;
use roundtrip_tests::bad_input::{Reader, Stage, Verdict};

/// Larger seeds take longer, and find no more.
const LARGEST_SEED: usize = 3000;

fn rounds_or(default: u64) -> u64 {
    std::env::var("KOINE_MUTATIONS").map_or(default, |rounds| rounds.parse().unwrap())
}

fn survives(reader: Reader, rounds: u64) {
    let rounds = rounds_or(rounds);
    let seeds: Vec<_> = reader
        .seeds()
        .into_iter()
        .filter(|seed| seed.len() <= LARGEST_SEED)
        .collect();
    let mut accepted = 0;
    let mut faults = Vec::new();
    for round in 0..rounds {
        let mut random = Random(round);
        let mut bytes = random.pick(&seeds);
        reader.mutate(&mut bytes, &mut random);
        let outcome = reader.check(&bytes).and_then(|verdict| match verdict {
            Verdict::Refused(_) if random.one_in(16) => reader.check_report(&bytes),
            Verdict::Refused(_) => Ok(()),
            Verdict::Accepted => {
                accepted += 1;
                Ok(())
            }
        });
        faults.extend(outcome.err().map(|fault| format!("round {round}: {fault}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(
        (rounds / 50..rounds).contains(&accepted),
        "{accepted} of {rounds} were accepted"
    );
}

#[test]
fn text() {
    survives(Reader::Text, 60);
}

#[test]
fn spirv() {
    survives(Reader::Spirv, 100);
}

#[test]
fn bytecode() {
    survives(Reader::Bytecode, 150);
}

#[test]
fn json() {
    survives(Reader::Json, 60);
}

#[test]
fn tint() {
    survives(Reader::Tint, 60);
}

#[test]
fn llvm() {
    survives(Reader::Llvm, 60);
}

#[test]
fn unknown_dialects() {
    survives(Reader::Unknown, 200);
}

#[test]
fn irdl() {
    survives(Reader::Irdl, 200);
}

#[test]
fn stages_after_the_readers() {
    for stage in Stage::ALL {
        let seeds = stage.seeds();
        let mut reached = 0;
        for round in 0..rounds_or(200) {
            let mut random = Random(round);
            let mut bytes = random.pick(&seeds);
            stage.reader().mutate(&mut bytes, &mut random);
            match stage.check(&bytes) {
                Ok(is_reached) => reached += u32::from(is_reached),
                Err(fault) => panic!("{stage:?}, round {round}: {fault}"),
            }
        }
        assert_ne!(reached, 0, "no input got as far as {stage:?}");
    }
}
