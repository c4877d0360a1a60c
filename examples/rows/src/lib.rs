//! A compiler for a small array language. `docs/compiler.md` goes through it.

pub mod dialect;
mod elements;
mod evaluate;
mod lines;
pub mod lower;
mod parse;

use koine::ir::Text;
use koine::{Conversion, Format, Toolchain};

static SOURCE: Format = Format::new("rows", "a program on rows of numbers")
    .extensions(&["rows"])
    .text_reader(|context, text, job| {
        let file = Text::new(context, job.file_name());
        Ok(parse::parse(context, file, job.first_line(), text)?)
    });

static TO_LOOPS: Conversion = Conversion::new("rows", "scf", &[&lower::LOWER]);

/// The standard toolchain, with this crate's language, dialect, pass and route.
pub fn toolchain() -> Toolchain {
    Toolchain::standard()
        .format(&SOURCE)
        .dialect(&dialect::DIALECT)
        .pass(&lower::LOWER)
        .conversion(&TO_LOOPS)
}
