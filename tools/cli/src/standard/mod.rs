//! What the `koine` binary registers, one file for each crate.

mod constants;
mod core_dialect;
mod core_spirv;
mod llvm;
mod metal;
mod passes;
mod serializer;
mod spirv;
mod text;
mod tint;
mod views;

pub(crate) use text::TEXT;

use crate::Driver;
use std::borrow::Cow;

pub(crate) fn register(driver: Driver) -> Driver {
    // Text comes first, so that any other format's signature outranks its guess.
    let crates = [
        text::register,
        passes::register,
        serializer::register,
        spirv::register,
        core_dialect::register,
        core_spirv::register,
        constants::register,
        metal::register,
        tint::register,
        llvm::register,
        views::register,
    ];
    crates
        .into_iter()
        .fold(driver, |driver, register| register(driver))
}

/// At most `length` bytes of an input that may be no text, for a recognizer.
fn start_of(bytes: &[u8], length: usize) -> Cow<'_, str> {
    let start = &bytes[..bytes.len().min(length)];
    // Checking alone is several times as fast as checking and repairing.
    std::str::from_utf8(start).map_or_else(|_| String::from_utf8_lossy(start), Cow::Borrowed)
}
