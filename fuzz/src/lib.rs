//! What the fuzz targets share. The checks themselves are in `roundtrip_tests::bad_input`.

pub use roundtrip_tests::bad_input::{Reader, Stage};

use libfuzzer_sys::Corpus;
use roundtrip_tests::Random;
use roundtrip_tests::bad_input::Verdict;
use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::{env, fs, panic};

/// Aliases that double can stand for millions of parts, and reading those back from every form would take minutes.
/// `cargo xtask bench extremes` measures such input.
const MOST_PARTS: u32 = 1 << 16;

/// Whether a finding is saved and passed over, rather than ending the run.
static KEEPS_GOING: LazyLock<bool> = LazyLock::new(|| env::var_os("KOINE_KEEP_GOING").is_some());
static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
/// The kinds of refusal whose report has been checked.
static REPORTED: Mutex<BTreeSet<u64>> = Mutex::new(BTreeSet::new());

/// What is fuzzed.
#[derive(Clone, Copy)]
pub enum Target {
    Reader(Reader),
    Stage(Stage),
}

/// Defines the fuzz target of one [`Reader`] or [`Stage`].
#[macro_export]
macro_rules! target {
    ($kind:ident :: $name:ident) => {
        const TARGET: $crate::Target = $crate::Target::$kind($crate::$kind::$name);

        libfuzzer_sys::fuzz_target!(init: $crate::start(TARGET), |bytes: &[u8]| -> libfuzzer_sys::Corpus {
            $crate::run(TARGET, bytes)
        });
        libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate(TARGET, bytes, size, most, seed)
        });
    };
}

/// Fills the target's corpus from the project's test files, if it is empty.
pub fn start(target: Target) {
    let corpus = folder("corpus", target);
    if fs::read_dir(&corpus)
        .expect("the corpus can be listed")
        .next()
        .is_none()
    {
        let seeds = match target {
            Target::Reader(reader) => reader.seeds(),
            Target::Stage(stage) => stage.seeds(),
        };
        for (index, seed) in seeds.iter().enumerate() {
            fs::write(corpus.join(format!("seed-{index}")), seed)
                .expect("the corpus can be written");
        }
    }
    if *KEEPS_GOING {
        panic::set_hook(Box::new(|panic| {
            *LAST_PANIC.lock().unwrap() = panic.to_string().replace('\n', " ")
        }));
    }
}

/// Checks one input. A stage keeps only input that gets to it, or its corpus would fill with syntax errors.
pub fn run(target: Target, bytes: &[u8]) -> Corpus {
    let outcome = panic::catch_unwind(|| match target {
        Target::Reader(reader) => check_reader(reader, bytes).map(|()| true),
        Target::Stage(stage) => stage.check(bytes),
    });
    match outcome.unwrap_or_else(|_| Err(LAST_PANIC.lock().unwrap().clone())) {
        Ok(true) => Corpus::Keep,
        Ok(false) => Corpus::Reject,
        Err(fault) => {
            assert!(*KEEPS_GOING, "{fault}");
            save(target, bytes, &fault);
            Corpus::Keep
        }
    }
}

fn check_reader(reader: Reader, bytes: &[u8]) -> Result<(), String> {
    match reader.check_up_to(MOST_PARTS, bytes)? {
        // The command is slow to start, so it sees only the first refusal of each kind.
        Verdict::Refused(why) if REPORTED.lock().unwrap().insert(kind_of(&why)) => {
            reader.check_report(bytes)
        }
        _ => Ok(()),
    }
}

/// Changes the first `size` of `bytes`, now by libFuzzer's means and now by ours, and gives their new size.
pub fn mutate(target: Target, bytes: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut random = Random(seed.into());
    let mut changed = bytes[..size].to_vec();
    if random.one_in(3) {
        return libfuzzer_sys::fuzzer_mutate(bytes, size, most);
    }
    let reader = match target {
        Target::Reader(reader) => reader,
        Target::Stage(stage) => stage.reader(),
    };
    reader.mutate(&mut changed, &mut random);
    changed.truncate(most);
    bytes[..changed.len()].copy_from_slice(&changed);
    changed.len()
}

/// Keeps the shortest input for each kind of fault, with its description beside it.
fn save(target: Target, bytes: &[u8], fault: &str) {
    let path = folder("artifacts", target).join(format!("fault-{:016x}", kind_of(fault)));
    if fs::metadata(&path).is_ok_and(|old| old.len() <= bytes.len() as u64) {
        return;
    }
    let saved = fs::write(&path, bytes)
        .and_then(|()| fs::write(path.with_extension("txt"), format!("{fault}\n")));
    saved.expect("a finding can be saved");
}

/// The same for messages that differ only in their numbers, and in what they quote.
fn kind_of(message: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    let unquoted = message.split(['`', '"']).step_by(2).flat_map(str::bytes);
    for byte in unquoted.filter(u8::is_ascii_alphabetic).take(100) {
        byte.hash(&mut hasher);
    }
    hasher.finish()
}

fn folder(purpose: &str, target: Target) -> PathBuf {
    let name = match target {
        Target::Reader(reader) => format!("{reader:?}"),
        Target::Stage(stage) => format!("{stage:?}"),
    };
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(purpose)
        .join(name.to_lowercase());
    fs::create_dir_all(&path).expect("the folder can be made");
    path
}
