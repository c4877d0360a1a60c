//! SPIR-V, as a binary and as assembly.

use crate::{Format, Job, Source, hook};
use koine_ir::print::Style;
use koine_ir::{Context, Diagnostic, Module, Severity};
use koine_spirv::ops::SpirvModule;
use koine_spirv::{Binary, Environment, ReadOptions, ValidateOptions, WriteOptions};
use std::io::Write;

/// SPIR-V binary, which holds the spirv dialect.
pub static SPIRV: Format = Format::new("spv", "SPIR-V binary")
    .extensions(&["spv", "spirv"])
    .recognizer(koine_spirv::is_spirv)
    .dialect("spirv")
    .word_size(4)
    .binary_reader(read_binary)
    .binary_writer(write_binary)
    .validator(validate)
    .checker(check)
    .mender(&koine_spirv::UPDATE_VCE)
    .comparison(koine_spirv::difference);

/// The text of `spirv-as` and `spirv-dis`, which holds the spirv dialect.
pub static SPIRV_ASSEMBLY: Format = Format::new("spvasm", "SPIR-V assembly")
    .extensions(&["spvasm"])
    .recognizer(koine_spirv::is_assembly)
    .single_module()
    .dialect("spirv")
    .text_reader(read_assembly)
    .text_writer(write_assembly)
    .validator(validate)
    .checker(check)
    .mender(&koine_spirv::UPDATE_VCE)
    .comparison(compare_assembly);

/// How to read and write [`SPIRV`] and [`SPIRV_ASSEMBLY`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpirvOptions {
    /// What a module is validated for. It also gives the version of assembly that states none.
    pub environment: Option<Environment>,
    /// Gives assembly the version of the environment even if it states another, as `spirv-as` does.
    pub overrides_version: bool,
    /// Lets a block's members be aligned only to their scalars, where the environment is Vulkan.
    pub scalar_block_layout: bool,
    /// Refuses a module that has no entry point and is no library. By default it is written, and its faults are warnings.
    pub strict: bool,
    /// Writes a binary without validating it, unless `strict` is set.
    pub allow_invalid: bool,
    /// Writes locations as `OpLine`, and reads `OpLine` as locations.
    pub lines_as_locations: bool,
}

impl SpirvOptions {
    fn validation(self) -> ValidateOptions {
        ValidateOptions::new()
            .environment(self.environment.unwrap_or_default())
            .scalar_block_layout(self.scalar_block_layout)
            .allow_fragment(!self.strict)
    }
}

fn read_options(job: &Job<'_>) -> ReadOptions {
    ReadOptions::new()
        .like_mlir(job.print_style() == Style::Mlir)
        .lines_as_locations(job.options().spirv.lines_as_locations)
}

fn read_binary(context: &Context, bytes: &[u8], job: &mut Job<'_>) -> Result<Module, hook::Error> {
    Ok(koine_spirv::read(
        context,
        job.file_name(),
        bytes,
        read_options(job),
    )?)
}

fn assemble(context: &Context, text: &str, job: &Job<'_>) -> Result<Binary, Diagnostic> {
    let options = job.options().spirv;
    let mut version = options.environment.map(Environment::version);
    if !options.overrides_version {
        version = koine_spirv::version_in_comment(text).or(version);
    }
    koine_spirv::assemble(context, job.file_name(), text, job.first_line(), version)
}

fn read_assembly(context: &Context, text: &str, job: &mut Job<'_>) -> Result<Module, hook::Error> {
    let binary = assemble(context, text, job)?;
    Ok(koine_spirv::read_assembled(
        context,
        &binary,
        read_options(job),
    )?)
}

fn encode(module: &Module, job: &Job<'_>) -> Result<Binary, Diagnostic> {
    koine_spirv::write(
        module,
        WriteOptions::new().locations_as_lines(job.options().spirv.lines_as_locations),
    )
}

fn write_binary(
    module: &Module,
    out: &mut dyn Write,
    job: &mut Job<'_>,
) -> Result<(), hook::Error> {
    let binary = encode(module, job)?;
    let chosen = job.options().spirv;
    if chosen.strict || !chosen.allow_invalid {
        report(binary.validate(chosen.validation()), job)?;
    }
    Ok(binary.write_to(out)?)
}

/// Assembly is for looking at, so a module that is not valid is written too.
fn write_assembly(
    module: &Module,
    out: &mut dyn Write,
    job: &mut Job<'_>,
) -> Result<(), hook::Error> {
    let text = encode(module, job)?.to_assembly(module.context())?;
    Ok(out.write_all(&text)?)
}

fn validate(module: &Module, job: &mut Job<'_>) -> Result<(), hook::Error> {
    let options = job.options().spirv.validation();
    let mut found = Vec::new();
    for inner in SpirvModule::all_in(module.top()) {
        found.extend(koine_spirv::validate_module(inner, options));
    }
    report(found, job)
}

fn check(context: &Context, source: &Source<'_>, job: &mut Job<'_>) -> Result<Module, hook::Error> {
    let reading = read_options(job);
    let options = job.options().spirv.validation().allow_fragment(false);
    let outcome = match source.text() {
        Some(text) => {
            let binary = assemble(context, text, job)?;
            koine_spirv::read_valid_assembled(context, &binary, reading, options)
        }
        None => koine_spirv::read_valid(context, source.name(), source.bytes(), reading, options),
    };
    Ok(outcome?)
}

fn report(found: Vec<Diagnostic>, job: &mut Job<'_>) -> Result<(), hook::Error> {
    if found
        .iter()
        .any(|diagnostic| diagnostic.severity() == Severity::Error)
    {
        return Err(hook::Error::Input(found));
    }
    job.warn(found);
    Ok(())
}

fn compare_assembly(before: &[u8], after: &[u8]) -> Option<String> {
    let context = Context::new(&koine_ir::definition::Registry::new());
    let mut binaries = Vec::new();
    for text in [before, after] {
        // The version is no part of what the instructions say.
        let version = Some(Environment::default().version());
        match koine_spirv::assemble(&context, "", &String::from_utf8_lossy(text), 1, version) {
            Ok(binary) => binaries.push(binary.to_bytes()),
            Err(error) => return Some(error.message().to_owned()),
        }
    }
    koine_spirv::difference(&binaries[0], &binaries[1])
}
