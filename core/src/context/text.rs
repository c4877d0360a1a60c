//! Interned strings.

use super::{Context, Slot};

/// An interned string: a name, a dictionary key, or the contents of a string attribute.
///
/// MLIR and SPIR-V both allow bytes that are not UTF-8, so those are kept too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Text(Slot);

pub(super) struct TextData {
    readable: Box<str>,
    /// The exact bytes, where `readable` had to replace some.
    exact: Option<Box<[u8]>>,
}

impl TextData {
    fn new(bytes: &[u8]) -> Self {
        match std::str::from_utf8(bytes) {
            Ok(text) => Self {
                readable: text.into(),
                exact: None,
            },
            Err(_) => Self {
                readable: String::from_utf8_lossy(bytes).into(),
                exact: Some(bytes.into()),
            },
        }
    }

    fn bytes(&self) -> &[u8] {
        self.exact.as_deref().unwrap_or(self.readable.as_bytes())
    }
}

impl Text {
    /// Interns a string, or any bytes.
    pub fn new(context: &Context, text: impl AsRef<[u8]>) -> Self {
        Self(context.tables.texts.intern(
            text.as_ref(),
            |data, key| data.bytes() == *key,
            TextData::new,
        ))
    }

    /// The string, with U+FFFD in place of any bytes that are not UTF-8.
    #[inline]
    pub fn as_str(self, context: &Context) -> &str {
        &context.tables.texts.get(self.0).readable
    }

    /// The string, unless some of its bytes are not UTF-8.
    #[inline]
    pub fn as_utf8(self, context: &Context) -> Option<&str> {
        let data = context.tables.texts.get(self.0);
        match data.exact {
            Some(_) => None,
            None => Some(&data.readable),
        }
    }

    /// The exact bytes.
    #[inline]
    pub fn as_bytes(self, context: &Context) -> &[u8] {
        context.tables.texts.get(self.0).bytes()
    }
}
