//! Which names in text are somebody's choice, and which the printer would have made up.
//!
//! The IR stores only the first kind, so printing and reading back never adds a name.

use crate::Op;

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `text` can be written without quotes as a keyword, a key or a symbol.
pub fn is_bare_identifier(text: &str) -> bool {
    let mut bytes = text.bytes();
    bytes
        .next()
        .is_some_and(|first| first.is_ascii_alphabetic() || first == b'_')
        && bytes.all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.'))
}

/// Whether `text` can follow `%` or `^` and is not a number.
pub fn is_value_name(text: &str) -> bool {
    text.bytes()
        .next()
        .is_some_and(|first| !first.is_ascii_digit())
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.' | b'-'))
}

/// `name` without any suffix such as `$2`, which only keeps repeated names apart.
pub fn without_suffix(mut name: &str) -> &str {
    while let Some(base) = name
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .strip_suffix('$')
        && !base.is_empty()
        && base.len() + 1 < name.len()
    {
        name = base;
    }
    name
}

fn given<'a>(written: &'a str, automatic_prefix: &str) -> Option<&'a str> {
    if is_number(written) {
        return None;
    }
    let name = without_suffix(written);
    if name.is_empty() || name.strip_prefix(automatic_prefix).is_some_and(is_number) {
        return None;
    }
    Some(name)
}

/// The name to store for a value written `%written`: none for `%0` and `%arg0`.
pub fn given_value_name(written: &str) -> Option<&str> {
    given(written, "arg")
}

/// The name to store for a block written `^written`: none for `^bb0`.
pub fn given_block_name(written: &str) -> Option<&str> {
    given(written, "bb")
}

/// The name to store for the result of `op` at `position`: also none for one that its definition suggests,
/// such as `%cst_f32`, `%cst_f32_7` or a stem and a number. `scratch` only saves an allocation.
pub fn given_result_name<'a>(
    op: Op<'_>,
    position: usize,
    written: &'a str,
    scratch: &mut String,
) -> Option<&'a str> {
    let name = given_value_name(written)?;
    let numbered_stem = name
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .strip_suffix('_')
        .filter(|stem| stem.len() + 1 < name.len());
    crate::print::suggest_result_name(op, position, scratch);
    if scratch == name {
        return None;
    }
    let Some(stem) = numbered_stem else {
        return Some(name);
    };
    if scratch.is_empty() && position == 0 {
        crate::print::suggest_result_stem(op, scratch);
    }
    if !stem.is_empty() && scratch == stem {
        None
    } else {
        Some(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_chosen_names_are_stored() {
        let stored =
            ["7", "arg3", "arg3$2", "color$2", "color$", "$2", "argument"].map(given_value_name);
        assert_eq!(
            stored,
            [
                None,
                None,
                None,
                Some("color"),
                Some("color$"),
                Some("$2"),
                Some("argument")
            ]
        );
        assert_eq!(
            ["bb1", "bb", "arg0"].map(given_block_name),
            [None, Some("bb"), Some("arg0")]
        );
    }
}
