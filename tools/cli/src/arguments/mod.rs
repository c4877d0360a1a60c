//! The command line: the flags that every binary has, and those that its driver adds.

mod extend;
mod fixed;
mod flags;
mod passes;
mod respell;
mod suggest;
mod switches;

pub(crate) use fixed::*;
pub(crate) use flags::{FlagGroup, flag_values, refuse_flags_of_other_outputs};
pub(crate) use passes::chosen_passes;
pub use respell::Shorthand;

use crate::Driver;
use clap::{ArgMatches, Args, CommandFactory, FromArgMatches};
use extend::{Extent, HELP_HIDDEN, extend};
use std::ffi::OsString;

/// A command line that has been read.
pub(crate) struct CommandLine {
    pub(crate) command: Command,
    pub(crate) general: General,
    /// The arguments of the command, with those that the driver has added.
    pub(crate) matches: ArgMatches,
}

pub(crate) fn parse(driver: &Driver, words: Vec<OsString>) -> Result<CommandLine, clap::Error> {
    let words = respell::respell(words, &driver.shorthands);
    let mut matches = find_matches(driver, &words)?;
    if driver.is_opt_only {
        let OptOnly { convert, general } = OptOnly::from_arg_matches(&matches)?;
        return Ok(CommandLine {
            command: Command::Opt(convert),
            general,
            matches,
        });
    }
    let Arguments { command, general } = Arguments::from_arg_matches(&matches)?;
    let (_, matches) = matches.remove_subcommand().expect("clap demands a command");
    Ok(CommandLine {
        command,
        general,
        matches,
    })
}

/// Most runs need only the command and the few flags that they name. The rest is added for help, for errors,
/// and for a switch with a value.
fn find_matches(driver: &Driver, words: &[OsString]) -> Result<ArgMatches, clap::Error> {
    let brief = extend(brief_command(driver, words), driver, words, Extent::Named)?;
    if let Ok(matches) = brief.try_get_matches_from(words) {
        return Ok(matches);
    }
    let mut extent = Extent::All;
    if respell::flag_names(words).contains(&HELP_HIDDEN) {
        extent = Extent::AllWithHidden;
    }
    let full = extend(fixed_command(driver), driver, words, extent)?;
    let mut full = switches::allow_values(full, words);
    let matches = full.try_get_matches_from_mut(words);
    matches.map_err(|error| suggest::only_if_near(error, &mut full, words))
}

/// Describing every subcommand to clap would be a good part of a small conversion's time.
fn brief_command(driver: &Driver, words: &[OsString]) -> clap::Command {
    let name = match words.get(1).and_then(|word| word.to_str()) {
        Some("translate") if !driver.is_opt_only => "translate",
        Some("opt") if !driver.is_opt_only => "opt",
        _ => return fixed_command(driver),
    };
    General::augment_args(clap::Command::new(driver.name))
        .args_override_self(true)
        .subcommand(Convert::augment_args(clap::Command::new(name)))
}

fn fixed_command(driver: &Driver) -> clap::Command {
    let mut command = if driver.is_opt_only {
        OptOnly::command()
    } else {
        Arguments::command()
    };
    if !driver.is_opt_only && driver.interpreters.is_empty() {
        command = command.mut_subcommand("run", |run| run.hide(true));
    }
    #[cfg(feature = "shaders")]
    if !driver.is_opt_only && driver.toolchain.format_named("spv").is_none() {
        command = command.mut_subcommand("reflect", |reflect| reflect.hide(true));
    }
    if let Some(about) = driver.about {
        command = command.about(about);
    }
    command.name(driver.name).version(driver.version)
}
