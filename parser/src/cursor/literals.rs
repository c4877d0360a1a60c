//! The values of string and integer tokens.

use std::borrow::Cow;

/// The bytes that a string token stands for.
pub(crate) fn unescape(token: &str) -> Cow<'_, [u8]> {
    let mut rest = &token[1..token.len() - 1];
    if !rest.contains('\\') {
        return rest.as_bytes().into();
    }
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some((plain, escaped)) = rest.split_once('\\') {
        let (byte, length) = match escaped.as_bytes()[0] {
            b'n' => (b'\n', 1),
            b't' => (b'\t', 1),
            byte @ (b'"' | b'\\') => (byte, 1),
            _ => (
                u8::from_str_radix(&escaped[..2], 16).expect("the grammar allows no other escape"),
                2,
            ),
        };
        bytes.extend_from_slice(plain.as_bytes());
        bytes.push(byte);
        rest = &escaped[length..];
    }
    bytes.extend_from_slice(rest.as_bytes());
    bytes.into()
}

/// The value of an integer token, unless it needs more than 128 bits.
pub(crate) fn magnitude(token: &str) -> Option<u128> {
    match token.strip_prefix("0x") {
        Some(digits) => u128::from_str_radix(digits, 16).ok(),
        None => token.parse().ok(),
    }
}
