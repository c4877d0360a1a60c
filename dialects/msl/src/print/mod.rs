//! Writes Metal source. It spells what the IR says, in the order that it says it.

mod constants;
mod declarations;
mod expressions;
mod loops;
mod memory;
mod statements;
mod types;

use crate::attributes::Modes;
use crate::ops::Table;
use crate::verify::declared_types;
use koine_core::References;
use koine_core::ops::{CoreModule, Func};
use koine_ir::{Context, Diagnostic, Module, Text, threads};

/// Deeper blocks are indented no further, so that the output stays linear in the input.
const DEEPEST_INDENT: usize = 32;

/// The source of `module`, which must have passed the generic verifier.
///
/// # Errors
/// Those of [`verify`](crate::verify).
pub fn print(module: &Module) -> Result<String, Diagnostic> {
    let module = CoreModule::find(module)?;
    let types = declared_types(module)?;
    let modes = Modes::of(*module);
    let has_interlock = module.functions().any(Func::interlocked);
    let new_printer = || Printer {
        context: module.context(),
        modes,
        has_interlock,
        out: String::new(),
        depth: 0,
        has_result: false,
    };
    let mut printer = new_printer();
    printer.preamble();
    if module.overrides().next().is_some() {
        printer.text("\n");
    }
    for constant in module.overrides() {
        printer.function_constant(constant);
    }
    printer.declare_types(&types);
    for table in module.children().filter_map(Table::of) {
        printer.table(table);
    }

    let functions: Vec<_> = References::of(module)?
        .in_order()
        .filter_map(Func::of)
        .collect();
    let source = |&function: &Func<'_>| {
        let mut printer = new_printer();
        printer.function(function);
        printer.out
    };
    printer.out.extend(threads::map(&functions, source));
    Ok(printer.out)
}

struct Printer<'c> {
    context: &'c Context,
    modes: Modes,
    /// Whether an entry point is interlocked. All share the types of argument buffers.
    has_interlock: bool,
    out: String,
    depth: usize,
    /// Whether the function that is being written has one.
    has_result: bool,
}

impl Printer<'_> {
    /// The pragmas come first, so that they also hold for what the header defines inline.
    fn preamble(&mut self) {
        if !self.modes.contains(Modes::FAST_MATH) {
            self.text("#pragma METAL fp math_mode(safe)\n");
        }
        // Safe math turns contraction on, so this must follow it.
        if self.modes.contains(Modes::NO_CONTRACTION) {
            self.text("#pragma METAL fp contract(off)\n");
        }
        self.text("#include <metal_stdlib>\nusing namespace metal;\n");
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    /// The verifier has seen to it that every declaration has a name.
    fn name(&mut self, name: impl Into<Option<Text>>) -> &mut Self {
        let context = self.context;
        self.text(name.into().map_or("", |name| name.as_str(context)))
    }

    fn integer(&mut self, value: impl itoa::Integer) -> &mut Self {
        self.text(itoa::Buffer::new().format(value))
    }

    fn indent(&mut self) -> &mut Self {
        self.out
            .extend(std::iter::repeat_n("  ", self.depth.min(DEEPEST_INDENT)));
        self
    }

    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut each: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (position, item) in items.into_iter().enumerate() {
            if position > 0 {
                self.text(", ");
            }
            each(self, item);
        }
        self
    }
}
