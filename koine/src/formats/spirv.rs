//! SPIR-V binary.

use crate::{Format, Job, hook};
use koine_ir::print::Style;
use koine_ir::{Context, Module, Severity};
use koine_spirv::{ReadOptions, WriteOptions};
use std::io::Write;

/// SPIR-V binary, which holds the spirv dialect.
pub static SPIRV: Format = Format::new("spv", "SPIR-V binary")
    .extensions(&["spv", "spirv"])
    .recognizer(koine_spirv::is_spirv)
    .dialect("spirv")
    .word_size(4)
    .binary_reader(read)
    .binary_writer(write)
    .comparison(koine_spirv::difference);

/// How to read and write [`SPIRV`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpirvOptions {
    /// Refuses to write a module that lacks a capability, extension or version that it needs.
    /// By default that is a warning.
    pub strict: bool,
    /// Writes locations as `OpLine`, and reads `OpLine` as locations.
    pub lines_as_locations: bool,
}

fn read(context: &Context, bytes: &[u8], job: &mut Job<'_>) -> Result<Module, hook::Error> {
    let options = ReadOptions::new()
        .like_mlir(job.print_style() == Style::Mlir)
        .lines_as_locations(job.options().spirv.lines_as_locations);
    Ok(koine_spirv::read(context, job.file_name(), bytes, options)?)
}

fn write(module: &Module, out: &mut dyn Write, job: &mut Job<'_>) -> Result<(), hook::Error> {
    let chosen = job.options().spirv;
    let options = WriteOptions::new().locations_as_lines(chosen.lines_as_locations);
    let binary = koine_spirv::write(module, options)?;
    let unmet = binary.unmet_requirements();
    if chosen.strict && !unmet.is_empty() {
        let errors = unmet
            .into_iter()
            .map(|warning| warning.with_severity(Severity::Error));
        return Err(hook::Error::Input(errors.collect()));
    }
    job.warn(unmet);
    Ok(binary.write_to(out)?)
}
