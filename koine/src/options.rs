//! The settings of a job.

use crate::{FlagValues, Format};
use koine_ir::print;
use koine_ir::transform::PassManager;

/// How to read, transform and write. Start from the default, which loses nothing, and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The format of an input file. By default it is known by its content, then by its extension.
    pub from: Option<&'static Format>,
    /// The format of an output file. By default it is known by its extension.
    pub to: Option<&'static Format>,
    /// Keeps the ops, types and attributes of dialects that the toolchain lacks.
    pub allow_unregistered: bool,
    /// Puts a `builtin.module` around what is read, as by default.
    pub implicit_module: bool,
    /// The passes to run.
    pub passes: PassManager,
    /// Verifies after each step of a pass that is a pipeline, rather than only after the last.
    pub verify_steps: bool,
    /// A format to write the module in and read it back from, after the passes.
    pub through: Option<&'static Format>,
    /// Drops names, sources and line information before writing.
    pub strip_debug: bool,
    /// How to print MLIR text.
    pub print: print::Options,
    /// What is given for the [`Flag`](crate::Flag)s of an extension's formats.
    pub flags: FlagValues,
    /// How to read and write SPIR-V.
    #[cfg(feature = "spirv")]
    pub spirv: crate::formats::SpirvOptions,
    /// Values for spec constants and overrides, which are set before the passes.
    #[cfg(feature = "shaders")]
    pub constants: koine_core_spirv::Specialization,
    /// Fixes a constant at its default if it gives a size that the target cannot leave open.
    /// Without this, such a constant is an error.
    #[cfg(feature = "shaders")]
    pub freeze_sizes: bool,
    /// How to write Metal.
    #[cfg(feature = "shaders")]
    pub metal: koine_core_msl::Options,
    /// A file in which to list the entry points and slots of the Metal, as JSON.
    #[cfg(feature = "shaders")]
    pub metal_reflection: Option<std::path::PathBuf>,
    /// How to read LLVM IR.
    #[cfg(feature = "llvm")]
    pub llvm: crate::formats::LlvmOptions,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            from: None,
            to: None,
            allow_unregistered: false,
            implicit_module: true,
            passes: PassManager::new(),
            verify_steps: false,
            through: None,
            strip_debug: false,
            print: print::Options::new().comments(true),
            flags: FlagValues::default(),
            #[cfg(feature = "spirv")]
            spirv: Default::default(),
            #[cfg(feature = "shaders")]
            constants: Default::default(),
            #[cfg(feature = "shaders")]
            freeze_sizes: false,
            #[cfg(feature = "shaders")]
            metal: Default::default(),
            #[cfg(feature = "shaders")]
            metal_reflection: None,
            #[cfg(feature = "llvm")]
            llvm: Default::default(),
        }
    }
}
