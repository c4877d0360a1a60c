//! Adds a driver's formats, flags, shorthands and passes to the fixed command line.

use super::{flags, passes, respell};
use crate::{Driver, Format, Shorthand};
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, Command};
use std::collections::BTreeSet;
use std::ffi::OsString;

pub(super) const HELP_HIDDEN: &str = "help-hidden";

/// Which of a driver's flags, shorthands and passes to add.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// Those that the command line names, which are all that a run needs.
    Named,
    /// All, as help and suggestions need.
    All,
    /// All, and the help lists the hidden passes too.
    AllWithHidden,
}

pub(super) fn extend(
    mut command: Command,
    driver: &Driver,
    words: &[OsString],
    extent: Extent,
) -> Result<Command, clap::Error> {
    let additions = Additions {
        driver,
        named: respell::flag_names(words),
        extent,
    };
    if driver.is_opt_only {
        command = additions.add_to(command, "opt");
        refuse_clashes(command.get_arguments())?;
        return Ok(command);
    }
    // Only a subcommand that is among the words can run or show its help.
    command = command.mut_subcommands(|subcommand| {
        match words
            .iter()
            .filter_map(|word| word.to_str())
            .find(|&word| word == subcommand.get_name())
        {
            Some(name) => additions.add_to(subcommand, name),
            None => subcommand,
        }
    });
    for subcommand in command.get_subcommands() {
        refuse_clashes(command.get_arguments().chain(subcommand.get_arguments()))?;
    }
    Ok(command)
}

struct Additions<'a> {
    driver: &'a Driver,
    /// The flags on the command line.
    named: Vec<&'a str>,
    extent: Extent,
}

impl Additions<'_> {
    /// Adds to `command` the arguments of the subcommand `name`.
    fn add_to(&self, command: Command, name: &str) -> Command {
        let mut arguments = flags::arguments(self.driver, name, |flag| self.needs(flag));
        if name == "translate" || name == "opt" {
            for shorthand in &self.driver.shorthands {
                if self.needs(shorthand.name) {
                    arguments.push(shorthand_argument(shorthand));
                }
            }
            for pass in self.driver.toolchain.all_passes() {
                if self.needs(pass.name()) || passes::short_flag(pass).is_some() {
                    let is_hidden = pass.is_hidden() && self.extent != Extent::AllWithHidden;
                    arguments.push(passes::argument(pass).hide(is_hidden));
                }
            }
            if self.needs(HELP_HIDDEN) {
                arguments.push(help_hidden_argument());
            }
        }
        command
            .mut_args(|argument| with_format_names(argument, self.driver))
            .args(arguments)
    }

    fn needs(&self, flag: &str) -> bool {
        self.extent != Extent::Named || self.named.contains(&flag)
    }
}

fn refuse_clashes<'a>(arguments: impl Iterator<Item = &'a Arg>) -> Result<(), clap::Error> {
    let mut seen = BTreeSet::new();
    for name in arguments.filter_map(Arg::get_long) {
        if !seen.insert(name) {
            let message = format!("this binary has two flags or passes called `--{name}`\n");
            return Err(clap::Error::raw(ErrorKind::ArgumentConflict, message));
        }
    }
    Ok(())
}

fn with_format_names(argument: Arg, driver: &Driver) -> Arg {
    let is_able: fn(&Format) -> bool = match argument.get_id().as_str() {
        "from" => Format::can_read,
        "to" => Format::can_write,
        "through" => |format| format.can_read_back(),
        _ => return argument,
    };
    let mut names = Vec::new();
    for format in driver.toolchain.all_formats() {
        if is_able(format) {
            names.push(PossibleValue::new(format.name()).help(format.summary()));
        }
    }
    argument.value_parser(PossibleValuesParser::new(names))
}

/// Shorthands are expanded before clap sees them. This argument is for its help and its suggestions,
/// and takes a shorthand that is turned off.
fn shorthand_argument(shorthand: &Shorthand) -> Arg {
    Arg::new(shorthand.name)
        .long(shorthand.name)
        .action(ArgAction::SetTrue)
        .help(format!("The same as {}", shorthand.expansion.join(" ")))
        .help_heading("Shorthands")
}

fn help_hidden_argument() -> Arg {
    Arg::new(HELP_HIDDEN)
        .long(HELP_HIDDEN)
        .action(ArgAction::HelpLong)
        .help("Print help, with the internal steps of routes among the passes")
        .help_heading("General")
}
