//! Adds a driver's formats, flags, shorthands and passes to the fixed command line.

use crate::{Driver, Error, Flag, Format, Shorthand};
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command};
use koine_ir::transform::{Pass, PassManager, PassOptions};
use std::collections::BTreeSet;
use std::ffi::OsString;

/// Which of a driver's shorthands and passes to add.
#[derive(Clone, Copy)]
pub(super) enum Extent {
    /// Those that the command line names, which are all that a run needs.
    Named,
    /// All, as help and suggestions need.
    All,
}

/// Only a subcommand that is among `words` can run or show its help, so the others are left as they are.
pub(super) fn extend(
    command: Command,
    driver: &Driver,
    words: &[OsString],
    extent: Extent,
) -> Result<Command, clap::Error> {
    let named: Vec<_> = words
        .iter()
        .filter_map(|word| word.to_str()?.strip_prefix("--")?.split('=').next())
        .collect();
    let is_added = |name: &str| matches!(extent, Extent::All) || named.contains(&name);
    let command = command.mut_subcommands(|subcommand| {
        let formats = || flags("Formats", driver.formats.iter().map(|format| format.flags));
        let preparations = || flags("Constants", driver.preparations.iter().map(|row| row.flags));
        let added: Vec<Arg> = match subcommand.get_name() {
            name if !words.iter().any(|word| word == name) => return subcommand,
            "translate" | "opt" => {
                let shorthands = driver
                    .shorthands
                    .iter()
                    .copied()
                    .filter(|row| is_added(row.name))
                    .map(shorthand);
                let passes = driver
                    .passes
                    .iter()
                    .copied()
                    .filter(|row| is_added(row.name()))
                    .map(pass);
                let switches = flags("Constants", [driver.pass_switches.as_slice()].into_iter());
                formats()
                    .chain(preparations())
                    .chain(switches)
                    .chain(shorthands)
                    .chain(passes)
                    .collect()
            }
            "roundtrip" => {
                let readable = driver
                    .formats
                    .iter()
                    .filter(|format| format.reader.is_some());
                flags("Formats", readable.map(|format| format.flags)).collect()
            }
            "run" => flags(
                "Interpreters",
                driver.interpreters.iter().map(|row| row.flags),
            )
            .chain(preparations())
            .collect(),
            _ => return subcommand,
        };
        subcommand
            .mut_args(|argument| with_format_names(argument, driver))
            .args(added)
    });
    for subcommand in command.get_subcommands() {
        let mut seen = BTreeSet::new();
        let mut names = command
            .get_arguments()
            .chain(subcommand.get_arguments())
            .filter_map(Arg::get_long);
        if let Some(name) = names.find(|name| !seen.insert(*name)) {
            let message = format!("this binary has two flags or passes called `--{name}`\n");
            return Err(clap::Error::raw(ErrorKind::ArgumentConflict, message));
        }
    }
    Ok(command)
}

/// The passes on the command line, in its order.
pub(crate) fn passes_in_order(driver: &Driver, matches: &ArgMatches) -> Result<PassManager, Error> {
    let mut uses = Vec::new();
    for &pass in driver
        .passes
        .iter()
        .filter(|pass| matches.try_contains_id(pass.name()).unwrap_or(false))
    {
        let places = matches.indices_of(pass.name()).into_iter().flatten();
        let options = matches
            .get_many::<String>(pass.name())
            .into_iter()
            .flatten();
        uses.extend(
            places
                .zip(options)
                .map(|(place, options)| (place, pass, options)),
        );
    }
    uses.sort_by_key(|&(place, ..)| place);
    let switches = pass_switches(driver, matches);
    let mut passes = PassManager::new();
    for (_, pass, options) in uses {
        passes.add_with(pass, pass_options(pass, &switches, options)?);
    }
    Ok(passes)
}

/// Those of the driver's switches for passes that the command line turns on.
pub(crate) fn pass_switches(driver: &Driver, matches: &ArgMatches) -> Vec<&'static Flag> {
    driver
        .pass_switches
        .iter()
        .copied()
        .filter(|flag| matches!(matches.try_get_one(flag.name), Ok(Some(true))))
        .collect()
}

/// The options `given`, after each of `switches` that `pass` has.
pub(crate) fn pass_options(
    pass: &Pass,
    switches: &[&Flag],
    given: &str,
) -> Result<PassOptions, Error> {
    let mut words = Vec::new();
    for switch in switches {
        if pass
            .option_defs()
            .iter()
            .any(|option| option.name() == switch.name)
        {
            words.push(switch.name);
        }
    }
    words.push(given);
    PassOptions::parse(pass, &words.join(" ")).map_err(|error| Error::Usage(error.to_string()))
}

fn with_format_names(argument: Arg, driver: &Driver) -> Arg {
    let is_able: fn(&Format) -> bool = match argument.get_id().as_str() {
        "from" => |format| format.reader.is_some(),
        "to" => |format| format.writer.is_some(),
        "through" => |format| format.reader.is_some() && format.writer.is_some(),
        _ => return argument,
    };
    let able = driver.formats.iter().filter(|format| is_able(format));
    let names = able.map(|format| PossibleValue::new(format.name).help(format.summary));
    argument.value_parser(PossibleValuesParser::new(names))
}

/// An argument for each flag. Several rows may share one.
fn flags<'a>(
    heading: &'static str,
    rows: impl Iterator<Item = &'a [&'static Flag]>,
) -> impl Iterator<Item = Arg> {
    let mut distinct: Vec<&Flag> = Vec::new();
    for flag in rows.flatten() {
        if !distinct.contains(flag) {
            distinct.push(flag);
        }
    }
    distinct.into_iter().map(move |flag| {
        let argument = Arg::new(flag.name)
            .long(flag.name)
            .help(flag.help)
            .help_heading(heading);
        let Some(placeholder) = flag.placeholder else {
            return argument.action(ArgAction::SetTrue);
        };
        let argument = argument.value_name(placeholder).action(ArgAction::Append);
        if flag.choices.is_empty() {
            argument
        } else {
            argument.value_parser(PossibleValuesParser::new(flag.choices))
        }
    })
}

/// Shorthands are expanded before clap sees them. This argument is for its help and its suggestions.
fn shorthand(shorthand: &Shorthand) -> Arg {
    let argument = Arg::new(shorthand.name)
        .long(shorthand.name)
        .action(ArgAction::SetTrue);
    argument
        .help(format!("The same as {}", shorthand.expansion.join(" ")))
        .help_heading("Shorthands")
}

fn pass(pass: &Pass) -> Arg {
    let summary = pass
        .summary()
        .lines()
        .next()
        .unwrap_or("")
        .trim()
        .trim_end_matches('.');
    let options = pass
        .option_defs()
        .iter()
        .map(|option| format!("\n  {}: {}", option.name(), option.summary()));
    let help = summary.to_owned() + &options.collect::<String>();
    let argument = Arg::new(pass.name())
        .long(pass.name())
        .help(help)
        .help_heading("Passes");
    let argument = argument.action(ArgAction::Append).default_missing_value("");
    argument
        .value_name("OPTIONS")
        .num_args(0..=1)
        .require_equals(true)
}
