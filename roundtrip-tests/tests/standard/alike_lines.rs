//! A line that is like an earlier one is not read again, and must still mean what it would alone.

use crate::registry;
use koine_ir::print::{self, module_to_string};
use koine_ir::{Context, Diagnostic};
use koine_parser::{Options, parse};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use roundtrip_tests::random_program;

/// Each `%v` becomes a new name, and each `%x` one of [`OPERANDS`].
const LINES: &[&str] = &[
    "%v = arith.addi %x, %x : i32",
    "%v = arith.addi %x, %x : i32 loc(\"here\")",
    "%v = arith.addi %x, %x : i32\nloc(\"below\")",
    "%v = arith.addi %x, %x\n: i32",
    "%v  =  \"arith.addi\"(%x, %x) : (i32, i32) -> i32",
    "%v:2 = arith.mulsi_extended %x, %x : i32",
    "%v, %v = arith.mulsi_extended %x, %x : i32",
    "%v = arith.constant 1 : i32",
    "%v = arith.constant 1",
    "%v = arith.constant 1\n: i8",
    "%c1 = arith.constant 1 : index",
    "%v = affine.load %m[%i + %j] : memref<8xi32>",
    "%v = affine.load %m[%i + %i] : memref<8xi32>",
    "%v = affine.load %m[%j + %i] : memref<8xi32>",
    "vector.print",
    "vector.print\n%x : i32",
    "vector.print\nstr \"%a\"",
    "vector.print str \"%a\"",
    "vector.print str \"%b\"",
    "call @f(%x) : (i32) -> ()",
    "func.call @f(%x) : (i32) -> ()",
    "scf.execute_region {\nscf.yield\n}",
    "module {\ncall @f() : () -> ()\n}",
];

/// The last three have another type, are defined later, and are not defined.
const OPERANDS: &[&str] = &[
    "%a", "%b", "%a", "%b", "%a", "%b", "%pair#1", "%pair", "%i", "%late", "%none",
];

/// The module in the generic form with its locations, or the errors with theirs.
fn reading(text: &str) -> Result<String, Vec<String>> {
    let describe = |error: &Diagnostic| format!("{:?} {error}", error.place().location);
    let options = print::Options::new().generic(true).locations(true);
    match parse(&Context::new(&registry()), "", text, Options::new()) {
        Ok(module) => Ok(module_to_string(&module, options)),
        Err(errors) => Err(errors.iter().map(describe).collect()),
    }
}

/// The same, where a comment at its end makes every line unlike all others.
fn reading_each_line(text: &str) -> Result<String, Vec<String>> {
    let mut commented = String::new();
    for (number, line) in text.lines().enumerate() {
        commented += &format!("{line} // {number}\n");
    }
    reading(&commented)
}

fn function_of(lines: &[&str], operands: &[&str]) -> String {
    let mut body = lines.join("\n");
    for number in 0..body.matches("%v").count() {
        body = body.replacen("%v", &format!("%r{number}"), 1);
    }
    for &operand in operands.iter().cycle().take(body.matches("%x").count()) {
        body = body.replacen("%x", operand, 1);
    }
    format!(
        "func.func @g(%a: i32, %b: i32, %i: index, %j: index, %m: memref<8xi32>) {{
        %pair:2 = arith.mului_extended %a, %b : i32\n{body}
        %late = arith.constant 0 : i32
        return\n}}\n"
    )
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn lines_mean_the_same_after_their_like(
        kinds in vec(select(LINES), 1..4),
        order in vec(0..3_usize, 2..8),
        operands in vec(select(OPERANDS), 1..6),
    ) {
        let lines: Vec<&str> = order.iter().map(|&kind| kinds[kind % kinds.len()]).collect();
        let text = function_of(&lines, &operands);
        let wanted = reading_each_line(&text);
        prop_assert_eq!(&reading(&text), &wanted);
        prop_assert_eq!(&reading(&text.replace('\n', "\r\n")), &wanted);
    }
}

#[test]
fn a_long_program_reads_as_its_lines_do() {
    let text = random_program(1, 40);
    assert_eq!(reading(&text).unwrap(), reading_each_line(&text).unwrap());
}
