//! The list of what a `koine` binary knows, and its two entry points.

use crate::console::{Captured, Console};
use crate::extension::Preparation;
use crate::{Conversion, Flag, Format, Interpreter, Shorthand, commands, standard};
use koine_ir::definition::{DefinitionError, Dialect, Interface, OpDef, Registry};
use koine_ir::transform::Pass;
use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::ExitCode;

/// The dialects, passes, formats and conversions of a `koine` binary.
///
/// Adding a row only stores a reference to it, so a run pays for the rows that it uses.
#[derive(Clone)]
#[must_use]
pub struct Driver {
    dialects: Vec<&'static Dialect>,
    /// How many of those are the standard ones, which this crate's tests have checked.
    standard_dialects: usize,
    attached: Vec<(&'static OpDef, &'static dyn Interface)>,
    pub(crate) passes: Vec<&'static Pass>,
    pub(crate) strippers: Vec<&'static Pass>,
    pub(crate) formats: Vec<&'static Format>,
    pub(crate) conversions: Vec<&'static Conversion>,
    pub(crate) interpreters: Vec<&'static Interpreter>,
    pub(crate) shorthands: Vec<&'static Shorthand>,
    pub(crate) preparations: Vec<&'static Preparation>,
    /// Flags that turn on the option of their name in every pass that has it, on a route too.
    pub(crate) pass_switches: Vec<&'static Flag>,
}

impl Driver {
    /// Everything that the `koine` binary has.
    pub fn standard() -> Self {
        let driver = standard::register(Self {
            dialects: Vec::new(),
            standard_dialects: 0,
            attached: Vec::new(),
            passes: Vec::new(),
            strippers: Vec::new(),
            formats: Vec::new(),
            conversions: Vec::new(),
            interpreters: Vec::new(),
            shorthands: Vec::new(),
            preparations: Vec::new(),
            pass_switches: Vec::new(),
        });
        Self {
            standard_dialects: driver.dialects.len(),
            ..driver
        }
    }

    /// Adds a dialect. A mistake in its definitions is reported when a command starts.
    pub fn dialect(mut self, dialect: &'static Dialect) -> Self {
        self.dialects.push(dialect);
        self
    }

    /// Has the ops of `def` implement an interface that their own crate does not know.
    pub fn attach(mut self, def: &'static OpDef, interface: &'static dyn Interface) -> Self {
        self.attached.push((def, interface));
        self
    }

    /// Adds a pass, which becomes a flag of `opt` and `translate`.
    pub fn pass(mut self, pass: &'static Pass) -> Self {
        self.passes.push(pass);
        self
    }

    /// Adds each of `passes`.
    pub fn passes(self, passes: &[&'static Pass]) -> Self {
        passes.iter().copied().fold(self, Self::pass)
    }

    /// Adds a pass for `--strip-debug` to run. It removes a dialect's own debug information.
    pub fn debug_stripper(mut self, pass: &'static Pass) -> Self {
        self.strippers.push(pass);
        self
    }

    /// Adds a format. Where two claim one name, extension or content, the later one is used.
    pub fn format(mut self, format: &'static Format) -> Self {
        self.formats.retain(|known| known.name != format.name);
        self.formats.push(format);
        self
    }

    /// Adds a step that routes between dialects may take.
    pub fn conversion(mut self, conversion: &'static Conversion) -> Self {
        self.conversions.push(conversion);
        self
    }

    /// Adds an interpreter for `run`.
    pub fn interpreter(mut self, interpreter: &'static Interpreter) -> Self {
        self.interpreters.push(interpreter);
        self
    }

    /// Adds a flag that stands for others.
    pub fn shorthand(mut self, shorthand: &'static Shorthand) -> Self {
        self.shorthands.push(shorthand);
        self
    }

    /// A registry of the dialects, or the first mistake in their definitions.
    pub fn registry(&self) -> Result<Registry, DefinitionError> {
        let mut registry = Registry::new();
        let (standard, added) = self.dialects.split_at(self.standard_dialects);
        for dialect in standard.iter() {
            registry.register_tested(dialect).map(drop)?;
        }
        for dialect in added.iter() {
            registry.register(dialect).map(drop)?;
        }
        for &(def, interface) in &self.attached {
            registry.attach(def, interface);
        }
        Ok(registry)
    }

    /// Runs the command in this process's arguments. The process is expected to end afterwards.
    pub fn main(&self) -> ExitCode {
        let mut console = Console {
            input: &mut io::stdin(),
            output: &mut io::stdout(),
            errors: &mut io::stderr(),
            is_output_terminal: io::stdout().is_terminal(),
            is_errors_terminal: io::stderr().is_terminal(),
            is_whole_process: true,
        };
        ExitCode::from(commands::run(
            self,
            std::env::args_os().collect(),
            &mut console,
        ))
    }

    /// For a dialect's tests: checks every definition, then sends `examples`, a file or a folder,
    /// through every form.
    ///
    /// # Panics
    /// With the report, if a definition has a mistake or an example does not come back the same.
    #[track_caller]
    pub fn assert_roundtrips(&self, examples: impl AsRef<Path>) {
        if let Err(mistake) = self.dialects.iter().try_for_each(|dialect| dialect.check()) {
            panic!("{mistake}");
        }
        let flags = ["roundtrip", "--quiet", "--split-input-file", "--"].map(OsStr::new);
        let run = self.capture(
            flags.into_iter().chain([examples.as_ref().as_os_str()]),
            &[],
        );
        assert!(
            run.status == 0,
            "{}{}",
            String::from_utf8_lossy(&run.stdout),
            run.stderr
        );
    }

    /// Runs a command, such as `["opt", "--cse"]`, with its streams in memory. This is for tests.
    pub fn capture(
        &self,
        arguments: impl IntoIterator<Item: Into<OsString>>,
        mut stdin: &[u8],
    ) -> Captured {
        let mut stdout = Vec::new();
        let mut stderr = Vec::new();
        let mut console = Console {
            input: &mut stdin,
            output: &mut stdout,
            errors: &mut stderr,
            is_output_terminal: false,
            is_errors_terminal: false,
            is_whole_process: false,
        };
        let arguments =
            std::iter::once("koine".into()).chain(arguments.into_iter().map(Into::into));
        let status = commands::run(self, arguments.collect(), &mut console);
        Captured {
            status,
            stdout,
            stderr: String::from_utf8_lossy(&stderr).into_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_standard_dialects_have_no_mistakes() {
        for dialect in super::Driver::standard().dialects {
            dialect.check().unwrap();
        }
    }
}
