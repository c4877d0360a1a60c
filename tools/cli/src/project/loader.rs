//! Reads a project's settings and the IRDL files that they and the command line name.

use super::Project;
use super::settings::SettingsFile;
use crate::report::Listing;
use crate::session::Session;
use koine::formats::TEXT;
use koine::{Error, Message, Source};
use std::io;
use std::path::{Path, PathBuf};

/// A file as it was when it was read.
pub(crate) struct Reading {
    path: PathBuf,
    bytes: Option<Vec<u8>>,
}

impl Reading {
    pub(crate) fn is_current(&self) -> bool {
        koine::files::read(&self.path).ok() == self.bytes
    }
}

/// A project could not be loaded. The text is ready to be shown.
pub(crate) struct Refusal(pub(crate) String);

pub(crate) struct Loader<'a> {
    session: Session<'a>,
    /// The first warning, which is about C++ predicates. It is ready to be shown.
    pub(super) warning: String,
    /// All that the projects so far depend on.
    pub(crate) readings: Vec<Reading>,
}

impl<'a> Loader<'a> {
    pub(crate) fn new(session: Session<'a>) -> Self {
        Self {
            session,
            warning: String::new(),
            readings: Vec::new(),
        }
    }

    /// The project of the `koine.toml` at `settings`, or of the command line alone.
    pub(crate) fn load(&mut self, settings: Option<&Path>) -> Result<Project, Refusal> {
        let mut project = Project::new(self.session.driver);
        for path in self.session.irdl_files {
            let bytes = self.read(path).map_err(|error| self.refusal(error))?;
            self.add_dialects(&mut project, path, &bytes)?;
        }
        if let Some(path) = settings {
            self.add_settings(&mut project, path)?;
        }
        Ok(project)
    }

    fn add_settings(&mut self, project: &mut Project, path: &Path) -> Result<(), Refusal> {
        let bytes = self.read(path).map_err(|error| self.refusal(error))?;
        let name = path.to_string_lossy();
        let source = match Source::new(&name, &bytes, &TEXT) {
            Ok(source) => source,
            Err(Error::Empty(_)) => return Ok(()),
            Err(error) => return Err(self.refusal(error)),
        };
        let file = SettingsFile {
            name: &name,
            text: source.text().unwrap_or_default(),
        };
        let reporter = self.session.reporter;
        let refusal = |message: Box<Message>| {
            Refusal(reporter.render(&[*message], Some(&Listing::new(&source))))
        };
        let settings = file.parse().map_err(refusal)?;
        if let Some(name) = &settings.target_env {
            let outcome = project.set_environment(name.get_ref());
            outcome.map_err(|mistake| refusal(file.error(name.span(), mistake)))?;
        }
        for entry in &settings.irdl_files {
            let irdl = path.with_file_name("").join(entry.get_ref());
            let bytes = self
                .read(&irdl)
                .map_err(|error| refusal(file.error(entry.span(), error)))?;
            self.add_dialects(project, &irdl, &bytes)?;
        }
        Ok(())
    }

    /// A file that is named twice is loaded once.
    fn add_dialects(
        &mut self,
        project: &mut Project,
        path: &Path,
        bytes: &[u8],
    ) -> Result<(), Refusal> {
        if !project
            .irdl_files
            .insert(path.canonicalize().unwrap_or(path.to_owned()))
        {
            return Ok(());
        }
        let name = path.to_string_lossy();
        let source = project
            .toolchain
            .identify(&name, bytes)
            .map_err(|error| self.refusal(error))?;
        let reporter = self.session.reporter;
        let render = |messages: &[Message]| reporter.render(messages, Some(&Listing::new(&source)));
        match project.toolchain.load_irdl(&source) {
            Ok(warnings) if self.warning.is_empty() => self.warning = render(&warnings),
            Ok(_) => {}
            Err(Error::Invalid(errors)) => return Err(Refusal(render(&errors))),
            Err(error) => return Err(self.refusal(error)),
        }
        Ok(())
    }

    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = koine::files::read(path);
        self.readings.push(Reading {
            path: path.to_owned(),
            bytes: bytes.as_ref().ok().cloned(),
        });
        bytes
    }

    fn refusal(&self, reason: impl ToString) -> Refusal {
        Refusal(self.session.reporter.error(reason))
    }
}
