//! What the `koine` binary registers, one file for each crate.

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

pub(crate) fn register(driver: Driver) -> Driver {
    // Text comes first, so that any other format's signature outranks its guess.
    let crates = [
        text::register,
        passes::register,
        serializer::register,
        spirv::register,
        core_dialect::register,
        core_spirv::register,
        metal::register,
        tint::register,
        llvm::register,
        views::register,
    ];
    crates.into_iter().fold(driver, |driver, register| register(driver))
}
