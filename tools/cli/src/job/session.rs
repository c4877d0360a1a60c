//! What the jobs of one command share.

use crate::arguments::Reading;
use crate::files::Source;
use crate::report::Reporter;
use crate::{Driver, Error, Format};
use clap::{ArgMatches, ColorChoice};
use koine_ir::definition::Registry;
use std::io;
use std::path::Path;

#[derive(Clone, Copy)]
pub(crate) struct Session<'a> {
    pub(crate) driver: &'a Driver,
    pub(crate) reporter: Reporter,
    /// The flags and passes that the driver's rows added.
    pub(crate) matches: &'a ArgMatches,
    pub(crate) color: ColorChoice,
}

impl Session<'_> {
    pub(crate) fn registry(self) -> Result<Registry, Error> {
        Ok(self.driver.registry().map_err(io::Error::other)?)
    }

    pub(crate) fn registry_for(self, reading: &Reading) -> Result<Registry, Error> {
        let mut registry = self.registry()?;
        registry.allow_unregistered(reading.allow_unregistered_dialect);
        Ok(registry)
    }

    /// The format that a flag names, if the flag was given. clap has checked the name.
    pub(crate) fn format(self, name: Option<&str>) -> Option<&'static Format> {
        self.driver
            .formats
            .iter()
            .copied()
            .find(|format| Some(format.name) == name)
    }

    pub(crate) fn source<'s>(
        self,
        path: &'s Path,
        bytes: &'s [u8],
        reading: &Reading,
    ) -> Result<Source<'s>, Error> {
        let format = self
            .format(reading.from.as_deref())
            .unwrap_or_else(|| self.driver.identify(path, bytes));
        Source::new(path, bytes, format)
    }
}
