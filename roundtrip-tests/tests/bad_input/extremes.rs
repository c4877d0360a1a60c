//! Input up to each limit survives everything, and input past it is refused for that reason.

use koine_cli::Driver;
use koine_ir::limits::REGION_DEPTH;
use roundtrip_tests::bad_input::{Extreme, Reader, Verdict};
use roundtrip_tests::koine;

/// Far less than a worker thread has, so that any recursion that does not grow its stack overflows.
const STACK: usize = 512 << 10;

/// What every refusal for depth or size says one of.
const REASONS: &[&str] = &[
    "nest",
    "expand",
    "less than 4 GiB",
    "limit",
    "more than",
    "too large",
];

/// Those that are always tested. All of them would take minutes in a debug build.
const CHOSEN: &[&str] = &[
    "regions-on-a-worker.mlir",
    "arrays-on-a-worker.mlir",
    "alias-chain.mlir",
    "doubling-arrays.mlir",
    "doubling-strings.mlir",
    "array-chain.spv",
    "ring.spv",
    "arrays.mlirbc",
    "tuples.json",
    "ifs.tir",
    "arrays.ll",
];

fn read(extreme: Extreme, steps: usize) -> String {
    let format = extreme.reader().format();
    first_error(
        &[
            "translate",
            "--allow-unregistered-dialect",
            "--to=json",
            "--from",
            format,
        ],
        extreme,
        steps,
    )
}

fn first_error(command: &[&str], extreme: Extreme, steps: usize) -> String {
    let run = Driver::standard().capture(command, &extreme.build(steps));
    assert_eq!(
        run.status,
        u8::from(!run.stderr.is_empty()),
        "{}",
        run.stderr
    );
    run.stderr.lines().next().unwrap_or_default().into()
}

fn is_refused_past_its_limit(extreme: Extreme) {
    let Some(most) = extreme.most() else { return };
    assert_eq!(read(extreme, most), "");
    let formatted = (extreme.reader() == Reader::Text)
        .then(|| first_error(&["fmt", "-"], extreme, extreme.far()));
    for error in [read(extreme, most + 1), read(extreme, extreme.far())]
        .into_iter()
        .chain(formatted)
    {
        assert!(
            REASONS.iter().any(|reason| error.contains(reason)),
            "it gives `{error}`"
        );
    }
}

fn survives(extreme: Extreme) {
    let steps = match extreme.most() {
        // At the limit these stand for millions of parts, which some forms spell out.
        _ if extreme.doubles() => 8,
        // Conversions put a struct inside a few more types, which must fit too.
        Some(most) if extreme.to_string().contains("struct-chain") => most - 8,
        Some(most) => most,
        // Control flow that is too deep for regions is read as plain blocks. This much still gets them.
        None => REGION_DEPTH - 20,
    };
    let verdict = extreme.reader().check(&extreme.build(steps));
    assert!(matches!(verdict, Ok(Verdict::Accepted)), "{verdict:?}");
}

/// Runs `check` on each extreme that `is_chosen` by its name, in a thread of that name.
fn each(is_chosen: impl Fn(&str) -> bool, check: fn(Extreme)) {
    let all = Reader::ALL.into_iter().flat_map(Reader::extremes);
    let chosen: Vec<_> = all
        .filter(|extreme| is_chosen(&extreme.to_string()))
        .collect();
    assert!(!chosen.is_empty());
    let fails = |&extreme: &Extreme| {
        let thread = std::thread::Builder::new()
            .name(extreme.to_string())
            .stack_size(STACK);
        thread
            .spawn(move || check(extreme))
            .unwrap()
            .join()
            .is_err()
    };
    let failed: Vec<_> = chosen
        .into_iter()
        .filter(fails)
        .map(|extreme| extreme.to_string())
        .collect();
    assert!(failed.is_empty(), "{failed:?}");
}

#[test]
fn each_reader_goes_up_to_its_limits_and_no_further() {
    each(|name| CHOSEN.contains(&name), is_refused_past_its_limit);
}

#[test]
fn the_deepest_attribute_survives() {
    each(|name| name == "arrays.mlirbc", survives);
}

#[test]
fn a_struct_of_half_a_billion_members_is_not_taken_apart() {
    each(
        |name| name == "core-doubling-structs.mlir",
        |extreme| {
            for pass in ["--split-buffer-access", "--zero-workgroup-memory"] {
                assert_eq!(first_error(&["opt", pass], extreme, 8), "");
                let error = first_error(&["opt", pass], extreme, 29);
                assert!(
                    error.contains("too large to handle member by member"),
                    "{pass} gives `{error}`"
                );
            }
        },
    );
}

#[test]
fn a_constant_of_a_million_parts_is_lowered_without_being_expanded() {
    each(
        |name| name == "doubling-constants.tir",
        |extreme| {
            let run = Driver::standard()
                .capture(&["translate", "--from=tir", "--to=spv"], &extreme.build(20));
            assert_eq!((run.status, &*run.stderr), (0, ""));
            assert!(run.stdout.len() < 2000, "{}", run.stdout.len());
        },
    );
}

#[test]
fn structs_that_point_to_each_other_are_not_spelled_out_along_every_path() {
    fn check(extreme: Extreme, steps: usize, style: &str, most_bytes: usize) {
        let binary = extreme.build(steps);
        let text = koine(&["translate", "--from=spv", style], &binary);
        assert!(text.len() < most_bytes, "{}", text.len());
        assert_eq!(
            koine_spirv::difference(
                &binary,
                &koine(&["translate", "--to=spv", "--allow-invalid"], text)
            ),
            None
        );
    }
    each(
        |name| name == "doubling-cycles.spv",
        |extreme| check(extreme, 12, "--print-style=mlir", 2 << 20),
    );
    each(
        |name| name == "doubling-ring.spv",
        |extreme| check(extreme, 40, "--print-style=mlir", 4000),
    );
    each(
        |name| name == "doubling-ring.spv",
        |extreme| check(extreme, 16, "--print-style=readable", 2000),
    );
    each(
        |name| name == "star-chain.spv",
        |extreme| check(extreme, 400, "--print-style=readable", 400 * 400),
    );
}

#[test]
#[ignore = "takes minutes"]
fn every_extreme_survives_at_its_limit_and_is_refused_past_it() {
    let only = std::env::var("KOINE_EXTREME").unwrap_or_default();
    each(|name| name.contains(&only), is_refused_past_its_limit);
    each(|name| name.contains(&only), survives);
}
