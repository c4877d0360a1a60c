//! The flags that a driver adds: for the library's options, and for its formats and interpreters.

use crate::failure::Failure;
use crate::{Driver, Flag, Format};
use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches};
use koine::{FlagValues, Options};

/// Flags that stand for some fields of [`Options`].
pub(crate) struct FlagGroup {
    pub(crate) heading: &'static str,
    /// The subcommands that have them.
    pub(crate) commands: &'static [&'static str],
    /// The only output that they mean something for, if there is one.
    pub(crate) output: Option<&'static Format>,
    pub(crate) flags: &'static [&'static Flag],
    /// Sets those fields. The error says how a flag was misused.
    pub(crate) apply: fn(&FlagValues, &mut Options) -> Result<(), String>,
}

/// An argument for each flag of the subcommand `command` whose name `is_needed`.
pub(super) fn arguments(
    driver: &Driver,
    command: &str,
    is_needed: impl Fn(&str) -> bool,
) -> Vec<Arg> {
    let mut arguments = Vec::new();
    // Several formats may share a flag.
    let mut added: Vec<&Flag> = Vec::new();
    let mut add = |flags: &[&'static Flag], heading: &'static str| {
        for flag in flags {
            if is_needed(flag.name()) && !added.contains(flag) {
                added.push(flag);
                arguments.push(argument(flag).help_heading(heading));
            }
        }
    };
    if command == "run" {
        for interpreter in &driver.interpreters {
            add(interpreter.flags, "Interpreters");
        }
    }
    for group in &driver.flag_groups {
        if group.commands.contains(&command) {
            add(group.flags, group.heading);
        }
    }
    for format in driver.toolchain.all_formats() {
        let only_reads = matches!(command, "roundtrip" | "check" | "diff" | "reflect");
        if command == "translate" || command == "opt" || only_reads && format.can_read() {
            add(format.flag_defs(), "Formats");
        }
    }
    arguments
}

fn argument(flag: &Flag) -> Arg {
    let argument = Arg::new(flag.name()).long(flag.name()).help(flag.help());
    let Some(placeholder) = flag.placeholder() else {
        return argument.action(ArgAction::SetTrue);
    };
    let argument = argument.value_name(placeholder).action(ArgAction::Append);
    match flag.allowed_values() {
        [] => argument,
        choices => argument.value_parser(PossibleValuesParser::new(choices)),
    }
}

/// What the command line gives for the driver's flags.
pub(crate) fn flag_values(driver: &Driver, matches: &ArgMatches) -> FlagValues {
    let of_groups = driver.flag_groups.iter().flat_map(|group| group.flags);
    let of_formats = driver
        .toolchain
        .all_formats()
        .iter()
        .flat_map(|format| format.flag_defs());
    let of_interpreters = driver
        .interpreters
        .iter()
        .flat_map(|interpreter| interpreter.flags);
    let mut given = FlagValues::default();
    for flag in of_groups.chain(of_formats).chain(of_interpreters) {
        if given.is_set(flag) {
            continue;
        }
        // Asking is an error for a flag of another subcommand, and of the other kind.
        if let Ok(Some(true)) = matches.try_get_one(flag.name()) {
            given.set(flag);
        } else if let Ok(Some(values)) = matches.try_get_many::<String>(flag.name()) {
            for value in values {
                given.push(flag, value);
            }
        }
    }
    given
}

/// A flag that is about one output would do nothing with another.
pub(crate) fn refuse_flags_of_other_outputs(
    driver: &Driver,
    given: &FlagValues,
    target: &Format,
) -> Result<(), Failure> {
    let refuse = |flag: &Flag, owner: &Format| {
        if !given.is_set(flag)
            || owner.name() == target.name()
            || target.flag_defs().contains(&flag)
        {
            return Ok(());
        }
        Err(Failure::Usage(format!(
            "`--{}` is for `{}` output, and this is `{}`",
            flag.name(),
            owner.name(),
            target.name()
        )))
    };
    for group in &driver.flag_groups {
        if let Some(owner) = group.output {
            for flag in group.flags {
                refuse(flag, owner)?;
            }
        }
    }
    let formats = driver.toolchain.all_formats();
    for owner in formats {
        for flag in owner.flag_defs() {
            let is_for_reading = formats
                .iter()
                .any(|format| format.can_read() && format.flag_defs().contains(flag));
            if !is_for_reading {
                refuse(flag, owner)?;
            }
        }
    }
    Ok(())
}
