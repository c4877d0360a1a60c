//! Programs that try every op that computes, at every type, on edge values.

use super::signatures::{Computation, Signature, computing_builtins, signatures};
use super::source::{Form, Source, list, scalar_name};
use super::{Program, accuracy, core_context, edge_values};
use koine_core::Number;
use koine_core::types::Scalar;
use std::sync::LazyLock;

/// The part of the output that holds the results of one signature: a row for each invocation.
#[derive(Clone, Debug)]
pub(super) struct Table {
    signature: Signature,
    rows: Vec<Vec<Vec<Number>>>,
    start: usize,
}

/// One program for each scalar type. What needs `f64` is all in that type's program.
///
/// The tests of a process share them, so that each is written and interpreted once.
pub fn edge_programs() -> &'static [Program] {
    static PROGRAMS: LazyLock<Vec<Program>> = LazyLock::new(programs);
    &PROGRAMS
}

fn programs() -> Vec<Program> {
    let context = core_context();
    let mut groups = Scalar::ALL.map(|scalar| (scalar, signatures(&context, scalar)));
    let mut doubles = Vec::new();
    let is_double = |form: &Form| form.column.scalar == Scalar::F64;
    for signature in groups
        .iter_mut()
        .filter(|(scalar, _)| *scalar != Scalar::F64)
        .flat_map(|(_, all)| all)
    {
        let ops = signature
            .ops
            .extract_if(.., |(_, results)| results.iter().any(is_double))
            .collect();
        doubles.push(Signature {
            ops,
            ..signature.clone()
        });
    }
    for (_, all) in groups
        .iter_mut()
        .filter(|(scalar, _)| *scalar == Scalar::F64)
    {
        all.append(&mut doubles);
    }
    for builtin in computing_builtins() {
        let mut ops = groups
            .iter()
            .flat_map(|(_, all)| all)
            .flat_map(|signature| &signature.ops);
        assert!(
            ops.any(|(op, _)| *op == Computation::Builtin(builtin)),
            "no program tries `{}`",
            builtin.name()
        );
    }
    groups
        .into_iter()
        .map(|(scalar, all)| program(format!("edges_{}", scalar_name(scalar)), all))
        .collect()
}

fn program(name: String, signatures: Vec<Signature>) -> Program {
    let mut source = Source::default();
    let mut input = Vec::new();
    let mut output_words = 0;
    let mut tables = Vec::new();
    source.start_main();
    for signature in signatures
        .into_iter()
        .filter(|signature| !signature.ops.is_empty())
    {
        let table = Table {
            rows: edge_values::rows(&signature),
            signature,
            start: output_words,
        };
        table.write_ops(&mut source, input.len());
        for number in table.rows.iter().flatten().flatten() {
            input.extend(
                (0..number.scalar().width().div_ceil(32))
                    .map(|word| (number.bits() >> (32 * word)) as u32),
            );
        }
        output_words += table.rows.len() * table.row_words();
        tables.push(table);
    }
    source.line("core.return\n}");
    let (text, scalars) = source.finish();
    let invocations = tables
        .iter()
        .map(|table| table.rows.len() as u32)
        .max()
        .unwrap_or(0);
    Program {
        name,
        text,
        scalars,
        input,
        output_words,
        invocations,
        tables,
        expected: Default::default(),
    }
}

impl Table {
    fn row_words(&self) -> usize {
        self.signature.results().map(Form::words).sum()
    }

    fn write_ops(&self, source: &mut Source, input_start: usize) {
        let forms = &self.signature.operands;
        let count = source.word(self.rows.len());
        let is_inside = source.value(format_args!("lt %row, {count} : (ui32, ui32) -> i1"));
        source.line(format_args!("core.if {is_inside} {{"));
        let from = source.place(
            input_start,
            "%row",
            forms.iter().map(|form| form.words()).sum(),
        );
        let to = source.place(self.start, "%row", self.row_words());
        let mut read = 0;
        let mut written = 0;
        let operands = list(forms.iter().map(|&form| {
            read += form.words();
            source.read(form, &from, read - form.words())
        }));
        for (op, results) in &self.signature.ops {
            let names: Vec<_> = results.iter().map(|_| source.name()).collect();
            source.line(format_args!(
                "{} = {}",
                list(&names),
                self.spell(*op, &operands, results)
            ));
            for (name, &form) in names.iter().zip(results) {
                source.write(form, &to, written, name);
                written += form.words();
            }
        }
        source.line("core.exit_if\n}");
    }

    fn spell(&self, op: Computation, operands: &str, results: &[Form]) -> String {
        let from = list(&self.signature.operands);
        let to = list(results);
        match op {
            Computation::Builtin(builtin) => {
                format!("core.{} {operands} : ({from}) -> ({to})", builtin.name())
            }
            Computation::Convert => format!("core.convert {operands} : {from} to {to}"),
            Computation::Bitcast => format!("core.bitcast {operands} : {from} to {to}"),
        }
    }

    /// A line for each result of an op that is wrong in some row, or that no row could judge.
    pub(super) fn faults(&self, expected: &[u32], found: &[u32]) -> Vec<String> {
        let mut faults = Vec::new();
        let mut column = self.start;
        for (op, results) in &self.signature.ops {
            for &form in results {
                let verdicts = self.rows.iter().enumerate().flat_map(|(row, operands)| {
                    let at = column + row * self.row_words();
                    let lanes = decode(form, &expected[at..])
                        .zip(decode(form, &found[at..]))
                        .enumerate();
                    lanes.filter_map(move |(lane, (expected, found))| {
                        let is_right = accuracy::judge(*op, operands, lane, expected, found)?;
                        Some((is_right, operands, lane, expected, found))
                    })
                });
                let verdicts: Vec<_> = verdicts.collect();
                if verdicts.is_empty() {
                    faults.push(format!("{} was never judged", self.spell(*op, "", results)));
                }
                if let Some((_, operands, lane, expected, found)) =
                    verdicts.into_iter().find(|verdict| !verdict.0)
                {
                    let operands = list(
                        operands
                            .iter()
                            .map(|numbers| format!("[{}]", list(numbers.iter().map(show)))),
                    );
                    let op = self.spell(*op, &operands, results);
                    faults.push(format!(
                        "{op} gives {} in lane {lane}, not {}",
                        show(&found),
                        show(&expected)
                    ));
                }
                column += form.words();
            }
        }
        faults
    }
}

fn decode(form: Form, words: &[u32]) -> impl Iterator<Item = Number> {
    let join = |words: &[u32]| {
        words
            .iter()
            .rfold(0, |bits, &word| bits << 32 | u64::from(word))
    };
    words[..form.words()]
        .chunks(form.words() / form.numbers())
        .map(move |words| Number::from_bits(form.column.scalar, join(words)))
}

fn show(number: &Number) -> String {
    if number.scalar().is_float() {
        format!("{:?}", number.as_float())
    } else {
        number.as_int().to_string()
    }
}
