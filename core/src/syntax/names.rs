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

/// By byte: whether it can be in the name of a value.
const IS_IN_NAME: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0_u8;
    while byte.is_ascii() {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.' | b'-');
        byte += 1;
    }
    table
};

/// Whether `text` can follow `%` or `^` and is not a number.
#[inline]
pub fn is_value_name(text: &str) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(|first| !first.is_ascii_digit())
        && bytes.iter().all(|&byte| IS_IN_NAME[usize::from(byte)])
}

/// The start of `name`, if it ends in the ASCII character `separator` and a number.
#[inline]
pub(crate) fn stem_before(name: &str, separator: u8) -> Option<&str> {
    let bytes = name.as_bytes();
    let position = bytes.iter().rposition(|byte| !byte.is_ascii_digit())?;
    if bytes[position] == separator && position + 1 < bytes.len() {
        Some(&name[..position])
    } else {
        None
    }
}

/// `name` without any suffix such as `$2`, which only keeps repeated names apart.
#[inline]
pub fn without_suffix(mut name: &str) -> &str {
    while let Some(base) = stem_before(name, b'$')
        && !base.is_empty()
    {
        name = base;
    }
    name
}

#[inline(always)]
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
    if op
        .def()
        .is_none_or(|def| def.result_names.is_none() && def.result_stem.is_none())
    {
        return Some(name);
    }
    crate::print::suggest_result_name(op, position, scratch);
    if scratch == name {
        return None;
    }
    let Some(stem) = stem_before(name, b'_') else {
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
