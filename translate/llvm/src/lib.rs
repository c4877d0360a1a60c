//! Reads textual LLVM IR, as clang emits it for OpenCL C, into the Kernel form of the spirv dialect.
//!
//! The text is parsed a statement at a time into a small tree, which is then lowered. What SPIR-V
//! cannot hold is an error on its line.
//!
//! ```
//! use koine_ir::{Context, definition::Registry};
//!
//! let context = Context::new(Registry::new().register(&koine_spirv::DIALECT)?);
//! let text = "define spir_kernel void @clear(ptr addrspace(1) %p) {\n store i32 0, ptr addrspace(1) %p\n ret void\n}";
//! let module = koine_llvm::read(&context, "clear.ll", text, koine_llvm::Options::new())?;
//! assert!(koine_spirv::write(&module, koine_spirv::WriteOptions::new()).is_ok());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod lower;
mod parse;
mod shape;
mod tree;
mod types;

use koine_ir::{Context, Diagnostic, Location, Module, Text};

/// The width of pointers and of `size_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addressing {
    /// That of the triples `spir` and `spirv32`.
    Bits32,
    /// That of the triples `spir64` and `spirv64`.
    Bits64,
}

/// How to [`read`].
#[derive(Clone, Copy, Debug)]
pub struct Options {
    addressing: Option<Addressing>,
    names_every_value: bool,
    first_line: u32,
}

impl Options {
    /// The defaults.
    pub const fn new() -> Self {
        Self {
            addressing: None,
            names_every_value: false,
            first_line: 1,
        }
    }

    /// Overrides the module's triple. If neither says, pointers have 64 bits.
    pub const fn addressing(self, addressing: Option<Addressing>) -> Self {
        Self { addressing, ..self }
    }

    /// Gives every value an `OpName`, not only variables, functions, parameters, phis and blocks.
    pub const fn names_every_value(self, names_every_value: bool) -> Self {
        Self {
            names_every_value,
            ..self
        }
    }

    /// Sets the line of its file that the text starts on.
    pub const fn first_line(self, first_line: u32) -> Self {
        Self { first_line, ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

/// Reads `text` into a verified module that holds one `spirv.module`, with its requirements deduced.
///
/// Locations are in the file `file_name`. The context must know the spirv dialect.
pub fn read(
    context: &Context,
    file_name: &str,
    text: &str,
    options: Options,
) -> Result<Module, Diagnostic> {
    let file = Text::new(context, file_name);
    let start = Location::point(file, options.first_line, 1);
    if context
        .registry()
        .dialect(koine_spirv::DIALECT.name())
        .is_none()
    {
        return Err(Diagnostic::error(
            start,
            "reading LLVM IR needs the spirv dialect",
        ));
    }
    let unit = parse::parse(context, file, text, options)?;
    lower::lower(context, &unit, start, options)
}

/// Whether `text` starts as only LLVM IR does.
pub fn is_llvm_ir(text: &str) -> bool {
    const OPENINGS: [&str; 6] = [
        "; ModuleID",
        "source_filename",
        "target triple",
        "target datalayout",
        "define ",
        "declare ",
    ];
    for line in text.lines().map(str::trim_start) {
        if OPENINGS.iter().any(|opening| line.starts_with(opening)) {
            return true;
        }
        if !line.is_empty() && !line.starts_with(';') {
            return false;
        }
    }
    false
}
