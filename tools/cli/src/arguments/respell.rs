//! Rewrites MLIR's spellings into those that clap knows.

use super::switches::setting;
use std::ffi::OsString;

/// A flag of `translate` and `opt` that stands for others, as `--serialize-spirv` does for `--to=spv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shorthand {
    pub(super) name: &'static str,
    pub(super) expansion: &'static [&'static str],
}

impl Shorthand {
    /// The name has no dashes in front. The flags that it stands for have two.
    pub const fn new(name: &'static str, expansion: &'static [&'static str]) -> Self {
        Self { name, expansion }
    }
}

/// Gives long flags their second dash, and expands shorthands.
pub(super) fn respell(words: Vec<OsString>, shorthands: &[&Shorthand]) -> Vec<OsString> {
    let mut respelled = Vec::with_capacity(words.len());
    let mut words = words.into_iter();
    respelled.extend(words.next());
    while let Some(word) = words.next() {
        if word == "--" {
            respelled.push(word);
            respelled.extend(words);
            break;
        }
        let Some(flag) = word.to_str().and_then(long_flag) else {
            respelled.push(word);
            continue;
        };
        let name = without_value(flag);
        match shorthands.iter().rfind(|shorthand| shorthand.name == name) {
            Some(shorthand)
                if setting(flag) == Some(true) && !turns_off(words.as_slice(), name) =>
            {
                respelled.extend(shorthand.expansion.iter().map(OsString::from));
            }
            _ => respelled.push(format!("--{flag}").into()),
        }
    }
    respelled
}

/// Whether `words` have `--name=false`.
fn turns_off(words: &[OsString], name: &str) -> bool {
    for word in words {
        if let Some(flag) = word.to_str().and_then(long_flag)
            && without_value(flag) == name
            && setting(flag) == Some(false)
        {
            return true;
        }
    }
    false
}

/// What follows the one or two dashes of a long flag. `-o`, `-o=x`, `-ox.spv` and `-1` are not long flags.
fn long_flag(word: &str) -> Option<&str> {
    let flag = word.strip_prefix("--").or_else(|| word.strip_prefix('-'))?;
    let name = without_value(flag);
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    if !is_name || name.len() == 1 {
        return None;
    }
    Some(flag)
}

/// `flag` up to its `=`.
fn without_value(flag: &str) -> &str {
    match flag.split_once('=') {
        Some((name, _)) => name,
        None => flag,
    }
}

/// The names of the long flags among `words`, which have been respelled.
pub(super) fn flag_names(words: &[OsString]) -> Vec<&str> {
    let mut names = Vec::new();
    for word in words.iter().filter_map(|word| word.to_str()) {
        if let Some(flag) = word.strip_prefix("--") {
            names.push(without_value(flag));
        }
    }
    names
}
