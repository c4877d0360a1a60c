//! Corrects a mistyped word only where the correction is likely. clap offers one for almost anything.

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, Command, Error};
use koine_ir::closest_name;
use std::ffi::OsString;

/// `error`, which `command` has found in `words`, with our suggestion in the place of clap's.
pub(super) fn only_if_near(mut error: Error, command: &mut Command, words: &[OsString]) -> Error {
    match error.kind() {
        ErrorKind::UnknownArgument => {
            let command = chosen_command(command, words);
            let typed = text_of(&error, ContextKind::InvalidArg);
            let names: Vec<&str> = command.get_arguments().filter_map(Arg::get_long).collect();
            let near = typed
                .strip_prefix("--")
                .and_then(|typed| nearest(typed, &names));
            replace(
                &mut error,
                ContextKind::SuggestedArg,
                near.map(|near| format!("--{near}")),
            );
            // clap has also written its suggestion into these.
            error.remove(ContextKind::Suggested);
            error.insert(
                ContextKind::Usage,
                ContextValue::StyledStr(command.render_usage()),
            );
        }
        ErrorKind::InvalidSubcommand => {
            let names: Vec<&str> = command.get_subcommands().map(Command::get_name).collect();
            let near = nearest(&text_of(&error, ContextKind::InvalidSubcommand), &names);
            replace(
                &mut error,
                ContextKind::SuggestedSubcommand,
                near.map(str::to_owned),
            );
        }
        ErrorKind::InvalidValue => {
            if let Some(ContextValue::Strings(values)) = error.get(ContextKind::ValidValue) {
                let values: Vec<&str> = values.iter().map(String::as_str).collect();
                let near = nearest(&text_of(&error, ContextKind::InvalidValue), &values);
                let near = near.map(str::to_owned);
                replace(&mut error, ContextKind::SuggestedValue, near);
            }
        }
        _ => {}
    }
    error
}

/// The subcommand that `words` name, or else `command` itself.
fn chosen_command<'a>(command: &'a mut Command, words: &[OsString]) -> &'a mut Command {
    match words
        .iter()
        .skip(1)
        .find(|word| command.find_subcommand(word).is_some())
    {
        Some(name) => command
            .find_subcommand_mut(name)
            .expect("it was just found"),
        None => command,
    }
}

/// The name that `typed` misspells, or else the only one that it is the start of.
fn nearest<'a>(typed: &str, names: &[&'a str]) -> Option<&'a str> {
    const SHORTEST_START: usize = 4;
    if let Some(near) = closest_name(typed, names.iter().copied()) {
        return Some(near);
    }
    let mut longer = names.to_vec();
    longer.retain(|name| name.starts_with(typed));
    match longer[..] {
        [only] if typed.len() >= SHORTEST_START => Some(only),
        _ => None,
    }
}

fn text_of(error: &Error, kind: ContextKind) -> String {
    error
        .get(kind)
        .map(ContextValue::to_string)
        .unwrap_or_default()
}

fn replace(error: &mut Error, kind: ContextKind, suggestion: Option<String>) {
    match suggestion {
        Some(suggestion) => error.insert(kind, ContextValue::String(suggestion)),
        None => error.remove(kind),
    };
}
