//! What a binary knows and is called, and its two entry points.

use crate::arguments::FlagGroup;
use crate::console::{Captured, Console};
use crate::{Conversion, Format, Interpreter, Shorthand, commands};
use koine::Toolchain;
use koine_ir::definition::{DefinitionError, Dialect, Interface, OpDef, Registry};
use koine_ir::transform::Pass;
use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::ExitCode;

/// A command: a [`Toolchain`], with a name and the flags that lead to it.
#[derive(Clone)]
#[must_use]
pub struct Driver {
    pub(crate) toolchain: Toolchain,
    pub(crate) name: &'static str,
    pub(crate) version: &'static str,
    pub(crate) about: Option<&'static str>,
    pub(crate) is_opt_only: bool,
    pub(crate) interpreters: Vec<&'static Interpreter>,
    pub(crate) shorthands: Vec<&'static Shorthand>,
    pub(crate) flag_groups: Vec<&'static FlagGroup>,
}

impl Driver {
    /// The builtin and func dialects, and MLIR text. It has no passes.
    pub fn empty() -> Self {
        Self::over(Toolchain::empty())
    }

    pub(crate) fn over(toolchain: Toolchain) -> Self {
        Self {
            toolchain,
            name: "koine",
            version: env!("CARGO_PKG_VERSION"),
            about: None,
            is_opt_only: false,
            interpreters: Vec::new(),
            shorthands: Vec::new(),
            flag_groups: Vec::new(),
        }
    }

    /// Sets what the help and `--version` call the command.
    pub fn name(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// Sets what `--version` prints after the name.
    pub fn version(self, version: &'static str) -> Self {
        Self { version, ..self }
    }

    /// Sets the first line of the help.
    pub fn about(self, about: &'static str) -> Self {
        Self {
            about: Some(about),
            ..self
        }
    }

    /// Makes it a tool with no subcommands, which takes the arguments of `koine opt`.
    pub fn opt_only(self) -> Self {
        Self {
            is_opt_only: true,
            ..self
        }
    }

    /// Changes the toolchain, so that one function can set up both a command and a program without one.
    pub fn with_toolchain(mut self, change: impl FnOnce(Toolchain) -> Toolchain) -> Self {
        self.toolchain = change(self.toolchain);
        self
    }

    /// Adds a dialect, which may have been made at run time. A mistake in its definitions is reported when a command starts.
    pub fn dialect(self, dialect: &Dialect) -> Self {
        self.with_toolchain(|toolchain| toolchain.dialect(dialect))
    }

    /// Has the ops of `def` implement an interface that their own crate does not know.
    pub fn attach(self, def: &'static OpDef, interface: &'static dyn Interface) -> Self {
        self.with_toolchain(|toolchain| toolchain.attach(def, interface))
    }

    /// Adds a pass, which becomes a flag of `opt` and `translate`.
    pub fn pass(self, pass: &'static Pass) -> Self {
        self.with_toolchain(|toolchain| toolchain.pass(pass))
    }

    /// Adds each of `passes`.
    pub fn passes(self, passes: &[&'static Pass]) -> Self {
        self.with_toolchain(|toolchain| toolchain.passes(passes))
    }

    /// Adds a pass for `--strip-debug` to run. It removes a dialect's own debug information.
    pub fn debug_stripper(self, pass: &'static Pass) -> Self {
        self.with_toolchain(|toolchain| toolchain.debug_stripper(pass))
    }

    /// Adds a format. Where two claim one name, extension or content, the later one is used.
    pub fn format(self, format: &'static Format) -> Self {
        self.with_toolchain(|toolchain| toolchain.format(format))
    }

    /// Adds a step that routes between dialects may take.
    pub fn conversion(self, conversion: &'static Conversion) -> Self {
        self.with_toolchain(|toolchain| toolchain.conversion(conversion))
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
        self.toolchain.registry()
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
        if let Err(mistake) = self.check_definitions() {
            panic!("{mistake}");
        }
        let with_commands = Self {
            is_opt_only: false,
            ..self.clone()
        };
        let mut arguments = ["roundtrip", "--quiet", "--split-input-file", "--"]
            .map(OsStr::new)
            .to_vec();
        arguments.push(examples.as_ref().as_os_str());
        let run = with_commands.capture(arguments, &[]);
        assert!(
            run.status == 0,
            "{}{}",
            String::from_utf8_lossy(&run.stdout),
            run.stderr
        );
    }

    fn check_definitions(&self) -> Result<(), DefinitionError> {
        for dialect in self.registry()?.dialects() {
            dialect.check()?;
        }
        Ok(())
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
        let mut words = vec![OsString::from(self.name)];
        words.extend(arguments.into_iter().map(Into::into));
        let status = commands::run(self, words, &mut console);
        Captured {
            status,
            stdout,
            stderr: String::from_utf8_lossy(&stderr).into_owned(),
        }
    }
}
