//! What each computing op gives, against results worked out from its definition.

use koine_core::builtins::Builtin;
use koine_core::interpreter::{Interpreter, Weakness};

/// One case a line: `op | operand types -> result types | arguments | result`. A last column names
/// the weakness under which the result is undefined.
const CASES: &str = include_str!("meaning.txt");

fn cases() -> impl Iterator<Item = Vec<&'static str>> {
    let lines = CASES
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| line.split('|').map(str::trim).collect())
}

/// `f32x2` is a vector, and `m2x3` a matrix of `f32`.
fn spelled(types: &str) -> Vec<String> {
    let spell = |short: &str| match (short.strip_prefix('m'), short.split_once('x')) {
        (Some(size), _) => format!("!core.matrix<{size}xf32>"),
        (None, Some((scalar, lanes))) => format!("vector<{lanes}x{scalar}>"),
        (None, None) => short.into(),
    };
    types.split_whitespace().map(spell).collect()
}

fn run(case: &[&str], weakness: Weakness) -> Result<String, String> {
    let (name, properties) = case[0].split_once(' ').unwrap_or((case[0], "{}"));
    let (inputs, outputs) = case[1].split_once("->").unwrap();
    let inputs = spelled(inputs);
    let outputs = spelled(outputs);
    let list = |items: &mut dyn Iterator<Item = String>| items.collect::<Vec<_>>().join(", ");
    let parameters = list(
        &mut inputs
            .iter()
            .enumerate()
            .map(|(index, ty)| format!("%a{index}: {ty}")),
    );
    let operands = list(&mut (0..inputs.len()).map(|index| format!("%a{index}")));
    let count = outputs.len();
    let inputs = inputs.join(", ");
    let results = outputs.join(", ");
    let (returned, gather) = match &outputs[..] {
        [first, second] => (
            format!("!core.struct<Pair (a: {first}, b: {second})>"),
            "\"core.construct\"(%r#0, %r#1)",
        ),
        _ => (results.clone(), "\"core.let\"(%r)"),
    };
    let module = super::module(&format!(
        "core.module allows int8 {{ core.func @f({parameters}) -> {returned} {{
           %r:{count} = \"core.{name}\"({operands}) {properties} : ({inputs}) -> ({results})
           %all = {gather} : ({results}) -> {returned}
           core.return %all : {returned}
         }} }}"
    ));
    let arguments: Vec<serde_json::Value> =
        serde_json::from_str(&format!("[{}]", case[2])).unwrap();
    let outcome = Interpreter::new(&module)
        .unwrap()
        .weaken(weakness)
        .call_with_json("f", &arguments);
    outcome.map_err(|error| error.message().into())
}

#[test]
fn each_op_gives_its_defined_result_unless_a_target_leaves_it_undefined() {
    let mut mistakes = Vec::new();
    for case in cases() {
        let weakness = case
            .get(4)
            .map_or(Weakness::empty(), |name| Weakness::from_name(name).unwrap());
        for others in [Weakness::empty(), weakness.complement()] {
            let found = run(&case, others);
            if found != Ok(format!("[{}]", case[3])) {
                mistakes.push(format!("{case:?} with {others:?} gave {found:?}"));
            }
        }
        if !weakness.is_empty()
            && !run(&case, weakness).is_err_and(|message| message.contains("undefined"))
        {
            mistakes.push(format!("{case:?} was not flagged"));
        }
    }
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

#[test]
fn every_computing_builtin_has_a_case() {
    use Builtin::*;
    let computing = Builtin::all().filter(|builtin| {
        matches!(
            builtin,
            Unary(_) | Binary(_) | Compare(_) | Math(_) | Geometry(_) | Bits(_) | Flag(_) | Pack(_)
        )
    });
    let missing: Vec<_> = computing
        .filter(|builtin| !cases().any(|case| case[0] == builtin.name()))
        .collect();
    assert_eq!(missing, []);
}

#[test]
fn an_undefined_value_may_be_selected_away() {
    let module = super::module(
        "core.module { core.func @f(%x: f32) -> si32 {
           %zero = core.constant 0 : si32
           %is_nan = core.is_nan %x : (f32) -> i1
           %raw = core.convert %x : f32 to si32
           %safe = core.select %is_nan, %zero, %raw : (i1, si32, si32) -> si32
           core.return %safe : si32
         } }",
    );
    let mut interpreter = Interpreter::new(&module).unwrap();
    interpreter.weaken(Weakness::CONVERSIONS);
    assert_eq!(
        interpreter.call("f", &[f32::NAN.into()]),
        Ok(Some(0.into()))
    );
    assert!(
        interpreter
            .call("f", &[1e20_f32.into()])
            .unwrap_err()
            .message()
            .contains("undefined")
    );
}
