//! LLVM IR, for OpenCL kernels.

use crate::Format;
pub use koine_llvm::Addressing;

/// The LLVM IR of OpenCL kernels, which is read as the spirv dialect.
pub static LLVM: Format = Format::new("ll", "LLVM IR")
    .extensions(&["ll"])
    .recognizer(|text| koine_llvm::is_llvm_ir(super::start_of(text, 1 << 16)))
    .text_reader(|context, text, job| {
        let chosen = job.options().llvm;
        let options = koine_llvm::Options::new()
            .addressing(chosen.addressing)
            .names_every_value(chosen.name_every_value)
            .first_line(job.first_line());
        Ok(koine_llvm::read(context, job.file_name(), text, options)?)
    });

/// How to read [`LLVM`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LlvmOptions {
    /// The width of pointers. By default the input's triple gives it.
    pub addressing: Option<Addressing>,
    /// Gives every value an `OpName`.
    pub name_every_value: bool,
}
