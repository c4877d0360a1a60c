//! Seeded random programs of integer arithmetic, memory and nested control flow.
//!
//! Each function mixes the values that it meets into a private variable, so a wrong turn shows in the output.

use super::Program;
use super::source::{Form, Source, list};
use crate::Random;
use koine_core::types::Scalar;

const FUNCTIONS: usize = 6;
const INVOCATIONS: usize = 16;
const DEPTH: u32 = 4;
const OPERATORS: &[&str] = &[
    "add", "sub", "mul", "div", "rem", "and", "or", "xor", "shl", "shr", "min", "max",
];
const WORDS: &[u32] = &[
    0,
    1,
    2,
    3,
    5,
    31,
    32,
    33,
    0x7fff_ffff,
    0x8000_0000,
    0xffff_ffff,
    0x9e37_79b9,
];
const ARRAY: &str = "!core.array<4 x ui32>";
const VECTOR: &str = "!core.ptr<function, vector<4xui32>>";
const CELL: &str = "!core.ptr<function, ui32>";

const PRELUDE: &str = "\
core.global @trace : !core.ptr<private, ui32>
core.func @mix(%value: ui32) -> ui32 {
  %trace = core.address_of @trace : !core.ptr<private, ui32>
  %old = core.load %trace : !core.ptr<private, ui32>
  %prime = core.constant 16777619 : ui32
  %scaled = core.mul %old, %prime : ui32
  %new = core.add %scaled, %value : ui32
  core.store %trace, %new : !core.ptr<private, ui32>
  core.return %new : ui32
}
core.func @exchange(%cell: !core.ptr<function, ui32>, %new: ui32) -> ui32 {
  %old = core.load %cell : !core.ptr<function, ui32>
  core.store %cell, %new : !core.ptr<function, ui32>
  core.return %old : ui32
}";

/// One program of several functions for each seed.
pub fn random_programs(seeds: impl IntoIterator<Item = u64>) -> Vec<Program> {
    seeds.into_iter().map(program).collect()
}

fn program(seed: u64) -> Program {
    let mut writer = Writer {
        source: Source::default(),
        random: Random(seed),
    };
    writer.source.line(PRELUDE);
    for index in 0..FUNCTIONS {
        writer.function(index);
    }
    let Writer {
        mut source,
        mut random,
    } = writer;
    let word = Form::from(Scalar::U32.lanes(1));
    source.start_main();
    let from = source.place(0, "%row", 2);
    let to = source.place(0, "%row", FUNCTIONS);
    let arguments = list([0, 1].map(|index| source.read(word, &from, index)));
    for index in 0..FUNCTIONS {
        let result = source.value(format_args!(
            "call @random_{index}({arguments}) : (ui32, ui32) -> ui32"
        ));
        let trace = source.value(format_args!("call @mix({result}) : (ui32) -> ui32"));
        source.write(word, &to, index, &trace);
    }
    source.line("core.return\n}");
    let input = (0..INVOCATIONS)
        .flat_map(|_| [random.pick(WORDS), random.word() as u32])
        .collect();
    let (text, scalars) = source.finish();
    let output_words = INVOCATIONS * FUNCTIONS;
    Program {
        name: format!("random_{seed}"),
        text,
        scalars,
        input,
        output_words,
        invocations: INVOCATIONS as u32,
        tables: Vec::new(),
        expected: Default::default(),
    }
}

/// A terminator: its name, a value that it must pass first, and how many others it takes.
#[derive(Clone)]
struct Exit(&'static str, Option<String>, usize);

/// What a block can use.
#[derive(Clone, Default)]
struct Scope {
    depth: u32,
    values: Vec<String>,
    arrays: Vec<String>,
    vectors: Vec<String>,
    exits: Vec<Exit>,
}

impl Scope {
    /// The scope of a block inside, from which only the exits called `kept` can still be taken.
    fn inside(&self, kept: &[&str]) -> Self {
        let exits = self
            .exits
            .iter()
            .filter(|exit| kept.contains(&exit.0))
            .cloned()
            .collect();
        Self {
            depth: self.depth + 1,
            exits,
            ..self.clone()
        }
    }
}

struct Writer {
    source: Source,
    random: Random,
}

fn words(count: usize) -> String {
    list(vec!["ui32"; count])
}

impl Writer {
    fn function(&mut self, index: usize) {
        self.source.line(format_args!(
            "core.func @random_{index}(%x: ui32, %y: ui32) -> ui32 {{"
        ));
        let exit = Exit("return", None, 1);
        let mut scope = Scope {
            values: vec!["%x".into(), "%y".into()],
            exits: vec![exit.clone()],
            ..Scope::default()
        };
        self.declare(&mut scope);
        self.statements(&mut scope);
        self.end(&scope, exit);
    }

    fn value(&mut self, scope: &Scope) -> String {
        self.random
            .pick(&scope.values[scope.values.len().saturating_sub(6)..])
    }

    /// A value from 0 to 3.
    fn small(&mut self, scope: &Scope) -> String {
        let value = self.value(scope);
        let mask = self.source.word(3);
        self.source
            .value(format_args!("and {value}, {mask} : ui32"))
    }

    fn declare(&mut self, scope: &mut Scope) {
        scope.arrays.push(
            self.source
                .value(format_args!("var : !core.ptr<function, {ARRAY}>")),
        );
        scope
            .vectors
            .push(self.source.value(format_args!("var : {VECTOR}")));
    }

    fn statements(&mut self, scope: &mut Scope) {
        for _ in 0..(DEPTH - scope.depth).div_ceil(2) as usize + 1 + self.random.below(3) {
            let made = match self.random.below(if scope.depth < DEPTH { 10 } else { 6 }) {
                0 => {
                    self.declare(scope);
                    Vec::new()
                }
                1..=3 => vec![self.arithmetic(scope)],
                4 | 5 => vec![self.memory(scope)],
                6 | 7 => self.branch(scope),
                8 => self.switch(scope),
                _ => self.repeat(scope),
            };
            scope.values.extend(made);
        }
        let value = self.value(scope);
        scope.values.push(
            self.source
                .value(format_args!("call @mix({value}) : (ui32) -> ui32")),
        );
    }

    /// Fills a block, which mostly ends in `usual`.
    fn block(&mut self, mut scope: Scope, usual: Exit) {
        self.statements(&mut scope);
        let is_early = !scope.exits.is_empty() && self.random.below(4) == 0;
        let exit = if is_early {
            self.random.pick(&scope.exits)
        } else {
            usual
        };
        self.end(&scope, exit);
    }

    fn end(&mut self, scope: &Scope, Exit(name, first, count): Exit) {
        let values: Vec<_> = first
            .into_iter()
            .chain((0..count).map(|_| self.value(scope)))
            .collect();
        let operands = if values.is_empty() {
            String::new()
        } else {
            format!(" {} : {}", list(&values), words(values.len()))
        };
        self.source.line(format_args!("core.{name}{operands}\n}}"));
    }

    /// Starts a construct with up to two results.
    fn start(&mut self, head: String) -> Vec<String> {
        let results: Vec<_> = (0..self.random.below(3))
            .map(|_| self.source.name())
            .collect();
        self.source.line(match results.len() {
            0 => format!("core.{head}"),
            count => format!("{} = core.{head} -> {}", list(&results), words(count)),
        });
        results
    }

    fn arithmetic(&mut self, scope: &Scope) -> String {
        let operator = self.random.pick(OPERATORS);
        let left = self.value(scope);
        let right = if self.random.below(3) == 0 {
            self.source.word(self.random.pick(WORDS))
        } else {
            self.value(scope)
        };
        if self.random.below(2) == 0 {
            return self
                .source
                .value(format_args!("{operator} {left}, {right} : ui32"));
        }
        let operands = list([left, right].map(|value| {
            self.source
                .value(format_args!("bitcast {value} : ui32 to si32"))
        }));
        let result = self
            .source
            .value(format_args!("{operator} {operands} : si32"));
        self.source
            .value(format_args!("bitcast {result} : si32 to ui32"))
    }

    fn memory(&mut self, scope: &Scope) -> String {
        let index = self.small(scope);
        let other = self.small(scope);
        let value = self.value(scope);
        if self.random.below(3) == 0 {
            let vector = self.random.pick(&scope.vectors);
            self.source.line(format_args!(
                "core.store_element {vector}[{index}], {value} : {VECTOR}, ui32"
            ));
            return self.source.value(format_args!(
                "load_element {vector}[{other}] : {VECTOR}, ui32"
            ));
        }
        let array = self.random.pick(&scope.arrays);
        let pointer = format!("!core.ptr<function, {ARRAY}>");
        let before = self.source.value(format_args!("load {array} : {pointer}"));
        let cell = self.source.value(format_args!(
            "access {array}[{index}] : ({pointer}, ui32) -> {CELL}"
        ));
        let old = self.source.value(format_args!(
            "call @exchange({cell}, {value}) : ({CELL}, ui32) -> ui32"
        ));
        let copied = self.source.value(format_args!(
            "access {before}[{other}] : ({ARRAY}, ui32) -> ui32"
        ));
        self.source
            .value(format_args!("add {old}, {copied} : ui32"))
    }

    fn branch(&mut self, scope: &Scope) -> Vec<String> {
        let left = self.small(scope);
        let right = self.source.word(2);
        let condition = self
            .source
            .value(format_args!("lt {left}, {right} : (ui32, ui32) -> i1"));
        let results = self.start(format!("if {condition}"));
        let has_else = !results.is_empty() || self.random.below(2) == 0;
        for opening in ["{", "else {"].into_iter().take(1 + usize::from(has_else)) {
            self.source.line(opening);
            self.block(
                scope.inside(&["return", "continue", "exit_loop", "exit_switch"]),
                Exit("exit_if", None, results.len()),
            );
        }
        results
    }

    fn switch(&mut self, scope: &Scope) -> Vec<String> {
        let selector = self.small(scope);
        let results = self.start(format!("switch {selector} : ui32"));
        let mut inner = scope.inside(&["return", "continue"]);
        let exit = Exit("exit_switch", None, results.len());
        inner.exits.push(exit.clone());
        for cases in self.random.pick::<&[&str]>(&[
            &["default"],
            &["0, 3", "default"],
            &["2", "1, default", "0"],
        ]) {
            self.source.line(format_args!("case {cases} {{"));
            self.block(inner.clone(), exit.clone());
        }
        results
    }

    /// Opens a block of a loop, and returns its counter. The two other arguments join `scope`.
    fn open_loop_block(&mut self, scope: &mut Scope, opening: &str) -> String {
        let [counter, first, second] = [(); 3].map(|()| self.source.name());
        self.source.line(format_args!(
            "{opening}\n^bb0({counter}: ui32, {first}: ui32, {second}: ui32):"
        ));
        scope.values.extend([first, second]);
        counter
    }

    fn is_zero(&mut self, counter: &str) -> String {
        let zero = self.source.word(0);
        self.source
            .value(format_args!("eq {counter}, {zero} : (ui32, ui32) -> i1"))
    }

    fn less_one(&mut self, counter: &str) -> String {
        let one = self.source.word(1);
        self.source
            .value(format_args!("sub {counter}, {one} : ui32"))
    }

    /// A loop that counts down, and tests its counter either first or in `continuing`.
    fn repeat(&mut self, scope: &Scope) -> Vec<String> {
        let initial = list([self.small(scope), self.value(scope), self.value(scope)]);
        let results = self.start(format!("loop ({initial} : {})", words(3)));
        let mut body = scope.inside(&["return"]);
        let leave = Exit("exit_loop", None, results.len());
        let mut counter = self.open_loop_block(&mut body, "{");
        let tests_first = self.random.below(2) == 0;
        if tests_first {
            let is_done = self.is_zero(&counter);
            self.source.line(format_args!("core.if {is_done} {{"));
            self.end(&body, leave.clone());
            counter = self.less_one(&counter);
        }
        let go_on = Exit("continue", Some(counter), 2);
        body.exits.extend([leave, go_on.clone()]);
        self.block(body, go_on);
        if !tests_first || self.random.below(2) == 0 {
            self.continuing(scope.inside(&[]), (!tests_first).then_some(results.len()));
        }
        results
    }

    /// It ends the loop, with this many results, if `results` is given. The carried values change places.
    fn continuing(&mut self, mut scope: Scope, results: Option<usize>) {
        let counter = self.open_loop_block(&mut scope, "continuing {");
        let swapped = list(scope.values.iter().rev().take(2));
        self.statements(&mut scope);
        let Some(count) = results else {
            return self.source.line(format_args!(
                "core.next_iteration {counter}, {swapped} : {}\n}}",
                words(3)
            ));
        };
        let is_done = self.is_zero(&counter);
        let next = self.less_one(&counter);
        let values = list((0..count).map(|_| self.value(&scope)));
        let exit = if count == 0 {
            String::new()
        } else {
            format!("exit({values} : {})", words(count))
        };
        self.source.line(format_args!(
            "core.break_if {is_done} next({next}, {swapped} : {}) {exit}\n}}",
            words(3)
        ));
    }
}
