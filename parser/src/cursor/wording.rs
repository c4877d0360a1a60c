//! Phrases that many messages share.

use koine_ir::{Diagnostic, closest_name};

/// `a`, `a or b`, `a, b or c`
pub(crate) fn one_of(choices: &[String]) -> String {
    match choices {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => choices.concat(),
    }
}

/// `text` in backticks, cut short if it is long.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("`{}...`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// Adds "did you mean", and the fix, if `typed` is near a candidate. `sigil` goes before the name.
pub(crate) fn suggest<'a>(
    error: Diagnostic,
    sigil: &str,
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    let others = candidates
        .into_iter()
        .filter(|&candidate| candidate != typed);
    match closest_name(typed, others) {
        Some(name) => error
            .with_help(format!("did you mean `{sigil}{name}`?"))
            .with_fix(format!("{sigil}{name}")),
        None => error,
    }
}
