//! No dump makes the reader panic or overflow its stack.

use koine_core::interpreter::Interpreter;
use koine_ir::Diagnostic;

const DUMPS: [&str; 3] = [
    include_str!("../../files/tint/shader.tir"),
    include_str!("../../files/tint/loops.tir"),
    include_str!("../../files/tint/older-syntax.tir"),
];

fn read(text: &str) -> Result<koine_ir::Module, Diagnostic> {
    let module = koine_tint::read(&super::context(), "test.tir", 1, text)?;
    koine_ir::verify::verify(&module)
        .map_err(|mut errors| errors.remove(0))
        .map(|()| module)
}

fn nested_ifs(depth: usize) -> String {
    let open = (0..depth)
        .map(|level| format!("if true [t: $B{level}] {{\n$B{level}: {{\n"))
        .collect::<String>();
    format!(
        "%f = func():u32 {{\n$B: {{\n{open}ret 7u\n{}}}\n}}\n",
        "}\n}\nunreachable\n".repeat(depth)
    )
}

#[test]
fn deep_control_flow_is_read_up_to_the_limit() {
    let module = read(&nested_ifs(2000)).unwrap();
    assert_eq!(
        Interpreter::new(&module).unwrap().call("f", &[]),
        Ok(Some(7_u32.into()))
    );
    assert!(
        read(&nested_ifs(100_000))
            .unwrap_err()
            .message()
            .contains("nest more than")
    );
}

#[test]
fn deep_types_are_read_up_to_the_limit() {
    let nested = |depth| {
        format!(
            "%f = func(%x:{}f32{}):void {{\n$B1: {{\nret\n}}\n}}",
            "array<".repeat(depth),
            ", 1>".repeat(depth)
        )
    };
    read(&nested(250)).unwrap();
    assert!(
        read(&nested(100_000))
            .unwrap_err()
            .message()
            .contains("nests more than")
    );
    let chain = (1..2000).map(|level| {
        format!(
            "S{level} = struct @align(4) {{\na:S{} @offset(0)\n}}\n",
            level - 1
        )
    });
    let error = read(&format!(
        "S0 = struct @align(4) {{\na:f32 @offset(0)\n}}\n{}",
        chain.collect::<String>()
    ))
    .unwrap_err();
    assert!(error.message().contains("deep"), "{error}");
}

/// Swaps words for others of the same dump, picked by a fixed stride, and so reaches far past the grammar.
#[test]
fn a_dump_with_a_wrong_word_is_read_or_gets_a_located_error() {
    let mut accepted = 0;
    let mut refused = 0;
    for dump in DUMPS {
        let words: Vec<&str> = dump.split_inclusive([' ', ':', '\n']).collect();
        for position in (0..words.len())
            .filter(|&position| !words[position].trim().is_empty())
            .step_by(4)
        {
            let is_alike = |other: &&&str| {
                other.chars().last() == words[position].chars().last() && other.len() > 1
            };
            let alike: Vec<_> = words.iter().filter(is_alike).collect();
            let mut changed = words.clone();
            changed[position] = alike[position * 31 % alike.len()];
            match read(&changed.concat()) {
                Ok(module) => {
                    roundtrip_tests::forms::check_every_form(&module).unwrap();
                    accepted += 1;
                }
                Err(error) => {
                    assert_ne!(
                        error.place().location,
                        koine_ir::Location::Unknown,
                        "{error}"
                    );
                    refused += 1;
                }
            }
        }
    }
    assert!(
        accepted > 5 && refused > 50,
        "{accepted} accepted and {refused} refused"
    );
}
