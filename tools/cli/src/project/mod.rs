//! The dialects and the target that a file gets from `--irdl-file` and from the `koine.toml` above it.

mod loader;
mod settings;

pub(crate) use loader::{Loader, Reading, Refusal};

use crate::Driver;
use crate::console::Console;
use crate::failure::Failure;
use crate::session::Session;
use koine::{Options, Toolchain};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// What the files under one `koine.toml` share.
pub(crate) struct Project {
    pub(crate) toolchain: Toolchain,
    /// Those that the toolchain has loaded.
    irdl_files: BTreeSet<PathBuf>,
    #[cfg(feature = "shaders")]
    environment: Option<koine::dialects::spirv::Environment>,
}

impl Project {
    /// One that has only what the binary does.
    pub(crate) fn new(driver: &Driver) -> Self {
        Self {
            toolchain: driver.toolchain.clone(),
            irdl_files: BTreeSet::new(),
            #[cfg(feature = "shaders")]
            environment: None,
        }
    }
}

#[cfg(feature = "shaders")]
impl Project {
    fn set_environment(&mut self, name: &str) -> Result<(), String> {
        self.environment = Some(name.parse()?);
        Ok(())
    }

    /// `options`, with the project's settings where the command line gives none.
    pub(crate) fn complete(&self, options: &Options) -> Options {
        let mut options = options.clone();
        options.spirv.environment = options.spirv.environment.or(self.environment);
        options
    }
}

/// A binary without SPIR-V has no use for a target environment.
#[cfg(not(feature = "shaders"))]
impl Project {
    fn set_environment(&mut self, _name: &str) -> Result<(), String> {
        Ok(())
    }

    pub(crate) fn complete(&self, options: &Options) -> Options {
        options.clone()
    }
}

/// The `koine.toml` that holds for `file`. That of standard input is found from the current folder.
pub(crate) fn settings_for(file: &Path) -> Option<PathBuf> {
    settings::find(folder_of(file))
}

fn folder_of(file: &Path) -> &Path {
    match file.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// The projects of all the files that a command reads.
pub(crate) struct Projects {
    /// By the folder of each file.
    settings: BTreeMap<PathBuf, Option<PathBuf>>,
    by_settings: BTreeMap<Option<PathBuf>, Project>,
}

impl Projects {
    /// Loads them, or shows why one cannot be.
    pub(crate) fn load(
        session: Session<'_>,
        files: impl IntoIterator<Item: AsRef<Path>>,
        console: &mut Console<'_>,
    ) -> Result<Self, Failure> {
        session.registry()?;
        let mut projects = Self {
            settings: BTreeMap::new(),
            by_settings: BTreeMap::new(),
        };
        let mut loader = Loader::new(session);
        for file in files {
            let file = file.as_ref();
            let entry = projects.settings.entry(folder_of(file).to_owned());
            let settings = entry.or_insert_with(|| settings_for(file));
            if projects.by_settings.contains_key(settings) {
                continue;
            }
            match loader.load(settings.as_deref()) {
                Ok(project) => projects.by_settings.insert(settings.clone(), project),
                Err(Refusal(text)) => {
                    console.tell(&text);
                    return Err(Failure::Reported);
                }
            };
        }
        console.tell(&loader.warning);
        Ok(projects)
    }

    /// The project of one of the files that they were loaded for.
    pub(crate) fn of(&self, file: &Path) -> &Project {
        &self.by_settings[&self.settings[folder_of(file)]]
    }
}
