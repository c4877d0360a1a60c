//! Types that change how a part of the schema is read or written.

use koine_ir::limits::with_stack;
use koine_ir::{Context, Text};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

/// A value that knows where it was read, for errors that show only later.
///
/// It is read by a deserializer of its own, which has the usual limit on depth.
#[derive(Serialize)]
#[serde(transparent)]
pub(crate) struct Placed<T> {
    pub(super) value: T,
    #[serde(skip)]
    pub(super) place: TextAddress,
}

/// The address of a value's first byte in the text that was read.
#[derive(Clone, Copy, Default)]
pub(crate) struct TextAddress(usize);

impl TextAddress {
    pub(super) fn offset_in(self, text: &[u8]) -> usize {
        self.0 - text.as_ptr().addr()
    }
}

impl<T> From<T> for Placed<T> {
    fn from(value: T) -> Self {
        Self {
            value,
            place: TextAddress::default(),
        }
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Placed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = <&RawValue>::deserialize(deserializer)?.get();
        let value = with_stack(|| serde_json::from_str(text))
            .map_err(|error| D::Error::custom(message(&error)))?;
        Ok(Self {
            value,
            place: TextAddress(text.as_ptr().addr()),
        })
    }
}

/// The message of `error` without its line and column.
pub(super) fn message(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let place = format!(" at line {} column {}", error.line(), error.column());
    message.strip_suffix(&place).unwrap_or(&message).into()
}

/// Reads a field for which `null` is a value of its own.
pub(super) fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// A list through which the schema recurses, so that each level may need more stack.
pub(crate) struct Deep<T>(pub(super) Vec<T>);

impl<T> Deep<T> {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T> Default for Deep<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Drop for Deep<T> {
    fn drop(&mut self) {
        if !self.is_empty() {
            with_stack(|| self.0.clear());
        }
    }
}

impl<T: Serialize> Serialize for Deep<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        with_stack(|| self.0.serialize(serializer))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Deep<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        with_stack(|| Vec::deserialize(deserializer)).map(Self)
    }
}

/// A string, or `{"hex": "..."}` for bytes that are not UTF-8.
#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a string, or {\"hex\": digits}"
)]
pub(crate) enum Bytes {
    Text(String),
    Raw { hex: Hex },
}

impl Bytes {
    pub(super) fn new(bytes: &[u8]) -> Self {
        match std::str::from_utf8(bytes) {
            Ok(text) => Self::Text(text.into()),
            Err(_) => Self::Raw {
                hex: Hex(bytes.into()),
            },
        }
    }

    pub(super) fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Raw { hex } => &hex.0,
        }
    }

    pub(super) fn to_text(&self, context: &Context) -> Text {
        Text::new(context, self.as_bytes())
    }
}

/// Bytes as a string of two hexadecimal digits for each.
pub(crate) struct Hex(pub(super) Vec<u8>);

impl Hex {
    pub(super) fn parse(digits: &str) -> Option<Self> {
        let (pairs, []) = digits.as_bytes().as_chunks::<2>() else {
            return None;
        };
        let mut bytes = Vec::with_capacity(pairs.len());
        for &[high, low] in pairs {
            let high = char::from(high).to_digit(16)?;
            let low = char::from(low).to_digit(16)?;
            bytes.push((high << 4 | low) as u8);
        }
        Some(Self(bytes))
    }

    pub(super) fn digits(&self) -> String {
        let nibbles = self.0.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        nibbles
            .filter_map(|nibble| char::from_digit(nibble.into(), 16))
            .collect()
    }
}

impl Serialize for Hex {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.digits().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Hex {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let digits = String::deserialize(deserializer)?;
        Self::parse(&digits).ok_or_else(|| D::Error::custom("expected pairs of hexadecimal digits"))
    }
}
