//! A toy extension with two dialects, a conversion, a format and an interpreter.

use crate::{Folder, Printed};
use koine_cli::{Conversion, Driver, Error, Flag, Format, Interpreter, Job, Shorthand};
use koine_ir::definition::{Dialect, OpDef};
use koine_ir::transform::Pass;
use koine_ir::{Context, Diagnostic, Location, Module, NewOp, Text};
use std::io::Write;

static MARK: OpDef = OpDef::new("tally.mark", "Counts one.").format("attr-dict");
static TALLY: Dialect = Dialect::new("tally", "Counting.").ops(&[&MARK]);
static PAIR: OpDef = OpDef::new("pairs.pair", "Counts two.").format("attr-dict");
static PAIRS: Dialect = Dialect::new("pairs", "Counting in twos.").ops(&[&PAIR]);

static SPLIT: Pass = Pass::new(
    "split-pairs",
    "Makes two marks of each pair.",
    |module, _| {
        let count = module
            .top()
            .children()
            .map(|op| if op.is(&PAIR) { 2 } else { 1 })
            .sum();
        *module = marks(module.context(), count);
        Ok(())
    },
);
static ADD: Pass = Pass::new("add-mark", "Adds a mark.", |module, _| {
    *module = marks(module.context(), module.top().children().count() + 1);
    Ok(())
});

static LEGEND: Flag = Flag::new("legend", "Explain the strokes in this file").value("FILE");
static PICKY: Flag = Flag::new("picky", "Warn of more than two strokes");

/// A stroke for each mark. Its reader forgets spaces, and its comparison does not.
static STROKES: Format = Format::new("strokes", "Strokes")
    .extensions(&["strokes"])
    .recognizer(|bytes| bytes.starts_with(b"|"))
    .folder_filter(|bytes| bytes.contains(&b'|'))
    .dialect("tally")
    .flags(&[&LEGEND, &PICKY])
    .word_size(2)
    .binary_reader(read_strokes)
    .binary_writer(write_strokes)
    .comparison(|before, after| {
        (before != after).then(|| format!("{} bytes became {}", before.len(), after.len()))
    });

/// Claims to hold anything, and holds nothing.
static SIEVE: Format = Format::new("sieve", "A sieve")
    .binary_reader(|context, _, _| Ok(marks(context, 0)))
    .binary_writer(|_, _, _| Ok(()));

fn marks(context: &Context, count: usize) -> Module {
    Module::build(context, Location::Unknown, |body, block| {
        for _ in 0..count {
            NewOp::new(context, &MARK, Location::Unknown).append(body, block);
        }
    })
}

fn read_strokes(context: &Context, bytes: &[u8], job: &mut Job<'_>) -> Result<Module, Error> {
    if let Some(byte) = bytes.iter().position(|byte| !b"| ".contains(byte)) {
        let place = Location::point(Text::new(context, job.file_name()), 0, byte as u32);
        return Err(Diagnostic::error(place, "this is no stroke").into());
    }
    Ok(marks(
        context,
        bytes.iter().filter(|&&byte| byte == b'|').count(),
    ))
}

fn write_strokes(module: &Module, out: &mut dyn Write, job: &mut Job<'_>) -> Result<(), Error> {
    let count = module.top().children().count();
    if job.is_set(&PICKY) && count > 2 {
        job.warn([Diagnostic::warning(Location::Unknown, "many strokes")]);
    }
    if let Some(path) = job.value(&LEGEND) {
        job.add_file(path, b"| is one".into());
    }
    Ok(out.write_all(&b"|".repeat(count))?)
}

fn driver() -> Driver {
    static TO_TALLY: Conversion = Conversion::new("pairs", "tally", &[&SPLIT]);
    static DRAW: Shorthand = Shorthand::new("draw", &["--to=strokes"]);
    static COUNT: Interpreter = Interpreter::new("tally", |module, _, _, _| {
        Ok(format!("[{}]", module.top().children().count()))
    });
    let driver = Driver::standard()
        .dialect(&TALLY)
        .dialect(&PAIRS)
        .passes(&[&SPLIT, &ADD]);
    driver
        .format(&STROKES)
        .conversion(&TO_TALLY)
        .shorthand(&DRAW)
        .interpreter(&COUNT)
}

#[track_caller]
fn run(driver: Driver, line: &str, stdin: &str, status: u8) -> Printed {
    let run = driver.capture(line.split(' '), stdin.as_bytes());
    assert_eq!(run.status, status, "{}", run.stderr);
    Printed {
        stdout: String::from_utf8(run.stdout).unwrap(),
        stderr: run.stderr,
    }
}

#[test]
fn translate_and_run_find_the_route() {
    assert_eq!(
        run(driver(), "translate -draw", "pairs.pair\ntally.mark", 0).stdout,
        "|||"
    );
    assert_eq!(
        run(driver(), "run --func count", "pairs.pair\ntally.mark", 0).stdout,
        "[3]\n"
    );
}

#[test]
fn passes_run_in_the_order_given() {
    assert_eq!(
        run(
            driver(),
            "opt -draw --split-pairs --add-mark -add-mark",
            "pairs.pair",
            0
        )
        .stdout,
        "||||"
    );
    assert_eq!(
        run(
            driver(),
            "opt -draw --add-mark --split-pairs",
            "pairs.pair",
            0
        )
        .stdout,
        "||"
    );
    run(driver(), "opt --add-mark=twice", "", 2);
}

#[test]
fn passes_can_be_watched() {
    let log = run(
        driver(),
        "opt -draw -mlir-print-ir-after-all -mlir-timing",
        "pairs.pair",
        0,
    )
    .stderr;
    assert!(
        log.starts_with(
            "// -----// IR Dump After split-pairs //----- //\nmodule {\n  tally.mark\n"
        ),
        "{log}"
    );
    assert!(log.contains(" ms  split-pairs"), "{log}");
}

#[test]
fn content_outranks_the_extension() {
    let folder = Folder::new();
    folder.write("a.mlir", "|");
    folder.write("b.strokes", "// One.\ntally.mark");
    for name in ["a.mlir", "b.strokes"] {
        let run = driver().capture(
            [
                "opt".into(),
                "--no-implicit-module".into(),
                folder.path(name),
            ],
            &[],
        );
        assert_eq!(run.stdout, b"tally.mark\n", "{}", run.stderr);
    }
}

#[test]
fn a_format_has_flags_warnings_and_files_of_its_own() {
    let folder = Folder::new();
    let legend = format!("--legend={}", folder.path("legend").display());
    let run = driver().capture(["translate", "-draw", "-picky", &legend], b"|||");
    assert_eq!(run.status, 0);
    assert_eq!(run.stderr.lines().next(), Some("warning: many strokes"));
    assert_eq!(folder.read("legend"), "| is one");
}

#[test]
fn places_in_a_binary_are_counted_in_its_words() {
    assert!(
        run(driver(), "translate", "||||||x", 1)
            .stderr
            .contains("--> <stdin>, word 3\n")
    );
}

#[test]
fn roundtrip_catches_what_the_reader_drops() {
    run(driver(), "roundtrip", "||", 0);
    let listing = run(driver(), "roundtrip", "| |", 1).stdout;
    assert!(
        listing.starts_with("LOST -\n     through strokes: 3 bytes became 2\n"),
        "{listing}"
    );
}

#[test]
fn roundtrip_passes_over_other_programs_files_in_a_folder() {
    let folder = Folder::new();
    folder.write("bad.mlir", "tally.mark");
    folder.write("golf.strokes", "72");
    driver().assert_roundtrips(folder.path(""));
}

#[test]
fn roundtrip_shows_what_a_form_loses() {
    let listing = run(driver().format(&SIEVE), "roundtrip", "tally.mark", 1).stdout;
    assert!(
        listing.contains("through sieve: ") && listing.contains("\n     -  tally.mark\n"),
        "{listing}"
    );
}

#[test]
fn a_pass_named_like_a_flag_is_refused() {
    static CLASH: Pass = Pass::new("threads", "Clashes.", |_, _| Ok(()));
    for command in ["opt --threads=1", "opt --help"] {
        assert!(
            run(driver().pass(&CLASH), command, "", 2)
                .stderr
                .contains("two flags or passes called `--threads`")
        );
    }
}

#[test]
fn an_empty_driver_has_only_what_is_added() {
    let driver = || Driver::empty().dialect(&TALLY).pass(&ADD);
    let printed = run(driver(), "opt --add-mark", "tally.mark", 0).stdout;
    assert_eq!(printed, "module {\n  tally.mark\n  tally.mark\n}\n");
    run(driver(), "opt", "spirv.module Logical GLSL450 {}", 1);
    for line in ["opt --cse", "opt --to=json", "opt --flip-y"] {
        run(driver(), line, "tally.mark", 2);
    }
    run(Driver::generic(), "opt --cse --to=json", "module {}", 0);
}

#[test]
fn a_tool_has_its_own_name_and_needs_no_subcommand() {
    let tool = || {
        driver()
            .name("tally-opt")
            .version("2.5")
            .about("Counts.")
            .opt_only()
    };
    assert_eq!(
        run(tool(), "-add-mark -draw --threads=1", "tally.mark", 0).stdout,
        "||"
    );
    assert_eq!(run(tool(), "--version", "", 0).stdout, "tally-opt 2.5\n");
    let help = run(tool(), "--help", "", 0).stdout;
    assert!(
        help.starts_with("Counts.\n\nUsage: tally-opt [OPTIONS] [IN]"),
        "{help}"
    );
    assert!(
        run(tool(), "--add-marc", "", 2)
            .stderr
            .contains("'--add-mark'")
    );
}

#[test]
fn help_groups_passes_and_hides_steps() {
    static SHOWN: Pass = Pass::new("recount", "Counts again.", |_, _| Ok(())).group("Tallying");
    static STEP: Pass = Pass::new("tally-step", "A step.", |_, _| Ok(())).hidden();
    let driver = || Driver::empty().passes(&[&SHOWN, &STEP]);
    let help = run(driver(), "opt --help", "", 0).stdout;
    assert!(
        help.contains("Tallying:\n      --recount") && !help.contains("tally-step"),
        "{help}"
    );
    assert!(
        run(driver(), "opt --help-hidden", "", 0)
            .stdout
            .contains("--tally-step")
    );
    run(driver(), "opt --tally-step", "module {}", 0);
}
