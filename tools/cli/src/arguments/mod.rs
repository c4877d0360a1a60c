//! The command line: the flags that every binary has, and those that its rows add.

mod extend;
mod fixed;
mod respell;

pub(crate) use extend::{pass_options, pass_switches, passes_in_order};
pub(crate) use fixed::*;

use crate::Driver;
use clap::{ArgMatches, CommandFactory, FromArgMatches};
use extend::{Extent, extend};
use std::ffi::OsString;

/// The fixed arguments, and the subcommand's matches, which have the rest.
pub(crate) fn parse(
    driver: &Driver,
    words: Vec<OsString>,
) -> Result<(Arguments, ArgMatches), clap::Error> {
    let words = respell::respell(words, &driver.shorthands);
    let attempt =
        |extent| extend(Arguments::command(), driver, &words, extent)?.try_get_matches_from(&words);
    let mut matches = attempt(Extent::Named).or_else(|_| attempt(Extent::All))?;
    let arguments = Arguments::from_arg_matches(&matches)?;
    Ok((
        arguments,
        matches
            .remove_subcommand()
            .map(|(_, matches)| matches)
            .unwrap_or_default(),
    ))
}
