//! Metal source.

use crate::{Format, Job, hook};
use koine_ir::Module;
use std::borrow::Cow;
use std::io::Write;

/// Metal Shading Language source, which is written from the msl dialect.
pub static METAL: Format = Format::new("metal", "Metal Shading Language source")
    .extensions(&["metal", "msl"])
    .single_module()
    .dialect("msl")
    .text_writer(write);

fn write(module: &Module, out: &mut dyn Write, job: &mut Job<'_>) -> Result<(), hook::Error> {
    let options = job.options();
    let mut module = Cow::Borrowed(module);
    if options.metal != koine_core_msl::Options::default() {
        options.metal.apply(module.to_mut())?;
    }
    let source = koine_msl::print(&module)?;
    if let Some(path) = &options.metal_reflection {
        job.add_file(path, koine_msl::reflect(&module)?.into_bytes());
    }
    Ok(out.write_all(source.as_bytes())?)
}
