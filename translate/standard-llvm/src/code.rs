//! The text of a function, one instruction after another.

use crate::types::{I1, I32, I64, LlvmType, comma_separated};
use std::collections::BTreeMap;
use std::fmt::{self, Write};

/// A value as an instruction takes it. It prints with its type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Operand {
    pub(crate) ty: LlvmType,
    pub(crate) text: String,
}

impl Operand {
    pub(crate) fn new(ty: LlvmType, text: impl fmt::Display) -> Self {
        Self {
            ty,
            text: text.to_string(),
        }
    }

    pub(crate) fn index(number: i64) -> Self {
        Self::new(I64, number)
    }

    pub(crate) fn poison(ty: LlvmType) -> Self {
        Self::new(ty, "poison")
    }

    pub(crate) fn null() -> Self {
        Self::new(LlvmType::Pointer, "null")
    }

    /// A scalar whose text is `lane`, or a vector with that in each lane.
    pub(crate) fn splat(ty: &LlvmType, lane: impl fmt::Display) -> Self {
        match ty.lane_count() {
            Some(count) => Self::vector(ty.scalar(), (0..count).map(|_| &lane)),
            None => Self::new(ty.clone(), lane),
        }
    }

    /// A vector of constants.
    pub(crate) fn vector(
        element: &LlvmType,
        lanes: impl IntoIterator<Item = impl fmt::Display>,
    ) -> Self {
        let lanes: Vec<_> = lanes
            .into_iter()
            .map(|lane| format!("{element} {lane}"))
            .collect();
        Self::new(
            element.clone().lanes(lanes.len() as u64),
            format_args!("<{}>", lanes.join(", ")),
        )
    }

    /// Whether it is this very number.
    fn is(&self, number: &str) -> bool {
        self.text == number
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.text)
    }
}

/// `bytes` between quotes, with escapes.
pub(crate) fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => text.push(char::from(byte)),
            _ => text += &format!("\\{byte:02X}"),
        }
    }
    text + "\""
}

/// `@name`
pub(crate) fn symbol(name: &[u8]) -> String {
    match str::from_utf8(name) {
        Ok(plain) if koine_ir::syntax::is_bare_identifier(plain) => format!("@{plain}"),
        _ => format!("@{}", quoted(name)),
    }
}

/// What the functions need beside themselves.
#[derive(Debug, Default)]
pub(crate) struct Needs {
    /// The declaration of each function of LLVM or of the C library, by its symbol.
    pub(crate) declarations: BTreeMap<String, String>,
    /// The number of each string.
    pub(crate) strings: BTreeMap<Vec<u8>, usize>,
}

/// The name of a block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Label(usize);

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%b{}", self.0)
    }
}

/// An argument of a block, and what each branch passes to it.
#[derive(Debug)]
struct Phi {
    result: Operand,
    incoming: Vec<String>,
}

#[derive(Debug, Default)]
struct BasicBlock {
    phis: Vec<Phi>,
    instructions: String,
}

/// The body of a function that is being written.
#[derive(Debug)]
pub(crate) struct Code<'n> {
    needs: &'n mut Needs,
    blocks: Vec<BasicBlock>,
    current: Label,
    value_count: usize,
}

/// Blocks.
impl<'n> Code<'n> {
    pub(crate) fn new(needs: &'n mut Needs) -> Self {
        Self {
            needs,
            blocks: vec![BasicBlock::default()],
            current: Label(0),
            value_count: 0,
        }
    }

    /// A name that nothing defines yet.
    pub(crate) fn fresh(&mut self, ty: LlvmType) -> Operand {
        self.value_count += 1;
        Operand::new(ty, format_args!("%v{}", self.value_count))
    }

    /// A new block with arguments of these types.
    pub(crate) fn block(&mut self, types: impl IntoIterator<Item = LlvmType>) -> Label {
        let phis = types
            .into_iter()
            .map(|ty| Phi {
                result: self.fresh(ty),
                incoming: Vec::new(),
            })
            .collect();
        self.blocks.push(BasicBlock {
            phis,
            instructions: String::new(),
        });
        Label(self.blocks.len() - 1)
    }

    /// Makes new instructions go to `block`, and gives its arguments.
    pub(crate) fn enter(&mut self, block: Label) -> Vec<Operand> {
        self.current = block;
        self.blocks[block.0]
            .phis
            .iter()
            .map(|phi| phi.result.clone())
            .collect()
    }

    pub(crate) fn jump(&mut self, target: Label, arguments: &[Operand]) {
        for (phi, argument) in self.blocks[target.0].phis.iter_mut().zip(arguments) {
            phi.incoming
                .push(format!("[ {}, {} ]", argument.text, self.current));
        }
        self.line(format_args!("br label {target}"));
    }

    /// A block without arguments that leads to `target`. A `phi` cannot tell two edges from one block apart.
    pub(crate) fn edge(&mut self, target: Label, arguments: &[Operand]) -> Label {
        if arguments.is_empty() {
            return target;
        }
        let source = self.current;
        let edge = self.block([]);
        self.enter(edge);
        self.jump(target, arguments);
        self.enter(source);
        edge
    }

    pub(crate) fn branch(&mut self, condition: &Operand, if_true: Label, if_false: Label) {
        self.line(format_args!(
            "br {condition}, label {if_true}, label {if_false}"
        ));
    }

    /// Runs `body` for as long as `test` holds. Both get the carried values, and the last of those are the results.
    pub(crate) fn repeat(
        &mut self,
        initial: &[Operand],
        test: impl FnOnce(&mut Self, &[Operand]) -> Operand,
        body: impl FnOnce(&mut Self, &[Operand]) -> Vec<Operand>,
    ) -> Vec<Operand> {
        let head = self.block(initial.iter().map(|value| value.ty.clone()));
        let inside = self.block([]);
        let after = self.block([]);
        self.jump(head, initial);
        let carried = self.enter(head);
        let goes_on = test(self, &carried);
        self.branch(&goes_on, inside, after);
        self.enter(inside);
        let next = body(self, &carried);
        self.jump(head, &next);
        self.enter(after);
        carried
    }

    /// The blocks, between braces.
    pub(crate) fn finish(self) -> String {
        let mut text = String::from("{\n");
        for (number, block) in self.blocks.into_iter().enumerate() {
            text += &format!("b{number}:\n");
            for Phi { result, incoming } in block.phis {
                text += &format!(
                    "  {} = phi {} {}\n",
                    result.text,
                    result.ty,
                    incoming.join(", ")
                );
            }
            text += &block.instructions;
        }
        text + "}\n"
    }
}

/// Instructions.
impl Code<'_> {
    /// One without a result.
    pub(crate) fn line(&mut self, instruction: fmt::Arguments<'_>) {
        writeln!(self.blocks[self.current.0].instructions, "  {instruction}")
            .expect("a string takes any text");
    }

    /// One with a result of the type `ty`.
    pub(crate) fn value(&mut self, ty: LlvmType, instruction: fmt::Arguments<'_>) -> Operand {
        let result = self.fresh(ty);
        self.line(format_args!("{} = {instruction}", result.text));
        result
    }

    pub(crate) fn binary(&mut self, opcode: &str, left: &Operand, right: &Operand) -> Operand {
        self.value(
            left.ty.clone(),
            format_args!("{opcode} {left}, {}", right.text),
        )
    }

    pub(crate) fn add(&mut self, left: &Operand, right: &Operand) -> Operand {
        match (left.is("0"), right.is("0")) {
            (true, _) => right.clone(),
            (_, true) => left.clone(),
            _ => self.binary("add", left, right),
        }
    }

    pub(crate) fn multiply(&mut self, left: &Operand, right: &Operand) -> Operand {
        if left.is("1") || right.is("0") {
            right.clone()
        } else if right.is("1") || left.is("0") {
            left.clone()
        } else {
            self.binary("mul", left, right)
        }
    }

    /// `test` is an opcode and a predicate, such as `icmp eq`.
    pub(crate) fn compare(&mut self, test: &str, left: &Operand, right: &Operand) -> Operand {
        self.value(
            left.ty.with_scalar(I1),
            format_args!("{test} {left}, {}", right.text),
        )
    }

    pub(crate) fn select(
        &mut self,
        condition: &Operand,
        if_true: &Operand,
        if_false: &Operand,
    ) -> Operand {
        self.value(
            if_true.ty.clone(),
            format_args!("select {condition}, {if_true}, {if_false}"),
        )
    }

    /// It leaves a value that has the type already.
    pub(crate) fn cast(&mut self, opcode: &str, value: &Operand, ty: LlvmType) -> Operand {
        if value.ty == ty {
            return value.clone();
        }
        self.value(ty.clone(), format_args!("{opcode} {value} to {ty}"))
    }

    /// Cuts an integer down, or widens it by the opcode `extend`.
    pub(crate) fn resize(&mut self, extend: &str, value: &Operand, ty: LlvmType) -> Operand {
        self.cast(
            if ty.width() < value.ty.width() {
                "trunc"
            } else {
                extend
            },
            value,
            ty,
        )
    }

    pub(crate) fn field(&mut self, aggregate: &Operand, path: &[usize]) -> Operand {
        let mut ty = &aggregate.ty;
        for &step in path {
            ty = match ty {
                LlvmType::Struct(fields) => &fields[step],
                LlvmType::Array(_, element) => element,
                _ => ty,
            };
        }
        self.value(
            ty.clone(),
            format_args!("extractvalue {aggregate}, {}", comma_separated(path)),
        )
    }

    pub(crate) fn with_field(
        &mut self,
        aggregate: &Operand,
        path: &[usize],
        field: &Operand,
    ) -> Operand {
        self.value(
            aggregate.ty.clone(),
            format_args!(
                "insertvalue {aggregate}, {field}, {}",
                comma_separated(path)
            ),
        )
    }

    /// A struct of these fields.
    pub(crate) fn join(&mut self, fields: &[Operand]) -> Operand {
        let mut joined = Operand::poison(LlvmType::Struct(
            fields.iter().map(|field| field.ty.clone()).collect(),
        ));
        for (position, field) in fields.iter().enumerate() {
            joined = self.with_field(&joined, &[position], field);
        }
        joined
    }

    pub(crate) fn lane(&mut self, vector: &Operand, position: &Operand) -> Operand {
        self.value(
            vector.ty.scalar().clone(),
            format_args!("extractelement {vector}, {position}"),
        )
    }

    pub(crate) fn with_lane(
        &mut self,
        vector: &Operand,
        position: &Operand,
        lane: &Operand,
    ) -> Operand {
        self.value(
            vector.ty.clone(),
            format_args!("insertelement {vector}, {lane}, {position}"),
        )
    }

    /// Picks from the lanes of `first` and then of `second`, which has its type. A negative position gives poison.
    pub(crate) fn shuffle(
        &mut self,
        first: &Operand,
        second: &Operand,
        picks: impl IntoIterator<Item = i64>,
    ) -> Operand {
        let picks = Operand::vector(
            &I32,
            picks.into_iter().map(|pick| {
                if pick < 0 {
                    "poison".into()
                } else {
                    pick.to_string()
                }
            }),
        );
        self.value(
            picks.ty.with_scalar(first.ty.scalar().clone()),
            format_args!("shufflevector {first}, {second}, {picks}"),
        )
    }

    /// A vector with `scalar` in each lane.
    pub(crate) fn broadcast(&mut self, scalar: &Operand, count: u64) -> Operand {
        let one = self.with_lane(
            &Operand::poison(scalar.ty.clone().lanes(1)),
            &Operand::index(0),
            scalar,
        );
        self.shuffle(&one, &one, (0..count).map(|_| 0))
    }

    /// Runs `compute` on scalars: on `operands`, or on each of their lanes.
    pub(crate) fn lanewise(
        &mut self,
        operands: &[Operand],
        mut compute: impl FnMut(&mut Self, &[Operand]) -> Operand,
    ) -> Operand {
        let Some(count) = operands[0].ty.lane_count() else {
            return compute(self, operands);
        };
        let mut result = Operand::poison(operands[0].ty.clone());
        for position in (0..count as i64).map(Operand::index) {
            let lanes: Vec<_> = operands
                .iter()
                .map(|operand| self.lane(operand, &position))
                .collect();
            let lane = compute(self, &lanes);
            result = self.with_lane(&result, &position, &lane);
        }
        result
    }

    /// The address `count` values of `ty` past `pointer`. A vector of counts gives one of addresses.
    pub(crate) fn advance(&mut self, pointer: &Operand, ty: &LlvmType, count: &Operand) -> Operand {
        if count.is("0") {
            return pointer.clone();
        }
        self.value(
            count.ty.with_scalar(LlvmType::Pointer),
            format_args!("getelementptr {ty}, {pointer}, {count}"),
        )
    }

    /// The bytes that `count` values of `ty` take.
    pub(crate) fn size_of(&mut self, ty: &LlvmType, count: &Operand) -> Operand {
        let end = self.advance(&Operand::null(), ty, count);
        self.cast("ptrtoint", &end, I64)
    }

    pub(crate) fn load(&mut self, ty: &LlvmType, pointer: &Operand) -> Operand {
        self.value(ty.clone(), format_args!("load {ty}, {pointer}"))
    }

    pub(crate) fn store(&mut self, value: &Operand, pointer: &Operand) {
        self.line(format_args!("store {value}, {pointer}"));
    }

    /// A pointer to a copy of `value` on the stack.
    pub(crate) fn spill(&mut self, value: &Operand) -> Operand {
        let slot = self.value(LlvmType::Pointer, format_args!("alloca {}", value.ty));
        self.store(value, &slot);
        slot
    }
}

/// Calls.
impl Code<'_> {
    /// Calls what `callee` spells. The result of a function without one must not be used.
    pub(crate) fn call(
        &mut self,
        result: LlvmType,
        callee: &str,
        arguments: &[Operand],
    ) -> Operand {
        let arguments = comma_separated(arguments);
        if result == LlvmType::Void {
            self.line(format_args!("call void {callee}({arguments})"));
            return Operand::poison(result);
        }
        self.value(
            result.clone(),
            format_args!("call {result} {callee}({arguments})"),
        )
    }

    /// Calls a function of LLVM or of the C library.
    pub(crate) fn call_library(
        &mut self,
        result: LlvmType,
        name: &str,
        arguments: &[Operand],
    ) -> Operand {
        let callee = symbol(name.as_bytes());
        let declare = || {
            format!(
                "declare {result} {callee}({})",
                comma_separated(arguments.iter().map(|argument| &argument.ty))
            )
        };
        self.needs
            .declarations
            .entry(callee.clone())
            .or_insert_with(declare);
        self.call(result, &callee, arguments)
    }

    /// Calls `llvm.name`, whose result has the type of its first argument.
    pub(crate) fn intrinsic(&mut self, name: &str, arguments: &[Operand]) -> Operand {
        let ty = arguments[0].ty.clone();
        self.call_library(
            ty.clone(),
            &format!("llvm.{name}.{}", ty.suffix()),
            arguments,
        )
    }

    pub(crate) fn copy_bytes(&mut self, target: &Operand, source: &Operand, count: &Operand) {
        let arguments = [
            target.clone(),
            source.clone(),
            count.clone(),
            Operand::new(I1, false),
        ];
        self.call_library(LlvmType::Void, "llvm.memmove.p0.p0.i64", &arguments);
    }

    pub(crate) fn allocate(&mut self, bytes: &Operand) -> Operand {
        self.call_library(LlvmType::Pointer, "malloc", std::slice::from_ref(bytes))
    }

    pub(crate) fn free(&mut self, pointer: &Operand) {
        self.call_library(LlvmType::Void, "free", std::slice::from_ref(pointer));
    }

    /// A pointer to `bytes`, with a zero after them.
    pub(crate) fn string(&mut self, bytes: &[u8]) -> Operand {
        let next = self.needs.strings.len();
        let number = *self.needs.strings.entry(bytes.to_vec()).or_insert(next);
        Operand::new(LlvmType::Pointer, string_symbol(number))
    }

    pub(crate) fn printf(&mut self, format: &str, arguments: &[Operand]) {
        self.needs
            .declarations
            .insert("@printf".into(), "declare i32 @printf(ptr, ...)".into());
        let arguments = [&[self.string(format.as_bytes())], arguments].concat();
        self.value(
            I32,
            format_args!(
                "call i32 (ptr, ...) @printf({})",
                comma_separated(arguments)
            ),
        );
    }
}

/// Names that start like this are the writer's own.
pub(crate) const OWN_PREFIX: &str = "koine.";

pub(crate) fn string_symbol(number: usize) -> String {
    format!("@{OWN_PREFIX}string.{number}")
}
