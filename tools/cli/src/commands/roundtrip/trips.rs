//! Sends one file through each form and back.

use crate::arguments::Roundtrip;
use crate::commands::diff::unified_diff;
use crate::extension::{Comparison, dialects_in};
use crate::files::Source;
use crate::job::Session;
use crate::standard::TEXT;
use crate::{Error, Format, Job};
use koine_ir::definition::Registry;
use koine_ir::dialects::builtin;
use koine_ir::{Module, compare, print};

/// How many lines of a diff are shown.
const DIFF_LINES: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Same,
    Lost,
    Unreadable,
}

/// What the trips of one file showed.
#[derive(Default)]
pub(super) struct Findings {
    /// The forms that it came back from.
    pub(super) forms: Vec<&'static str>,
    /// Each loss, and each form that refused it.
    pub(super) details: String,
    /// Rendered errors, if it could not be read.
    pub(super) messages: String,
    has_loss: bool,
}

impl Findings {
    pub(super) fn unreadable(messages: String) -> Self {
        Self {
            messages,
            ..Self::default()
        }
    }

    pub(super) fn verdict(&self) -> Verdict {
        match (self.has_loss, self.messages.is_empty()) {
            (true, _) => Verdict::Lost,
            (false, true) => Verdict::Same,
            (false, false) => Verdict::Unreadable,
        }
    }

    fn record(&mut self, form: &'static str, trip: Result<(), Loss>) {
        match trip {
            Ok(()) if self.forms.contains(&form) => {}
            Ok(()) => self.forms.push(form),
            Err(Loss(what)) => {
                self.has_loss = true;
                self.details += &format!("through {form}: {}\n", what.trim_end());
            }
        }
    }
}

/// What went wrong on a trip, in words.
struct Loss(String);

pub(super) fn check(
    session: Session<'_>,
    registry: &Registry,
    arguments: &Roundtrip,
    source: &Source<'_>,
) -> Findings {
    let mut findings = Findings::default();
    for section in source.sections(arguments.split_input_file) {
        let mut job = Job::new(session, registry, &source.name, &arguments.reading);
        match job.read(source.format, section) {
            Ok(module) => Trips {
                job,
                module: &module,
            }
            .all(session, source, &mut findings),
            Err(Error::Reported) => {
                findings.messages += &session.reporter.render(&job.messages, Some(source))
            }
            Err(error) => findings.messages += &session.reporter.error(error),
        }
    }
    findings
}

struct Trips<'a> {
    job: Job<'a>,
    module: &'a Module,
}

impl Trips<'_> {
    fn all(mut self, session: Session<'_>, source: &Source<'_>, findings: &mut Findings) {
        let module = self.module;
        self.job.print = print::Options::new().generic(true);
        findings.record("generic", self.keeps_ir(&TEXT));
        self.job.print = print::Options::new();
        let present = dialects_in(module);
        for &format in &session.driver.formats {
            let holds = format.dialect.is_none_or(|dialect| present == [dialect]);
            if !holds || format.reader.is_none() || format.writer.is_none() {
                continue;
            }
            let trip = match format.comparison {
                None => self.keeps_ir(format),
                Some(compare) if format.name == source.format.name => {
                    self.keeps_file(source.bytes, module, format, compare)
                }
                Some(compare) => match self.encode(module, format) {
                    Ok(bytes) => self
                        .decode(&bytes, format)
                        .and_then(|module| self.keeps_file(&bytes, &module, format, compare)),
                    Err(Loss(why)) => {
                        findings.details += &format!("not sent through {}: {why}\n", format.name);
                        continue;
                    }
                },
            };
            findings.record(format.name, trip);
        }
    }

    /// Writing the module in `format` and reading it back gives the same IR.
    fn keeps_ir(&mut self, format: &Format) -> Result<(), Loss> {
        let module = self.module;
        let back = self.through(module, format)?;
        // Text has no locations unless asked, and may respell a name to keep it apart from another.
        let is_exact = format.dialect.is_none() && format.name != TEXT.name;
        let options = compare::Options::new().names(is_exact).locations(is_exact);
        let Some(difference) = compare::first_difference(module, &back, options) else {
            return Ok(());
        };
        let [before, after] =
            [module, &back].map(|side| print::module_to_string(side, print::Options::new()));
        let diff = unified_diff(&before, &after, "before", "after");
        Err(Loss(
            diff.lines()
                .take(DIFF_LINES)
                .fold(difference.to_string(), |all, line| all + "\n" + line),
        ))
    }

    /// `module`, which was read from `file`, goes through text and is written as a file that means the same.
    fn keeps_file(
        &mut self,
        file: &[u8],
        module: &Module,
        format: &Format,
        compare: Comparison,
    ) -> Result<(), Loss> {
        let reread = self.through(module, &TEXT)?;
        compare(file, &self.encode(&reread, format)?)
            .map_or(Ok(()), |difference| Err(Loss(difference)))
    }

    fn through(&mut self, module: &Module, format: &Format) -> Result<Module, Loss> {
        let bytes = self.encode(module, format)?;
        self.job.has_implicit_module = module.top().is(&builtin::MODULE);
        self.decode(&bytes, format)
    }

    fn encode(&mut self, module: &Module, format: &Format) -> Result<Vec<u8>, Loss> {
        self.job.messages.clear();
        self.job
            .encode(module, format)
            .map_err(|error| self.loss("it cannot be written", error))
    }

    fn decode(&mut self, bytes: &[u8], format: &Format) -> Result<Module, Loss> {
        self.job.messages.clear();
        self.job
            .decode(bytes, format)
            .map_err(|error| self.loss("it cannot be read back", error))
    }

    fn loss(&self, what: &str, error: Error) -> Loss {
        let first = self.job.messages.iter().find(|message| message.is_error());
        Loss(format!(
            "{what}: {}",
            first.map_or_else(|| error.to_string(), |message| message.text.clone())
        ))
    }
}
