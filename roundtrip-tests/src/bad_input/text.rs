//! What the formatter and the language server do with a text.

use super::REGISTRY;
use koine_ir::{Context, compare};
use koine_parser::editing::{Index, expected_after, highlights};

/// An editor's questions have answers. If `text` can be formatted, that keeps its IR and is final.
pub(super) fn check_editing(text: &str) -> Result<(), String> {
    let prefix = &text[..text.floor_char_boundary(text.len() / 2)];
    _ = (
        Index::new(&REGISTRY, text),
        expected_after(&REGISTRY, prefix),
        highlights(text),
    );
    let format = |text| koine_parser::format(&Context::new(&REGISTRY), "input", text);
    let Ok(formatted) = format(text) else {
        return Ok(());
    };
    if format(&formatted).ok().as_ref() != Some(&formatted) {
        return Err("formatting a second time changes the text".into());
    }
    let parse = |text| {
        koine_parser::parse(
            &Context::new(&REGISTRY),
            "input",
            text,
            koine_parser::Options::new(),
        )
    };
    match (parse(text), parse(&formatted)) {
        (Ok(before), Ok(after)) => {
            compare::first_difference(&before, &after, compare::Options::new().names(true))
                .map_or(Ok(()), |difference| {
                    Err(format!("formatting changes the IR: {difference}"))
                })
        }
        (Ok(_), Err(errors)) => Err(format!("formatting breaks the text: {}", errors[0])),
        (Err(_), _) => Ok(()),
    }
}
