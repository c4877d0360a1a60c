//! Rewrites MLIR's spellings into those that clap knows.

use crate::Shorthand;
use std::ffi::OsString;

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
        match shorthands.iter().rfind(|shorthand| shorthand.name == flag) {
            Some(shorthand) => respelled.extend(shorthand.expansion.iter().map(OsString::from)),
            None => respelled.push(format!("--{flag}").into()),
        }
    }
    respelled
}

/// What follows the one or two dashes of a long flag. `-o`, `-o=x`, `-ox.spv` and `-1` are not long flags.
fn long_flag(word: &str) -> Option<&str> {
    let flag = word.strip_prefix("--").or_else(|| word.strip_prefix('-'))?;
    let name = flag.split_once('=').map_or(flag, |(name, _)| name);
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    (is_name && name.len() > 1).then_some(flag)
}
