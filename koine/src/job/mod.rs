//! The work on one module, and what hooks may ask of it.

mod check;
mod coding;
mod passes;
#[cfg(feature = "spirv")]
mod reflect;
mod strip;

use crate::files::SideFile;
use crate::{Error, Flag, Message, Options, Toolchain, hook};
use koine_ir::transform::PassObserver;
use koine_ir::{Context, Diagnostic, print};
use std::path::PathBuf;

/// The work on one module: it reads, transforms and writes, and collects the warnings.
///
/// Every hook of a [`Format`](crate::Format) gets it, for the settings.
pub struct Job<'a> {
    toolchain: &'a Toolchain,
    options: &'a Options,
    observer: Option<&'a mut (dyn PassObserver + Send + Sync)>,
    file_name: String,
    first_line: u32,
    /// The file that was read, which no side file may replace.
    input: Option<PathBuf>,
    /// What the hook that is running has had to say.
    hook_diagnostics: Vec<Diagnostic>,
    warnings: Vec<Message>,
    side_files: Vec<SideFile>,
}

impl<'a> Job<'a> {
    /// A job that has done nothing yet.
    pub fn new(toolchain: &'a Toolchain, options: &'a Options) -> Self {
        Self {
            toolchain,
            options,
            observer: None,
            file_name: String::new(),
            first_line: 1,
            input: None,
            hook_diagnostics: Vec::new(),
            warnings: Vec::new(),
            side_files: Vec::new(),
        }
    }

    /// Tells `observer` of every pass that the job runs, on a route too.
    pub fn observed_by(self, observer: &'a mut (dyn PassObserver + Send + Sync)) -> Self {
        Self {
            observer: Some(observer),
            ..self
        }
    }

    /// Takes the warnings so far.
    pub fn take_warnings(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.warnings)
    }

    /// Takes the files that hooks have [added](Self::add_file), and that are not yet written.
    pub fn take_side_files(&mut self) -> Vec<SideFile> {
        std::mem::take(&mut self.side_files)
    }

    /// Ends the run of a hook: keeps its warnings, and spells out its errors, which speak of `context`.
    pub fn finish_hook<T>(
        &mut self,
        context: &Context,
        outcome: Result<T, impl Into<hook::Error>>,
    ) -> Result<T, Error> {
        let outcome = outcome.map_err(Into::into);
        if let Err(hook::Error::Input(diagnostics)) = &outcome {
            self.hook_diagnostics.extend_from_slice(diagnostics);
        }
        let mut errors = Vec::new();
        for diagnostic in self.hook_diagnostics.drain(..) {
            let message = Message::new(context, &diagnostic);
            if message.is_error() {
                errors.push(message);
            } else {
                self.warnings.push(message);
            }
        }
        if !errors.is_empty() {
            return Err(Error::Invalid(errors));
        }
        outcome.map_err(|error| match error {
            hook::Error::Io(error) => Error::Io(error),
            hook::Error::Usage(message) => Error::Usage(message),
            hook::Error::Input(_) | hook::Error::Reported => {
                Error::Invalid(vec![Message::error("a step failed and gave no reason")])
            }
        })
    }
}

/// For hooks.
impl<'a> Job<'a> {
    /// The settings.
    pub fn options(&self) -> &'a Options {
        self.options
    }

    /// The name that a reader gives its locations, so that errors show the input's text.
    pub fn file_name(&self) -> &str {
        &self.file_name
    }

    /// The number of the first line that a text reader gets. It is 1 but for a later section of a file.
    pub fn first_line(&self) -> u32 {
        self.first_line
    }

    /// Whether a reader puts a `builtin.module` around what it reads.
    pub fn has_implicit_module(&self) -> bool {
        self.options.implicit_module
    }

    /// How the user wants IR printed.
    pub fn print_options(&self) -> print::Options {
        self.options.print
    }

    /// The style in those options. Where a reader has a choice of shapes, [`Mlir`](print::Style::Mlir) asks for MLIR's.
    pub fn print_style(&self) -> print::Style {
        self.options.print.chosen_style()
    }

    /// Whether the switch `flag` was given.
    pub fn is_set(&self, flag: &Flag) -> bool {
        self.options.flags.is_set(flag)
    }

    /// The last value given for `flag`.
    pub fn value(&self, flag: &Flag) -> Option<&'a str> {
        self.options.flags.value(flag)
    }

    /// Each value given for `flag`, in order.
    pub fn values(&self, flag: &Flag) -> impl Iterator<Item = &'a str> + use<'a> {
        self.options.flags.values(flag)
    }

    /// Shows `warnings` to the user. Any that is an error makes the hook fail once it returns.
    pub fn warn(&mut self, warnings: impl IntoIterator<Item = Diagnostic>) {
        self.hook_diagnostics.extend(warnings);
    }

    /// Writes one more file, if the whole job succeeds. `-` is standard output.
    ///
    /// The job fails if that is its input, its output or another such file.
    pub fn add_file(&mut self, path: impl Into<PathBuf>, bytes: Vec<u8>) {
        self.side_files.push(SideFile {
            path: path.into(),
            bytes,
        });
    }
}
