//! The text of a program.

use koine_core::types::{Matrix, Scalar, Shape};
use koine_ir::{Context, Type};
use std::fmt::Display;

const INPUT: &str = "!core.ptr<storage, !core.array<? x ui32>, read>";
const OUTPUT: &str = "!core.ptr<storage, !core.array<? x ui32>>";

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Form {
    pub(super) column: Shape,
    pub(super) columns: u32,
}

impl From<Shape> for Form {
    fn from(column: Shape) -> Self {
        Self { column, columns: 1 }
    }
}

impl Form {
    pub(super) fn of(context: &Context, ty: Type) -> Self {
        match Matrix::of(context, ty) {
            Some(matrix) => Self {
                column: matrix.column(),
                columns: matrix.columns,
            },
            None => Shape::of(context, ty)
                .expect("builtins give numbers")
                .into(),
        }
    }

    pub(super) fn ty(self, context: &Context) -> Type {
        let Self {
            column: Shape {
                scalar,
                lanes: rows,
            },
            columns,
        } = self;
        if columns == 1 {
            self.column.ty(context)
        } else {
            Matrix {
                columns,
                rows,
                scalar,
            }
            .ty(context)
        }
    }

    pub(super) fn numbers(self) -> usize {
        (self.column.lanes * self.columns) as usize
    }

    /// Each number takes one word of a buffer, or two.
    pub(super) fn words(self) -> usize {
        self.numbers() * self.column.scalar.width().div_ceil(32) as usize
    }

    /// The form of its columns or lanes, and how many there are.
    fn parts(self) -> Option<(Self, u32)> {
        match (self.columns, self.column.lanes) {
            (1, 1) => None,
            (1, lanes) => Some((self.column.scalar.lanes(1).into(), lanes)),
            (columns, _) => Some((self.column.into(), columns)),
        }
    }

    fn suffix(self) -> String {
        format!(
            "{}x{}x{}",
            self.columns,
            self.column.lanes,
            scalar_name(self.column.scalar)
        )
    }
}

impl Display for Form {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (
            self.columns,
            self.column.lanes,
            scalar_name(self.column.scalar),
        ) {
            (1, 1, scalar) => write!(f, "{scalar}"),
            (1, lanes, scalar) => write!(f, "vector<{lanes}x{scalar}>"),
            (_, _, _) => write!(f, "!core.matrix<{}>", self.suffix()),
        }
    }
}

pub(super) fn scalar_name(scalar: Scalar) -> String {
    let letters = match scalar {
        Scalar::Bool => "i",
        _ if scalar.is_float() => "f",
        _ if scalar.is_signed() => "si",
        _ => "ui",
    };
    format!("{letters}{}", scalar.width())
}

pub(super) fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

/// Lines of ops, and the forms that they read from and write to the buffers.
#[derive(Default)]
pub(super) struct Source {
    text: String,
    names: usize,
    forms: Vec<Form>,
}

impl Source {
    pub(super) fn line(&mut self, line: impl Display) {
        self.text += &format!("{line}\n");
    }

    pub(super) fn name(&mut self) -> String {
        self.names += 1;
        format!("%{}", self.names)
    }

    /// Adds `core.OP`, and returns the name of its result.
    pub(super) fn value(&mut self, op: impl Display) -> String {
        let name = self.name();
        self.line(format_args!("{name} = core.{op}"));
        name
    }

    pub(super) fn word(&mut self, word: impl Display) -> String {
        self.value(format_args!("constant {word} : ui32"))
    }

    /// `start + index * stride`
    pub(super) fn place(&mut self, start: usize, index: &str, stride: usize) -> String {
        let stride = self.word(stride);
        let offset = self.value(format_args!("mul {index}, {stride} : ui32"));
        self.after(&offset, start)
    }

    fn after(&mut self, place: &str, words: usize) -> String {
        if words == 0 {
            return place.into();
        }
        let words = self.word(words);
        self.value(format_args!("add {place}, {words} : ui32"))
    }

    /// Reads a value from the input, `words` after `place`.
    pub(super) fn read(&mut self, form: Form, place: &str, words: usize) -> String {
        self.need(form);
        let place = self.after(place, words);
        self.value(format_args!(
            "call @read_{}({place}) : (ui32) -> {form}",
            form.suffix()
        ))
    }

    /// Writes a value to the output, `words` after `place`.
    pub(super) fn write(&mut self, form: Form, place: &str, words: usize, value: &str) {
        self.need(form);
        let place = self.after(place, words);
        self.line(format_args!(
            "core.call @write_{}({place}, {value}) : (ui32, {form}) -> ()",
            form.suffix()
        ));
    }

    fn need(&mut self, form: Form) {
        if !self.forms.contains(&form) {
            self.forms.push(form);
        }
    }

    /// Starts `@main`, in which `%row` is the number of the invocation.
    pub(super) fn start_main(&mut self) {
        let io = "{core.io = #core.io<builtin = global_invocation_id>}";
        self.line(format_args!(
            "core.func compute @main(%id: vector<3xui32> {io}) workgroup_size(1, 1, 1) {{"
        ));
        self.line("%row = core.extract %id[0] : vector<3xui32> -> ui32");
    }

    /// The whole module, and the scalars that it reads or writes.
    pub(super) fn finish(mut self) -> (String, Vec<Scalar>) {
        let mut done = 0;
        while let Some(&form) = self.forms.get(done) {
            self.define_reader(form);
            self.define_writer(form);
            done += 1;
        }
        let is_used = |scalar: &Scalar| self.forms.iter().any(|form| form.column.scalar == *scalar);
        let scalars: Vec<_> = Scalar::ALL.into_iter().filter(is_used).collect();
        let allows = if scalars.iter().any(|scalar| scalar.width() == 8) {
            "allows int8 "
        } else {
            ""
        };
        let globals = format!(
            "core.global @input binding<0, 0> : {INPUT}\ncore.global @output binding<0, 1> : {OUTPUT}"
        );
        (
            format!("core.module {allows}{{\n{globals}\n{}}}\n", self.text),
            scalars,
        )
    }

    fn define_reader(&mut self, form: Form) {
        self.line(format_args!(
            "core.func @read_{}(%at: ui32) -> {form} {{",
            form.suffix()
        ));
        let value = match (form.parts(), carrier(form)) {
            (Some((part, count)), _) => {
                let parts = list(
                    (0..count as usize).map(|index| self.read(part, "%at", index * part.words())),
                );
                self.value(format_args!(
                    "construct {parts} : ({}) -> {form}",
                    list(vec![part; count as usize])
                ))
            }
            (None, Some((carrier, cast))) => {
                let carried = self.read(carrier, "%at", 0);
                self.value(format_args!("{cast} {carried} : {carrier} to {form}"))
            }
            (None, None) => {
                let word = self.word_of("@input", INPUT, "!core.ptr<storage, ui32, read>");
                self.value(format_args!("load {word} : !core.ptr<storage, ui32, read>"))
            }
        };
        self.line(format_args!("core.return {value} : {form}\n}}"));
    }

    fn define_writer(&mut self, form: Form) {
        self.line(format_args!(
            "core.func @write_{}(%at: ui32, %value: {form}) {{",
            form.suffix()
        ));
        match (form.parts(), carrier(form)) {
            (Some((part, count)), _) => {
                for index in 0..count as usize {
                    let value =
                        self.value(format_args!("extract %value[{index}] : {form} -> {part}"));
                    self.write(part, "%at", index * part.words(), &value);
                }
            }
            (None, Some((carrier, cast))) => {
                let carried = self.value(format_args!("{cast} %value : {form} to {carrier}"));
                self.write(carrier, "%at", 0, &carried);
            }
            (None, None) => {
                let word = self.word_of("@output", OUTPUT, "!core.ptr<storage, ui32>");
                self.line(format_args!(
                    "core.store {word}, %value : !core.ptr<storage, ui32>"
                ));
            }
        }
        self.line("core.return\n}");
    }

    fn word_of(&mut self, global: &str, ty: &str, word: &str) -> String {
        let buffer = self.value(format_args!("address_of {global} : {ty}"));
        self.value(format_args!(
            "access {buffer}[%at] : ({ty}, ui32) -> {word}"
        ))
    }
}

/// What a scalar is kept as on its way to or from words, and the op that goes between the two.
fn carrier(form: Form) -> Option<(Form, &'static str)> {
    let (shape, cast) = match form.column.scalar {
        Scalar::U32 => return None,
        Scalar::Bool | Scalar::U8 | Scalar::U16 => (Scalar::U32.lanes(1), "convert"),
        scalar if scalar.width() == 64 => (Scalar::U32.lanes(2), "bitcast"),
        scalar => (Scalar::integer(scalar.width(), false)?.lanes(1), "bitcast"),
    };
    Some((shape.into(), cast))
}
