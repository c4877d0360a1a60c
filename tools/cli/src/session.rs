//! What the jobs of one command share.

use crate::Driver;
use crate::arguments::{Reading, flag_values};
use crate::failure::Failure;
use crate::project::Project;
use crate::report::Reporter;
use clap::{ArgMatches, ColorChoice};
use koine::{Error, Format, Options, Source, Toolchain};
use koine_ir::definition::Registry;
use koine_ir::print;
use std::borrow::Cow;
use std::path::PathBuf;

#[derive(Clone, Copy)]
pub(crate) struct Session<'a> {
    pub(crate) driver: &'a Driver,
    /// That of the driver, or of the project of the file at hand.
    pub(crate) toolchain: &'a Toolchain,
    pub(crate) irdl_files: &'a [PathBuf],
    pub(crate) reporter: Reporter,
    /// The flags and passes that the driver has added.
    pub(crate) matches: &'a ArgMatches,
    pub(crate) color: ColorChoice,
}

impl<'a> Session<'a> {
    pub(crate) fn toolchain(self) -> &'a Toolchain {
        self.toolchain
    }

    /// The session for a file of `project`.
    pub(crate) fn within(self, project: &'a Project) -> Self {
        Self {
            toolchain: &project.toolchain,
            ..self
        }
    }

    pub(crate) fn registry(self) -> Result<Registry, Error> {
        Ok(self.toolchain.registry()?)
    }

    /// The options that `reading` and the driver's own flags ask for.
    pub(crate) fn options(self, reading: &Reading) -> Result<Options, Failure> {
        let mut options = Options::default();
        options.from = self.format(reading.from.as_deref());
        options.allow_unregistered = reading.allow_unregistered_dialect;
        options.implicit_module = !reading.no_implicit_module;
        options.print = print::Options::new();
        let given = flag_values(self.driver, self.matches);
        for group in &self.driver.flag_groups {
            (group.apply)(&given, &mut options).map_err(Failure::Usage)?;
        }
        options.flags = given;
        Ok(options)
    }

    /// The format that a flag names, if the flag was given. clap has checked the name.
    pub(crate) fn format(self, name: Option<&str>) -> Option<&'static Format> {
        self.toolchain().format_named(name?)
    }

    pub(crate) fn source<'s>(
        self,
        name: &'s str,
        bytes: &'s [u8],
        options: &Options,
    ) -> Result<Source<'s>, Error> {
        match options.from {
            Some(format) => Source::new(name, bytes, format),
            None => self.toolchain().identify(name, bytes),
        }
    }
}

/// The sections of `source` under `--split-input-file`, whose `mark` is empty if it names none. Without the flag, the whole.
pub(crate) fn sections<'s>(source: &'s Source<'s>, mark: Option<&str>) -> Cow<'s, [Source<'s>]> {
    match mark {
        None => std::slice::from_ref(source).into(),
        Some("") => source.sections().into(),
        Some(mark) => source.sections_between(mark).into(),
    }
}

/// What a format's comparison takes: decoded text, or the bytes of a binary.
pub(crate) fn contents<'s>(source: &'s Source<'_>) -> &'s [u8] {
    match source.text() {
        Some(text) => text.as_bytes(),
        None => source.bytes(),
    }
}
