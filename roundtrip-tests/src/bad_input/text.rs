//! What the formatter and the language server do with a text.

use super::{REGISTRY, Verdict, refusal};
use koine_ir::{Context, compare};
use koine_parser::editing::{Index, Meaning, check, expected_after, highlights};

/// An editor's questions have answers. If `text` can be formatted, that changes only its spaces, keeps its IR, is final,
/// and does not depend on how it was indented.
pub(super) fn check_editing(text: &str) -> Result<Verdict, String> {
    let middle = text.floor_char_boundary(text.len() / 2);
    Index::new(&REGISTRY, text).visible(Meaning::Value, middle as u32);
    expected_after(&REGISTRY, &text[..middle]);
    highlights(text);
    check(&REGISTRY, text, 1);

    let format = |text: &str| koine_parser::format(&Context::new(&REGISTRY), "input", text);
    let formatted = match format(text) {
        Ok(formatted) => formatted,
        Err(errors) => return refusal(&errors),
    };
    let without_spaces = |text: &str| {
        String::from_iter(text.trim_start_matches('\u{feff}').split_ascii_whitespace())
    };
    if without_spaces(text) != without_spaces(&formatted) {
        return Err("formatting changes more than spaces".into());
    }
    if format(&formatted).ok().as_ref() != Some(&formatted) {
        return Err("formatting a second time changes the text".into());
    }
    let unindented = formatted
        .split_inclusive('\n')
        .map(|line| line.trim_start_matches([' ', '\t']));
    if format(&String::from_iter(unindented)).ok().as_ref() != Some(&formatted) {
        return Err("formatting depends on the indentation".into());
    }
    check_same_ir(text, &formatted)?;
    Ok(Verdict::Accepted)
}

/// An unregistered type or attribute holds its text, so the spaces around its line breaks are left out of both.
fn check_same_ir(before: &str, after: &str) -> Result<(), String> {
    let parse = |text: &str| {
        let mut lines: Vec<&str> = text.lines().map(str::trim_ascii).collect();
        lines.retain(|line| !line.is_empty());
        let options = koine_parser::Options::new();
        koine_parser::parse(
            &Context::new(&REGISTRY),
            "input",
            &lines.join("\n"),
            options,
        )
    };
    let Ok(before) = parse(before) else {
        return Ok(());
    };
    let after =
        parse(after).map_err(|errors| format!("formatting breaks the text: {}", errors[0]))?;
    match compare::first_difference(&before, &after, compare::Options::new().names(true)) {
        Some(difference) => Err(format!("formatting changes the IR: {difference}")),
        None => Ok(()),
    }
}
