//! Reads the IR dumps of Tint, the shader compiler of Dawn, into the core dialect.
//!
//! It takes today's syntax (`$B1: {`) and the older one (`%b1 = block {`). The text is parsed
//! into a small tree, which is then lowered; what core leaves out, such as implicit splats and
//! loop initializers, is spelled out on the way.

mod line;
mod lower;
mod outline;
mod tree;

use koine_ir::{Context, Diagnostic, Module, Text};

/// Reads a dump into a module that holds one `core.module`. The result is not verified.
///
/// Locations are in the file `file_name`, where `text` starts on line `first_line`.
/// The context must know the core dialect.
pub fn read(
    context: &Context,
    file_name: &str,
    first_line: u32,
    text: &str,
) -> Result<Module, Diagnostic> {
    let dump = outline::parse(Text::new(context, file_name), first_line, text)?;
    let registry = context.registry();
    if registry.dialect(koine_core::DIALECT.name()).is_none() {
        let message = "reading Tint's IR needs the core dialect";
        return Err(Diagnostic::error(dump.location, message));
    }
    lower::lower(context, &dump)
}

/// Whether `text` starts as only a dump does.
pub fn is_dump(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim);
    lines
        .find(|line| !line.is_empty() && !line.starts_with("//"))
        .is_some_and(line::opens_item)
}
