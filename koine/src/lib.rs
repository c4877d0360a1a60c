#![cfg_attr(feature = "shaders", doc = include_str!("tour.md"))]
#![cfg_attr(
    not(feature = "shaders"),
    doc = "Reads, transforms, converts and writes MLIR-style IR. Start at [`Toolchain`] and [`Job`]."
)]

mod diff;
mod error;
pub mod files;
mod flag;
mod format;
pub mod formats;
pub mod hook;
mod irdl;
mod job;
mod message;
mod optimize;
mod options;
mod route;
mod source;
mod standard;
mod toolchain;

pub use diff::diff;
pub use error::Error;
pub use flag::{Flag, FlagValues};
pub use format::Format;
pub use job::Job;
pub use message::{Message, Position, Site};
pub use optimize::OPTIMIZE;
pub use options::Options;
pub use route::{Conversion, dialects_in};
pub use source::Source;
pub use toolchain::Toolchain;

pub use koine_ir as ir;
pub use koine_parser as parser;
pub use koine_passes as passes;

/// The dialects that the cargo features bring, with the passes between them.
pub mod dialects {
    pub use koine_irdl as irdl;
    #[cfg(feature = "spirv")]
    pub use koine_spirv as spirv;
    #[cfg(feature = "standard")]
    pub use koine_standard as standard;
    #[cfg(feature = "shaders")]
    pub use {
        koine_core as core, koine_core_msl as core_msl, koine_core_spirv as core_spirv,
        koine_msl as msl,
    };
}

use std::path::Path;

/// Converts the file `input` to the file `output` with the [standard](Toolchain::standard)
/// toolchain, and returns the warnings. After an error, `output` is as it was.
pub fn translate(
    input: impl AsRef<Path>,
    output: impl AsRef<Path>,
    options: &Options,
) -> Result<Vec<Message>, Error> {
    Toolchain::standard().translate(input, output, options)
}
