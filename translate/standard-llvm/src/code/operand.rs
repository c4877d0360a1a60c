//! How values and names are spelled.

use crate::types::{I64, LlvmType};
use std::fmt;

/// A value as an instruction takes it. It prints with its type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Operand {
    pub(crate) ty: LlvmType,
    pub(crate) text: String,
}

impl Operand {
    pub(crate) fn new(ty: LlvmType, text: impl fmt::Display) -> Self {
        Self {
            ty,
            text: text.to_string(),
        }
    }

    pub(crate) fn index(number: i64) -> Self {
        Self::new(I64, number)
    }

    pub(crate) fn poison(ty: LlvmType) -> Self {
        Self::new(ty, "poison")
    }

    pub(crate) fn null() -> Self {
        Self::new(LlvmType::Pointer, "null")
    }

    /// A scalar whose text is `lane`, or a vector with that in each lane.
    pub(crate) fn splat(ty: &LlvmType, lane: impl fmt::Display) -> Self {
        match ty.lane_count() {
            Some(count) => Self::vector(ty.scalar(), (0..count).map(|_| &lane)),
            None => Self::new(ty.clone(), lane),
        }
    }

    /// A vector of constants.
    pub(crate) fn vector(
        element: &LlvmType,
        lanes: impl IntoIterator<Item = impl fmt::Display>,
    ) -> Self {
        let lanes: Vec<_> = lanes
            .into_iter()
            .map(|lane| format!("{element} {lane}"))
            .collect();
        Self::new(
            element.clone().lanes(lanes.len() as u64),
            format_args!("<{}>", lanes.join(", ")),
        )
    }

    /// Whether it is this very number.
    pub(super) fn is(&self, number: &str) -> bool {
        self.text == number
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.text)
    }
}

/// `bytes` between quotes, with escapes.
pub(crate) fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => text.push(char::from(byte)),
            _ => text += &format!("\\{byte:02X}"),
        }
    }
    text + "\""
}

/// `@name`
pub(crate) fn symbol(name: &[u8]) -> String {
    match str::from_utf8(name) {
        Ok(plain) if koine_ir::syntax::is_bare_identifier(plain) => format!("@{plain}"),
        _ => format!("@{}", quoted(name)),
    }
}

/// Names that start like this are the writer's own.
pub(crate) const OWN_PREFIX: &str = "koine.";

pub(crate) fn string_symbol(number: usize) -> String {
    format!("@{OWN_PREFIX}string.{number}")
}
