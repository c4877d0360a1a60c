//! Sends one file through each form and back.

use crate::commands::text_diff::unified_diff;
use crate::report::Listing;
use crate::session::{self, Session};
use koine::formats::TEXT;
use koine::{Error, Format, Job, Options, Source, Toolchain, dialects_in};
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

impl Loss {
    fn new(what: &str, error: &Error) -> Self {
        match error {
            Error::Invalid(messages) => Self(format!("{what}: {}", messages[0].text)),
            _ => Self(format!("{what}: {error}")),
        }
    }
}

pub(super) fn check(
    session: Session<'_>,
    options: &Options,
    source: &Source<'_>,
    split_mark: Option<&str>,
) -> Findings {
    let mut findings = Findings::default();
    let listing = Listing::new(source);
    let sections = session::sections(source, split_mark);
    for section in sections.iter() {
        let mut job = Job::new(session.toolchain(), options);
        match job.read(section) {
            Ok(module) => Trips::new(session, options, &module).all(section, &mut findings),
            Err(Error::Invalid(errors)) => {
                let messages = [job.take_warnings(), errors].concat();
                findings.messages += &session.reporter.render(&messages, Some(&listing));
            }
            Err(error) => findings.messages += &session.reporter.error(error),
        }
    }
    findings
}

struct Trips<'a> {
    toolchain: &'a Toolchain,
    options: Options,
    module: &'a Module,
}

impl<'a> Trips<'a> {
    fn new(session: Session<'a>, options: &Options, module: &'a Module) -> Self {
        Self {
            toolchain: session.toolchain(),
            options: options.clone(),
            module,
        }
    }

    fn all(mut self, source: &Source<'_>, findings: &mut Findings) {
        self.options.print = print::Options::new().generic(true);
        findings.record("generic", self.keeps_ir(&TEXT));
        self.options.print = print::Options::new();
        let present = dialects_in(self.module);
        for format in self.toolchain.all_formats() {
            let holds = format
                .only_dialect()
                .is_none_or(|dialect| present == [dialect]);
            if !holds || !format.can_read_back() {
                continue;
            }
            let trip = if format.file_comparison().is_none() {
                self.keeps_ir(format)
            } else if format.name() == source.format().name() {
                self.keeps_file(session::contents(source), self.module, format)
            } else {
                match self.encode(self.module, format) {
                    Ok(file) => self.keeps_new_file(&file, format),
                    Err(Loss(why)) => {
                        findings.details += &format!("not sent through {}: {why}\n", format.name());
                        continue;
                    }
                }
            };
            findings.record(format.name(), trip);
        }
    }

    /// Writing the module in `format` and reading it back gives the same IR.
    fn keeps_ir(&mut self, format: &Format) -> Result<(), Loss> {
        let back = self.through(self.module, format)?;
        // Text has no locations unless asked, and may respell a name to keep it apart from another.
        let is_exact = format.only_dialect().is_none() && format.name() != TEXT.name();
        let options = compare::Options::new().names(is_exact).locations(is_exact);
        let Some(difference) = compare::first_difference(self.module, &back, options) else {
            return Ok(());
        };
        let before = print::module_to_string(self.module, print::Options::new());
        let after = print::module_to_string(&back, print::Options::new());
        let mut loss = difference.to_string();
        for line in unified_diff(&before, &after, "before", "after")
            .lines()
            .take(DIFF_LINES)
        {
            loss.push('\n');
            loss += line;
        }
        Err(Loss(loss))
    }

    /// `module`, which was read from `file`, goes through text and is written as a file that means the same.
    fn keeps_file(&mut self, file: &[u8], module: &Module, format: &Format) -> Result<(), Loss> {
        let reread = self.through(module, &TEXT)?;
        let rewritten = self.encode(&reread, format)?;
        if let Some(compare) = format.file_comparison()
            && let Some(difference) = compare(file, &rewritten)
        {
            return Err(Loss(difference));
        }
        Ok(())
    }

    /// The same, for a file that has not been read yet.
    fn keeps_new_file(&mut self, file: &[u8], format: &Format) -> Result<(), Loss> {
        let module = self.decode(file, format)?;
        self.keeps_file(file, &module, format)
    }

    fn through(&mut self, module: &Module, format: &Format) -> Result<Module, Loss> {
        let bytes = self.encode(module, format)?;
        self.options.implicit_module = module.top().is(builtin::Module::DEF);
        self.decode(&bytes, format)
    }

    fn encode(&self, module: &Module, format: &Format) -> Result<Vec<u8>, Loss> {
        let bytes = Job::new(self.toolchain, &self.options).encode(module, format);
        bytes.map_err(|error| Loss::new("it cannot be written", &error))
    }

    fn decode(&self, bytes: &[u8], format: &Format) -> Result<Module, Loss> {
        let module = Job::new(self.toolchain, &self.options).decode(bytes, format);
        module.map_err(|error| Loss::new("it cannot be read back", &error))
    }
}
