//! The commands and flags that every binary has. The doc comments are the help text.

use crate::report::{ErrorFormat, Strictness};
use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, Args, ColorChoice, Parser, Subcommand, ValueEnum};
use koine_ir::print;
use std::path::PathBuf;

/// Reads, checks, transforms and writes MLIR-style IR, and loses nothing on the way.
#[derive(Parser)]
#[command(args_override_self = true)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) general: General,
}

/// Verifies a file, runs passes in the order given, and prints it.
#[derive(Parser)]
#[command(args_override_self = true)]
pub(crate) struct OptOnly {
    #[command(flatten)]
    pub(crate) convert: Convert,
    #[command(flatten)]
    pub(crate) general: General,
}

#[derive(Args)]
pub(crate) struct General {
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, help_heading = "General", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
    /// The same as --threads=1
    #[arg(long, global = true, help_heading = "General")]
    pub(crate) mlir_disable_threading: bool,
    /// Load the dialects that this file defines in IRDL, besides those that a `koine.toml` names
    #[arg(long, global = true, help_heading = "General", value_name = "FILE")]
    pub(crate) irdl_file: Vec<PathBuf>,
    /// How to show errors and warnings
    #[arg(
        long,
        global = true,
        help_heading = "General",
        value_name = "FORM",
        default_value = "human"
    )]
    pub(crate) error_format: ErrorFormat,
    /// When to use colour
    #[arg(
        long,
        global = true,
        help_heading = "General",
        value_name = "WHEN",
        default_value = "auto"
    )]
    pub(crate) color: ColorChoice,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Convert a file to another format
    Translate(Convert),
    /// Verify a file, run passes in the order given, and print it
    Opt(Convert),
    /// Validate files and folders of any format
    Check(Check),
    /// Send files through every form that can hold them, and show any loss
    Roundtrip(Roundtrip),
    /// Compare two files of any format by structure. The status is 1 if they differ
    Diff(Diff),
    /// Format MLIR text in place, keeping comments and names
    Fmt(Fmt),
    /// Interpret a function, and print its results as a JSON array
    Run(Run),
    /// Describe the entry points and resources of a shader or kernel as JSON
    #[cfg(feature = "shaders")]
    Reflect(Reflect),
    /// Print reference documentation, in Markdown
    Doc {
        /// A dialect, op, type or attribute [default: list the dialects]
        name: Option<String>,
    },
    /// Run the language server on standard input and output
    // Editors built on VS Code's client library pass `--stdio`.
    #[command(arg(Arg::new("stdio").long("stdio").action(ArgAction::SetTrue).hide(true)))]
    Lsp {
        /// Take no unknown dialect for a misspelling, and verify what is around its ops as strictly as anything else
        #[arg(long)]
        allow_unregistered_dialect: bool,
    },
}

#[derive(Args)]
pub(crate) struct Reading {
    /// The input's format [default: by content, then by extension, else mlir]
    #[arg(long, value_name = "FORMAT")]
    pub(crate) from: Option<String>,
    /// Keep ops, types and attributes of dialects that are not registered
    #[arg(long)]
    pub(crate) allow_unregistered_dialect: bool,
    /// Put no `module` around the top-level op
    #[arg(long)]
    pub(crate) no_implicit_module: bool,
}

#[derive(Args)]
pub(crate) struct Convert {
    /// The file or folder to read, or `-` for standard input
    #[arg(value_name = "IN", default_value = "-")]
    pub(crate) input: PathBuf,
    /// The file or folder to write, or `-` for standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    pub(crate) output: PathBuf,
    /// The output's format [default: by extension, else mlir]
    #[arg(long, value_name = "FORMAT")]
    pub(crate) to: Option<String>,
    #[command(flatten)]
    pub(crate) reading: Reading,
    /// Write the module in this format and read it back, before the output
    #[arg(long, value_name = "FORMAT")]
    pub(crate) through: Option<String>,
    /// Drop names, sources and line information
    #[arg(long)]
    pub(crate) strip_debug: bool,
    /// Treat each part between `// -----` lines, or between occurrences of MARK, as a file of its own
    #[arg(long, value_name = "MARK", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    pub(crate) split_input_file: Option<String>,
    /// The line between the outputs of those parts [default: // -----]
    #[arg(long, value_name = "MARK")]
    pub(crate) output_split_marker: Option<String>,
    /// Succeed if the messages are those that comments such as `expected-error {{text}}` name
    #[arg(long, value_name = "WHAT", num_args = 0..=1, require_equals = true, default_missing_value = "all")]
    pub(crate) verify_diagnostics: Option<Strictness>,
    /// Run these passes, as in `builtin.module(func.func(cse,canonicalize{top-down=false}),symbol-dce)`
    #[arg(short, long, value_name = "PIPELINE")]
    pub(crate) pass_pipeline: Option<String>,
    /// Verify after each pass, rather than only after the last [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub(crate) verify_each: Option<bool>,
    #[command(flatten)]
    pub(crate) printing: Printing,
    #[command(flatten)]
    pub(crate) watching: Watching,
}

#[derive(Args)]
#[command(next_help_heading = "Printing")]
pub(crate) struct Printing {
    /// Whom the text is for
    #[arg(long, value_name = "STYLE", default_value = "readable")]
    print_style: PrintStyle,
    /// Print every op in the generic form
    #[arg(long)]
    mlir_print_op_generic: bool,
    /// Print locations
    #[arg(long)]
    mlir_print_debuginfo: bool,
    /// Print no aliases
    #[arg(long)]
    pub(crate) mlir_print_local_scope: bool,
    /// Print the input's comments on standard output too, as a file always gets them
    #[arg(long)]
    keep_comments: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum PrintStyle {
    /// Keep the names of values and blocks
    Readable,
    /// Print exactly what MLIR 22 would
    Mlir,
}

impl Printing {
    fn style(&self) -> print::Style {
        match self.print_style {
            PrintStyle::Readable => print::Style::Readable,
            PrintStyle::Mlir => print::Style::Mlir,
        }
    }

    pub(crate) fn options(&self) -> print::Options {
        print::Options::new()
            .comments(self.keep_comments)
            .style(self.style())
            .generic(self.mlir_print_op_generic)
            .locations(self.mlir_print_debuginfo)
            .local_scope(self.mlir_print_local_scope)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Watching passes")]
pub(crate) struct Watching {
    /// Print the IR to standard error before these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    pub(crate) mlir_print_ir_before: Vec<String>,
    /// Print it before each pass
    #[arg(long)]
    pub(crate) mlir_print_ir_before_all: bool,
    /// Print it after these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    pub(crate) mlir_print_ir_after: Vec<String>,
    /// Print it after each pass
    #[arg(long)]
    pub(crate) mlir_print_ir_after_all: bool,
    /// Of those passes, print it only after the ones that change it
    #[arg(long)]
    pub(crate) mlir_print_ir_after_change: bool,
    /// Print it only after a pass that fails, in the generic form
    #[arg(long)]
    pub(crate) mlir_print_ir_after_failure: bool,
    /// Print the whole module, rather than the ops that a pass is nested in
    #[arg(long)]
    pub(crate) mlir_print_ir_module_scope: bool,
    /// Verify after each step of a pass that has steps, rather than only after the last
    #[arg(long)]
    pub(crate) verify_steps: bool,
    /// Print how long each pass took to standard error
    #[arg(long)]
    pub(crate) mlir_timing: bool,
}

#[derive(Args)]
pub(crate) struct Roundtrip {
    /// Files, and folders to search
    #[arg(value_name = "PATH", default_value = "-")]
    pub(crate) paths: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) reading: Reading,
    /// Treat each part between `// -----` lines, or between occurrences of MARK, as a file of its own
    #[arg(long, value_name = "MARK", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    pub(crate) split_input_file: Option<String>,
    /// List only the files that fail
    #[arg(short, long)]
    pub(crate) quiet: bool,
}

#[derive(Args)]
pub(crate) struct Check {
    /// Files, and folders to search
    #[arg(value_name = "PATH", default_value = "-")]
    pub(crate) paths: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) reading: Reading,
    /// Treat each part between `// -----` lines, or between occurrences of MARK, as a file of its own
    #[arg(long, value_name = "MARK", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    pub(crate) split_input_file: Option<String>,
    /// Print no summary
    #[arg(short, long)]
    pub(crate) quiet: bool,
}

#[derive(Args)]
pub(crate) struct Diff {
    /// The file to compare from, or `-` for standard input
    #[arg(value_name = "A")]
    pub(crate) old: PathBuf,
    /// The file to compare to, or `-` for standard input
    #[arg(value_name = "B")]
    pub(crate) new: PathBuf,
    #[command(flatten)]
    pub(crate) reading: Reading,
}

#[derive(Args)]
pub(crate) struct Fmt {
    /// Files, and folders to search. `-` formats standard input to standard output
    #[arg(value_name = "PATH", default_value = "-")]
    pub(crate) paths: Vec<PathBuf>,
    /// Change nothing: print a diff, and fail if there is one
    #[arg(long)]
    pub(crate) check: bool,
}

#[cfg(feature = "shaders")]
#[derive(Args)]
pub(crate) struct Reflect {
    /// The file to read, or `-` for standard input
    #[arg(value_name = "IN", default_value = "-")]
    pub(crate) input: PathBuf,
    /// The file to write, or `-` for standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    pub(crate) output: PathBuf,
    #[command(flatten)]
    pub(crate) reading: Reading,
}

#[derive(Args)]
pub(crate) struct Run {
    /// The file to read, or `-` for standard input
    #[arg(value_name = "IN", default_value = "-")]
    pub(crate) input: PathBuf,
    /// The function to call
    #[arg(long, value_name = "NAME", default_value = "main")]
    pub(crate) func: String,
    /// Its arguments, as a JSON array
    #[arg(long, value_name = "JSON", default_value = "[]")]
    pub(crate) args: String,
    #[command(flatten)]
    pub(crate) reading: Reading,
}
