//! A damaged file is refused with a place, or is read as IR that comes back from every form.

use crate::{Random, random, sample};
use koine_ir::Location;
use roundtrip_tests::forms::{Form, check_every_form};

fn survives(form: Form, rounds: u64, mutate: fn(&mut Vec<u8>, &mut Random)) {
    let registry = sample::registry();
    let mut files: Vec<_> = (0..8).map(|seed| form.write(&random::module(seed, 1))).collect();
    let extension = if form == Form::Json { "json" } else { "mlirbc" };
    files.extend(roundtrip_tests::files("stored", &[extension]).iter().map(|path| std::fs::read(path).unwrap()));
    let rounds = std::env::var("KOINE_MUTATIONS").map_or(rounds, |rounds| rounds.parse().unwrap());
    let (mut accepted, mut losses) = (0, Vec::new());
    for seed in 0..rounds {
        let mut random = Random(seed);
        let mut bytes = files[random.below(files.len())].clone();
        mutate(&mut bytes, &mut random);
        match form.read(&registry, &bytes) {
            Ok(module) => {
                accepted += 1;
                losses.extend(check_every_form(&module).err().map(|loss| format!("seed {seed}: {loss}")));
            }
            // The verifier's errors start with an op's name or a symbol, and have the place that the op gives.
            Err(error) => {
                assert!(error.place().location != Location::Unknown || error.message().starts_with('`'), "{error}")
            }
        }
    }
    assert!(losses.is_empty(), "{}", losses.join("\n"));
    assert!((rounds / 50..rounds).contains(&accepted), "{accepted} of {rounds} were accepted");
}

#[test]
fn damaged_bytecode() {
    survives(Form::Bytecode, 600, |bytes, random| {
        let at = random.below(bytes.len());
        match random.below(10) {
            0 => bytes.truncate(at),
            1 => bytes[at..].iter_mut().take(9).for_each(|byte| *byte = random.pick(&[0, 0xff])),
            2..=4 => bytes[at] = random.word() as u8,
            5..=6 => bytes[at] = bytes[at].wrapping_add(random.pick(&[2, 4, 254, 252])),
            _ => bytes[at] ^= 1 << random.below(8),
        }
    });
}

#[test]
fn damaged_json() {
    survives(Form::Json, 200, |bytes, random| {
        let numbers: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()).collect();
        let (at, number) = (random.below(bytes.len()), random.pick(&numbers));
        match random.below(8) {
            0 => bytes.truncate(at),
            1 => bytes[at] = random.pick(b"[]{}\",:-x\xff"),
            2 => _ = bytes.splice(number..=number, random.pick(&["-1", "null", "4294967296", "1e999", "[0]"]).bytes()),
            _ => bytes[number] = random.pick(b"0123456789"),
        }
    });
}
