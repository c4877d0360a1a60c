//! Random programs in the standard dialects that do nothing undefined.

use crate::Random;

const OPERATORS: &[&str] = &[
    "addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui",
];
const EDGES: &[i64] = &[0, 1, -1, 2, 31, 128, i32::MAX as i64, i32::MIN as i64];
/// How many functions may be called. More would make the running time grow with the square of the size.
const CALLEES: usize = 4;

/// A module of `functions` functions, and a `@main` that prints what each gives for two pairs of numbers.
pub fn random_program(seed: u64, functions: usize) -> String {
    let mut writer = Writer {
        random: Random(seed),
        text: String::new(),
        names: 0,
        callees: 0,
        scope: Vec::new(),
    };
    let inputs = [0, 13, 22, 28].map(|shift| writer.random.word() as i32 >> shift);
    writer.line(&format!(
        "memref.global \"private\" @inputs : memref<4xi32> = dense<{inputs:?}>"
    ));
    for function in 0..functions {
        writer.line(&format!(
            "func.func private @f{function}(%a: i32, %b: i32) -> i32 {{"
        ));
        let result = writer.block(&["%a", "%b"], 2);
        writer.line(&format!("return {result} : i32\n}}"));
        writer.callees = CALLEES.min(function + 1);
    }
    writer.line("func.func @main() {\n%inputs = memref.get_global @inputs : memref<4xi32>");
    for position in 0..inputs.len() {
        let input = writer.value(&format!("affine.load %inputs[{position}] : memref<4xi32>"));
        writer.scope.push(input);
    }
    for function in (0..functions).chain(0..functions) {
        let result = writer.call(function);
        writer.line(&format!("vector.print {result} : i32"));
    }
    writer.line("return\n}");
    writer.text
}

struct Writer {
    random: Random,
    text: String,
    names: usize,
    callees: usize,
    /// The `i32` values that can be used.
    scope: Vec<String>,
}

impl Writer {
    fn line(&mut self, line: &str) {
        self.text.push_str(line);
        self.text.push('\n');
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn value(&mut self, op: &str) -> String {
        let name = self.name();
        self.line(&format!("{name} = {op}"));
        name
    }

    fn constant(&mut self, number: i64, ty: &str) -> String {
        self.value(&format!("arith.constant {number} : {ty}"))
    }

    fn binary(&mut self, operator: &str, left: &str, right: &str) -> String {
        self.value(&format!("arith.{operator} {left}, {right} : i32"))
    }

    /// One of the latest values, or a constant.
    fn operand(&mut self) -> String {
        if self.random.one_in(4) {
            let number = if self.random.one_in(3) {
                self.random.below(200) as i64 - 100
            } else {
                self.random.pick(EDGES)
            };
            return self.constant(number, "i32");
        }
        self.random
            .pick(&self.scope[self.scope.len().saturating_sub(5)..])
    }

    /// A value from 0 to `mask`.
    fn small(&mut self, mask: i64) -> String {
        let value = self.operand();
        let mask = self.constant(mask, "i32");
        self.binary("andi", &value, &mask)
    }

    fn index(&mut self, mask: i64) -> String {
        let value = self.small(mask);
        self.value(&format!("arith.index_cast {value} : i32 to index"))
    }

    fn condition(&mut self) -> String {
        let predicate = self.random.pick(&["eq", "ne", "slt", "sge", "ugt", "ule"]);
        let [left, right] = [self.operand(), self.operand()];
        self.value(&format!("arith.cmpi {predicate}, {left}, {right} : i32"))
    }

    /// Some statements that can also use `arguments`, and a value that depends on the last three.
    fn block(&mut self, arguments: &[&str], depth: u32) -> String {
        let outer = self.scope.len();
        self.scope
            .extend(arguments.iter().map(|&argument| argument.to_owned()));
        for _ in 0..2 + self.random.below(4) {
            let value = if depth > 0 && self.random.below(5) < 2 {
                self.nested(depth - 1)
            } else {
                self.simple(depth)
            };
            self.scope.push(value);
        }
        let [a, b, c] = [1, 2, 3].map(|back| self.scope[self.scope.len() - back].clone());
        self.scope.truncate(outer);
        let mixed = self.binary("xori", &b, &c);
        self.binary("subi", &a, &mixed)
    }

    fn yielding(&mut self, arguments: &[&str], depth: u32, close: &str) {
        let result = self.block(arguments, depth);
        self.line(&format!("scf.yield {result} : i32\n{close}"));
    }

    fn call(&mut self, function: usize) -> String {
        let [left, right] = [self.operand(), self.operand()];
        self.value(&format!(
            "func.call @f{function}({left}, {right}) : (i32, i32) -> i32"
        ))
    }

    fn simple(&mut self, depth: u32) -> String {
        match self.random.below(10) {
            0 if depth > 1 && self.callees > 0 => {
                let callee = self.random.below(self.callees);
                self.call(callee)
            }
            1 => {
                let operator = self.random.pick(&["shli", "shrsi", "shrui"]);
                let [value, amount] = [self.operand(), self.small(31)];
                self.binary(operator, &value, &amount)
            }
            2 => self.division(),
            3 => {
                let [condition, left, right] = [self.condition(), self.operand(), self.operand()];
                self.value(&format!("arith.select {condition}, {left}, {right} : i32"))
            }
            4 => self.floats(),
            5 => self.lanes(),
            6 => self.widths(),
            _ => {
                let operator = self.random.pick(OPERATORS);
                let [left, right] = [self.operand(), self.operand()];
                self.binary(operator, &left, &right)
            }
        }
    }

    /// The divisor is neither 0 nor -1.
    fn division(&mut self) -> String {
        let operator = self.random.pick(&[
            "divsi",
            "divui",
            "remsi",
            "remui",
            "floordivsi",
            "ceildivsi",
        ]);
        let least = self.random.pick(&[1, 3, -9]);
        let [dividend, spread, least] =
            [self.operand(), self.small(7), self.constant(least, "i32")];
        let divisor = self.binary("addi", &spread, &least);
        self.binary(operator, &dividend, &divisor)
    }

    /// Every result is exact.
    fn floats(&mut self) -> String {
        let [left, right] = [self.small(511), self.small(63)]
            .map(|value| self.value(&format!("arith.uitofp {value} : i32 to f32")));
        let operator = self.random.pick(&["addf", "subf", "mulf", "maximumf"]);
        let combined = self.value(&format!("arith.{operator} {left}, {right} : f32"));
        let factor = self.random.pick(&["0.5", "-0.75", "1.0"]);
        let factor = self.value(&format!("arith.constant {factor} : f32"));
        let scaled = self.value(&format!("arith.mulf {combined}, {factor} : f32"));
        let function = self
            .random
            .pick(&["math.floor", "math.ceil", "math.absf", "arith.negf"]);
        let shaped = self.value(&format!("{function} {scaled} : f32"));
        self.value(&format!("arith.fptosi {shaped} : f32 to i32"))
    }

    fn lanes(&mut self) -> String {
        let [everywhere, somewhere] = [self.operand(), self.operand()];
        let [lane, taken] = [self.random.below(4), self.random.below(4)];
        let numbers = [(); 4].map(|()| self.random.below(9) as i32 - 4);
        let operator = self.random.pick(OPERATORS);
        let spread = self.value(&format!(
            "vector.broadcast {everywhere} : i32 to vector<4xi32>"
        ));
        let changed = self.value(&format!(
            "vector.insert {somewhere}, {spread}[{lane}] : i32 into vector<4xi32>"
        ));
        let fixed = self.value(&format!(
            "arith.constant dense<{numbers:?}> : vector<4xi32>"
        ));
        let lanes = self.value(&format!(
            "arith.{operator} {changed}, {fixed} : vector<4xi32>"
        ));
        if self.random.one_in(2) {
            return self.value(&format!(
                "vector.extract {lanes}[{taken}] : i32 from vector<4xi32>"
            ));
        }
        self.value(&format!(
            "vector.reduction <xor>, {lanes} : vector<4xi32> into i32"
        ))
    }

    fn widths(&mut self) -> String {
        let operand = self.operand();
        let extension = self.random.pick(&["extsi", "extui"]);
        let narrow = self.value(&format!("arith.trunci {operand} : i32 to i16"));
        let wide = self.value(&format!("arith.{extension} {narrow} : i16 to i64"));
        let [factor, shift] = [self.constant(0x1_0000_0fed, "i64"), self.constant(9, "i64")];
        let product = self.value(&format!("arith.muli {wide}, {factor} : i64"));
        let shifted = self.value(&format!("arith.shrsi {product}, {shift} : i64"));
        self.value(&format!("arith.trunci {shifted} : i64 to i32"))
    }

    fn nested(&mut self, depth: u32) -> String {
        match self.random.below(6) {
            0 => {
                let condition = self.condition();
                let result = self.value(&format!("scf.if {condition} -> i32 {{"));
                self.yielding(&[], depth, "} else {");
                self.yielding(&[], depth, "}");
                result
            }
            1 => {
                let index = self.index(3);
                let result = self.value(&format!("scf.index_switch {index} -> i32\ncase 1 {{"));
                for close in ["} case 3 {", "} default {", "}"] {
                    self.yielding(&[], depth, close);
                }
                result
            }
            2 => self.counted_loop(depth),
            3 => self.tested_loop(depth),
            4 => self.variable(depth),
            _ => self.table(),
        }
    }

    fn counted_loop(&mut self, depth: u32) -> String {
        let step = 1 + self.random.below(3) as i64;
        let [lower, upper, step, first] = [
            self.index(1),
            self.index(7),
            self.constant(step, "index"),
            self.operand(),
        ];
        let [counter, carried] = [self.name(), self.name()];
        let result = self.value(&format!("scf.for {counter} = {lower} to {upper} step {step} iter_args({carried} = {first}) -> i32 {{"));
        let trip = self.value(&format!("arith.index_cast {counter} : index to i32"));
        self.yielding(&[&trip, &carried], depth, "}");
        result
    }

    fn tested_loop(&mut self, depth: u32) -> String {
        let [trips, first] = [self.small(3), self.operand()];
        let [result, left, carried, still_left, still_carried] = [(); 5].map(|()| self.name());
        self.line(&format!("{result}:2 = scf.while ({left} = {trips}, {carried} = {first}) : (i32, i32) -> (i32, i32) {{"));
        let zero = self.constant(0, "i32");
        let goes_on = self.value(&format!("arith.cmpi ne, {left}, {zero} : i32"));
        self.line(&format!(
            "scf.condition({goes_on}) {left}, {carried} : i32, i32"
        ));
        self.line(&format!(
            "}} do {{\n^bb0({still_left}: i32, {still_carried}: i32):"
        ));
        let one = self.constant(1, "i32");
        let [fewer, next] = [
            self.binary("subi", &still_left, &one),
            self.block(&[&still_carried], depth),
        ];
        self.line(&format!("scf.yield {fewer}, {next} : i32, i32\n}}"));
        format!("{result}#1")
    }

    /// A variable that a choice or a loop changes.
    fn variable(&mut self, depth: u32) -> String {
        let [variable, first] = [self.value("memref.alloca() : memref<i32>"), self.operand()];
        self.line(&format!("memref.store {first}, {variable}[] : memref<i32>"));
        let head = if self.random.one_in(3) {
            format!("affine.for {} = 0 to 2 {{", self.name())
        } else {
            format!("scf.if {} {{", self.condition())
        };
        self.line(&head);
        let old = self.value(&format!("memref.load {variable}[] : memref<i32>"));
        let new = self.block(&[&old], depth);
        self.line(&format!(
            "memref.store {new}, {variable}[] : memref<i32>\n}}"
        ));
        self.value(&format!("memref.load {variable}[] : memref<i32>"))
    }

    fn table(&mut self) -> String {
        let [table, counter] = [self.value("memref.alloca() : memref<4xi32>"), self.name()];
        self.line(&format!("affine.for {counter} = 0 to 4 {{"));
        let position = self.value(&format!("arith.index_cast {counter} : index to i32"));
        let entry = self.block(&[&position], 0);
        self.line(&format!(
            "affine.store {entry}, {table}[({counter} * 3 + 1) mod 4] : memref<4xi32>\n}}"
        ));
        let index = self.index(3);
        self.value(&format!("memref.load {table}[{index}] : memref<4xi32>"))
    }
}
