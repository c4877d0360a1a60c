//! Each polyfill keeps a program's results under a target's weaker rules, and is needed for that.

use koine_core::interpreter::{Datum, Interpreter, Weakness};
use koine_ir::Diagnostic;
use roundtrip_tests::shaders::{
    Program, edge_programs, parse_core, random_programs, to_bytes, to_words,
};
use roundtrip_tests::{koine, text};
use std::collections::BTreeMap;

const POLYFILLS: [&str; 3] = [
    "--builtin-polyfill",
    "--conversion-polyfill",
    "--binary-polyfill",
];

fn edges(scalar: &str) -> &'static Program {
    edge_programs()
        .iter()
        .find(|program| program.name == format!("edges_{scalar}"))
        .unwrap()
}

fn optimized(source: &str, passes: &[&str]) -> String {
    text(koine(&[&["opt"], passes].concat(), source))
}

/// `program` stops under `weakness`, unless `pass` has run on it.
fn assert_needed(program: &Program, weakness: Weakness, pass: &str) {
    assert!(
        program.interpret(&program.text, weakness).is_err(),
        "{} does not need {pass}",
        program.name
    );
    let output = program
        .interpret(&optimized(&program.text, &[pass]), weakness)
        .unwrap();
    program.check(&output).unwrap();
}

#[test]
fn shifts_are_masked() {
    assert_needed(
        edges("si32"),
        Weakness::SHIFTS,
        "--binary-polyfill=bitshift-modulo",
    );
}

#[test]
fn divisions_are_guarded() {
    assert_needed(
        edges("si16"),
        Weakness::DIVISION,
        "--binary-polyfill=int-div-mod",
    );
}

#[test]
fn remainders_of_negative_numbers_are_spelled_out() {
    assert_needed(
        edges("si8"),
        Weakness::NEGATIVE_REMAINDERS,
        "--binary-polyfill=int-div-mod",
    );
}

#[test]
fn conversions_saturate() {
    assert_needed(edges("f32"), Weakness::CONVERSIONS, "--conversion-polyfill");
}

#[test]
fn bit_fields_are_cut_off() {
    assert_needed(
        edges("ui32"),
        Weakness::BIT_FIELDS,
        "--builtin-polyfill=bit-fields",
    );
}

#[test]
fn clamps_take_bounds_in_any_order() {
    assert_needed(edges("ui8"), Weakness::CLAMPS, "--builtin-polyfill=clamp");
}

#[test]
fn all_polyfills_together_keep_every_result() {
    let weakness = Weakness::all() - Weakness::SIGNED_OVERFLOW - Weakness::NAN_BOUNDS;
    let check = |program: &Program| {
        program
            .check(
                &program
                    .interpret(&optimized(&program.text, &POLYFILLS), weakness)
                    .unwrap(),
            )
            .err()
    };
    let faults: Vec<_> = ["si16", "ui64", "si64", "ui32", "f32"]
        .map(edges)
        .into_iter()
        .chain(&random_programs([0]))
        .filter_map(check)
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_wrong_result_is_caught() {
    for (scalar, right, wrong) in [
        ("f32", "core.sin ", "core.tan "),
        ("si32", "core.shr ", "core.shl "),
    ] {
        let program = edges(scalar);
        let output = program
            .interpret(&program.text.replace(right, wrong), Weakness::empty())
            .unwrap();
        assert!(program.check(&output).unwrap_err().contains(right));
    }
}

/// A target may have no such op at all.
#[test]
fn each_switch_takes_out_its_builtins_and_no_other_does() {
    let switches = [
        ("count-leading-zeros", "ui16", "count_leading_zeros"),
        ("count-trailing-zeros", "ui16", "count_trailing_zeros"),
        ("flags", "ui16", "sub_overflow_flag"),
        ("integer-dot", "ui16", "dot"),
        ("dot-4x8-packed", "ui32", "dot4_i8_packed"),
        ("pack-4x8", "ui32", "unpack4x_i8"),
        ("pack-bits", "f16", "pack2x16"),
        ("pack-normalized", "f32", "pack4x8_snorm"),
        ("smoothstep", "f16", "smoothstep"),
        ("step", "f16", "step"),
        ("saturate", "f16", "saturate"),
        ("reciprocal", "f16", "reciprocal"),
    ];
    let mut after_another = BTreeMap::new();
    for (switch, scalar, builtin) in switches {
        let after = |switch: &str| {
            optimized(
                &edges(scalar).text,
                &[&format!("--builtin-polyfill={switch}")],
            )
        };
        let texts = [
            &after(switch),
            &*after_another
                .entry(scalar)
                .or_insert_with(|| after("clamp")),
        ];
        assert_eq!(
            texts.map(|text| text.contains(&format!("core.{builtin} "))),
            [false, true],
            "{switch}"
        );
    }
}

fn source(name: &str) -> String {
    std::fs::read_to_string(format!("files/transforms/{name}.mlir")).unwrap()
}

/// The first buffer after `main` has run on two that count upward.
fn run(source: &str, arguments: &[Datum]) -> Result<Vec<u32>, Diagnostic> {
    let module = parse_core(source);
    let mut interpreter = Interpreter::new(&module)?;
    for number in 0..2 {
        interpreter.bind(
            0,
            number,
            to_bytes(&Vec::from_iter(
                (0..24).map(|word| 0x0102_0304 * word + number),
            )),
        );
    }
    match arguments {
        [] => interpreter.dispatch("main", [1; 3])?,
        _ => {
            interpreter.call("main", arguments)?;
        }
    }
    Ok(to_words(interpreter.buffer(0, 0).unwrap()))
}

#[test]
fn the_passes_on_memory_keep_what_a_shader_writes() {
    let names = [
        "byte_access_polyfill",
        "direct_variable_access",
        "expand_initializers",
        "split_buffer_access",
        "zero_workgroup_memory",
    ];
    for name in names {
        let before = source(name);
        let pass = format!("--{}", name.replace('_', "-"));
        assert_eq!(
            run(&optimized(&before, &[&pass]), &[]).unwrap(),
            run(&before, &[]).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn workgroup_memory_is_cleared_whatever_it_starts_as() {
    let start = "workgroup_size(@size, 2, 1) {";
    let dirt = "%dirty = core.address_of @start : !core.ptr<workgroup, ui32>
        %dirt = core.constant 1000 : ui32
        core.store %dirty, %dirt : !core.ptr<workgroup, ui32>
        core.workgroup_barrier";
    let total =
        |source: &str| run(&source.replace(start, &format!("{start}\n{dirt}")), &[]).unwrap()[0];
    let before = source("zero_workgroup_memory");
    assert_eq!(
        [
            total(&before),
            total(&optimized(&before, &["--zero-workgroup-memory"]))
        ],
        [6180, 180]
    );
}

#[test]
fn robustness_keeps_indices_in_bounds() {
    let before = source("robustness");
    assert!(run(&before, &[]).is_err());
    assert_eq!(
        run(&optimized(&before, &["--robustness"]), &[])
            .unwrap()
            .last(),
        Some(&8)
    );
}

#[test]
fn a_discarded_fragment_writes_nothing_though_the_discard_masks_nothing() {
    let count = |source: &str, discards: bool| {
        run(&source.replace("core.discard", ""), &[discards.into()]).unwrap()[0]
    };
    let before = source("demote_to_helper");
    let after = optimized(&before, &["--demote-to-helper"]);
    assert_eq!(
        [
            count(&before, true),
            count(&after, true),
            count(&after, false)
        ],
        [10, 0, 10]
    );
}
