//! Tint's IR dumps.

use crate::Format;

/// A dump of Tint's IR, which is read as the core dialect.
pub static TINT: Format = Format::new("tir", "a dump of Tint's IR")
    .extensions(&["tir"])
    .recognizer(|text| koine_tint::is_dump(super::start_of(text, 4096)))
    .text_reader(|context, text, job| {
        Ok(koine_tint::read(
            context,
            job.file_name(),
            job.first_line(),
            text,
        )?)
    });
