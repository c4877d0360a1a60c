//! LLVM IR: read for OpenCL kernels, and written for a CPU.

use crate::Format;
#[cfg(feature = "llvm")]
pub use koine_llvm::Addressing;

/// LLVM IR. That of OpenCL kernels is read as the spirv dialect, and MLIR's standard dialects are written as that for a CPU.
pub static LLVM: Format = {
    let format = Format::new("ll", "LLVM IR").extensions(&["ll"]);
    #[cfg(feature = "llvm")]
    let format = format
        .recognizer(|text| koine_llvm::is_llvm_ir(super::start_of(text, 1 << 16)))
        .text_reader(|context, text, job| {
            let chosen = job.options().llvm;
            let options = koine_llvm::Options::new()
                .addressing(chosen.addressing)
                .names_every_value(chosen.name_every_value)
                .first_line(job.first_line());
            Ok(koine_llvm::read(context, job.file_name(), text, options)?)
        });
    #[cfg(feature = "standard")]
    let format = format
        .written_from("cf")
        .single_module()
        .text_writer(|module, out, _| {
            Ok(out.write_all(koine_standard_llvm::write(module)?.as_bytes())?)
        });
    format
};

/// How to read [`LLVM`].
#[cfg(feature = "llvm")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LlvmOptions {
    /// The width of pointers. By default the input's triple gives it.
    pub addressing: Option<Addressing>,
    /// Gives every value an `OpName`.
    pub name_every_value: bool,
}
