//! The work on one module, and what hooks may ask of it.

mod coding;
mod passes;
mod session;
mod strip;

pub(crate) use session::Session;

use crate::arguments::{Reading, Watching, pass_switches};
use crate::files::SideFile;
use crate::report::Message;
use crate::{Error, Flag};
use koine_ir::definition::Registry;
use koine_ir::{Context, Diagnostic, Module, print};
use std::borrow::Cow;
use std::path::PathBuf;

/// The settings for the work on one module, and the place for its warnings. Every hook gets it.
pub struct Job<'a> {
    session: Session<'a>,
    registry: &'a Registry,
    file_name: Cow<'a, str>,
    first_line: u32,
    /// Warnings from the hook that is running.
    warnings: Vec<Diagnostic>,
    pub(crate) has_implicit_module: bool,
    pub(crate) print: print::Options,
    pub(crate) style: print::Style,
    pub(crate) watching: Watching,
    pub(crate) pass_switches: Vec<&'static Flag>,
    pub(crate) frees_memory: bool,
    pub(crate) messages: Vec<Message>,
    /// What watching the passes has for standard error.
    pub(crate) log: String,
    pub(crate) side_files: Vec<SideFile>,
}

impl<'a> Job<'a> {
    pub(crate) fn new(
        session: Session<'a>,
        registry: &'a Registry,
        file_name: &'a str,
        reading: &Reading,
    ) -> Self {
        Self {
            session,
            registry,
            file_name: file_name.into(),
            first_line: 1,
            warnings: Vec::new(),
            has_implicit_module: !reading.no_implicit_module,
            print: print::Options::new(),
            style: print::Style::Readable,
            watching: Watching::default(),
            pass_switches: pass_switches(session.driver, session.matches),
            frees_memory: true,
            messages: Vec::new(),
            log: String::new(),
            side_files: Vec::new(),
        }
    }

    /// The name that a reader gives its locations, so that errors show the input's text.
    pub fn file_name(&self) -> &str {
        &self.file_name
    }

    /// The number of the first line that a text reader gets. It is 1 but for `--split-input-file`.
    pub fn first_line(&self) -> u32 {
        self.first_line
    }

    /// Whether a reader puts a `builtin.module` around what it reads.
    pub fn has_implicit_module(&self) -> bool {
        self.has_implicit_module
    }

    /// How the user wants IR printed.
    pub fn print_options(&self) -> print::Options {
        self.print
    }

    /// The style in those options. Where a reader has a choice of shapes, [`Mlir`](print::Style::Mlir) asks for MLIR's.
    pub fn print_style(&self) -> print::Style {
        self.style
    }

    /// Whether the switch `flag` was given.
    pub fn is_set(&self, flag: &Flag) -> bool {
        matches!(self.session.matches.try_get_one(flag.name), Ok(Some(true)))
    }

    /// The last value given for `flag`.
    pub fn value(&self, flag: &Flag) -> Option<&'a str> {
        self.values(flag).last()
    }

    /// Each value given for `flag`, in order.
    pub fn values(&self, flag: &Flag) -> impl Iterator<Item = &'a str> + use<'a> {
        let values = self.session.matches.try_get_many::<String>(flag.name);
        values
            .ok()
            .flatten()
            .into_iter()
            .flatten()
            .map(String::as_str)
    }

    /// Shows `warnings` to the user. Any that is an error makes the hook fail once it returns.
    pub fn warn(&mut self, warnings: impl IntoIterator<Item = Diagnostic>) {
        self.warnings.extend(warnings);
    }

    /// Writes one more file, if the whole command succeeds. `-` is standard output.
    ///
    /// The command fails if that is its input, its output or another such file.
    pub fn add_file(&mut self, path: impl Into<PathBuf>, bytes: Vec<u8>) {
        self.side_files.push(SideFile {
            path: path.into(),
            bytes,
        });
    }

    /// Turns a hook's warnings and errors, which speak of `context`, into messages.
    pub(crate) fn settle<T>(
        &mut self,
        context: &Context,
        outcome: Result<T, impl Into<Error>>,
    ) -> Result<T, Error> {
        let before = self.messages.len();
        self.messages.extend(
            self.warnings
                .drain(..)
                .map(|warning| Message::new(context, &warning)),
        );
        let outcome = outcome.map_err(|error| match error.into() {
            Error::Input(diagnostics) => {
                self.messages.extend(
                    diagnostics
                        .iter()
                        .map(|diagnostic| Message::new(context, diagnostic)),
                );
                Error::Reported
            }
            error => error,
        });
        match (
            outcome,
            self.messages[before..].iter().any(Message::is_error),
        ) {
            (Ok(_), true) => Err(Error::Reported),
            (Err(Error::Reported), false) => {
                self.messages.push(Message::error(
                    "a step failed and gave no reason".to_owned(),
                ));
                Err(Error::Reported)
            }
            (outcome, _) => outcome,
        }
    }

    /// Ends the life of `module`. A process that is about to exit saves the time of freeing it.
    pub(crate) fn discard(&self, module: Module) {
        if !self.frees_memory {
            std::mem::forget(module);
        }
    }
}
