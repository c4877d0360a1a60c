//! Lets a switch be given as `--name=true` or `--name=false`, as in MLIR's tools.

use clap::builder::{BoolishValueParser, TypedValueParser};
use clap::{Arg, ArgAction, Command};
use std::ffi::{OsStr, OsString};

/// Only the switches that `words` give a value are changed, so that the help stays short.
pub(super) fn allow_values(command: Command, words: &[OsString]) -> Command {
    let mut names = Vec::new();
    for word in words.iter().filter_map(|word| word.to_str()) {
        if let Some(flag) = word.strip_prefix("--")
            && let Some((name, _)) = flag.split_once('=')
        {
            names.push(name);
        }
    }
    let allow = |argument: Arg| {
        let is_switch = matches!(argument.get_action(), ArgAction::SetTrue);
        let has_value = argument
            .get_long()
            .is_some_and(|name| names.contains(&name));
        if !is_switch || !has_value {
            return argument;
        }
        argument
            .value_name("BOOL")
            .num_args(0..=1)
            .require_equals(true)
            .value_parser(BoolishValueParser::new())
    };
    command
        .mut_args(allow)
        .mut_subcommands(|subcommand| subcommand.mut_args(allow))
}

/// What `name` or `name=value` sets a switch to, unless clap would refuse the value.
pub(super) fn setting(flag: &str) -> Option<bool> {
    let Some((_, value)) = flag.split_once('=') else {
        return Some(true);
    };
    let parsed = BoolishValueParser::new().parse_ref(&Command::default(), None, OsStr::new(value));
    parsed.ok()
}
