//! Tint's IR dumps.

use crate::{Driver, Format};

static TIR: Format = Format::new("tir", "a dump of Tint's IR")
    .extensions(&["tir"])
    .recognizer(|bytes| koine_tint::is_dump(&super::start_of(bytes, 4096)))
    .text_reader(|context, text, job| {
        Ok(koine_tint::read(
            context,
            job.file_name(),
            job.first_line(),
            text,
        )?)
    });

pub(super) fn register(driver: Driver) -> Driver {
    driver.format(&TIR)
}
