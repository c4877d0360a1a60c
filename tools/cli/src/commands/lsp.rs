//! `lsp`: serves an editor, with the dialects of each file's project and the rules of the toolchain's formats.

use crate::failure::Failure;
use crate::project::{Loader, Project, Reading, Refusal, settings_for};
use crate::report::{ErrorFormat, Reporter};
use crate::session::Session;
use koine::{Job, Options, Toolchain};
use koine_ir::{Diagnostic, Module};
use koine_lsp::Language;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The server talks on the process's own streams, whatever the console is.
pub(super) fn lsp(session: Session<'_>, allows_unregistered: bool) -> Result<(), Failure> {
    session.registry()?;
    let reporter = Reporter {
        format: ErrorFormat::Human,
        has_color: false,
    };
    let mut languages = Languages {
        session: Session {
            reporter,
            ..session
        },
        allows_unregistered,
        known: BTreeMap::new(),
    };
    Ok(koine_lsp::serve_with(&mut |file| languages.of(file))?)
}

struct Languages<'a> {
    session: Session<'a>,
    allows_unregistered: bool,
    /// By the path of each `koine.toml`.
    known: BTreeMap<Option<PathBuf>, Loaded>,
}

struct Loaded {
    language: Rc<Language>,
    readings: Vec<Reading>,
}

impl Languages<'_> {
    fn of(&mut self, file: Option<&Path>) -> Rc<Language> {
        let settings = file.and_then(settings_for);
        if let Some(loaded) = self.known.get(&settings)
            && loaded.readings.iter().all(Reading::is_current)
        {
            return Rc::clone(&loaded.language);
        }
        let mut loader = Loader::new(self.session);
        let language = Rc::new(match loader.load(settings.as_deref()) {
            Ok(project) => self.language(project),
            Err(Refusal(text)) => {
                let fault = format!(
                    "this file's dialects and settings cannot be loaded:\n{}",
                    text.trim_end()
                );
                self.language(Project::new(self.session.driver))
                    .with_fault(fault)
            }
        });
        let loaded = Loaded {
            language: Rc::clone(&language),
            readings: loader.readings,
        };
        self.known.insert(settings, loaded);
        language
    }

    fn language(&self, project: Project) -> Language {
        let mut registry = project
            .toolchain
            .registry()
            .expect("its dialects have been checked");
        registry.allow_unregistered(self.allows_unregistered);
        Language::new(registry).validated_by(FormatRules {
            options: project.complete(&Options::default()),
            toolchain: project.toolchain,
        })
    }
}

struct FormatRules {
    toolchain: Toolchain,
    options: Options,
}

impl koine_lsp::Validator for FormatRules {
    fn validate(&self, module: &Module) -> Vec<Diagnostic> {
        Job::new(&self.toolchain, &self.options).diagnose(module)
    }

    fn mend(&self, module: &mut Module) -> bool {
        Job::new(&self.toolchain, &self.options)
            .mend(module)
            .is_ok()
    }
}
