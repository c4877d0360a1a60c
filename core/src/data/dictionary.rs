//! Dictionary attributes, which also hold the attributes of each op.

use super::{Attr, AttrKind, Measured};
use crate::{Context, Text};
use smallvec::SmallVec;

/// An entry of a dictionary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NamedAttr {
    /// The key.
    pub name: Text,
    /// The value.
    pub value: Attr,
}

impl NamedAttr {
    /// An entry with the key `name`.
    pub fn new(context: &Context, name: &str, value: Attr) -> Self {
        Self {
            name: Text::new(context, name),
            value,
        }
    }
}

impl Attr {
    /// A dictionary. Where a name comes twice, the later entry wins.
    pub fn dictionary(context: &Context, entries: impl IntoIterator<Item = NamedAttr>) -> Self {
        let mut sorted = SmallVec::<[NamedAttr; 8]>::new();
        for entry in entries {
            sorted.push(entry);
        }
        if sorted.len() > 1 {
            sorted.reverse();
            sorted.sort_by_key(|entry| entry.name.as_bytes(context));
            sorted.dedup_by_key(|entry| entry.name);
        }
        if sorted.is_empty() {
            Self::EMPTY_DICTIONARY
        } else {
            Self::sorted_dictionary(context, &sorted)
        }
    }

    /// Every dictionary is interned here, by its slice, so that finding one allocates nothing.
    pub(super) fn sorted_dictionary(context: &Context, entries: &[NamedAttr]) -> Self {
        let matches = |seen: &Measured<AttrKind>, entries: &&[NamedAttr]| match &seen.kind {
            AttrKind::Dictionary(seen) => **seen == **entries,
            _ => false,
        };
        let measure = |entries: &[NamedAttr]| {
            Measured::of_attr(context, AttrKind::Dictionary(entries.into()))
        };
        Self(context.tables.attrs.intern(entries, matches, measure))
    }

    /// The entries of a dictionary, sorted by name.
    #[inline]
    pub fn as_dictionary(self, context: &Context) -> Option<&[NamedAttr]> {
        if self == Self::EMPTY_DICTIONARY {
            return Some(&[]);
        }
        match self.kind(context) {
            AttrKind::Dictionary(entries) => Some(entries),
            _ => None,
        }
    }

    /// The value that a dictionary has under `name`.
    #[inline(always)]
    pub fn get(self, context: &Context, name: &str) -> Option<Attr> {
        if self == Self::EMPTY_DICTIONARY {
            None
        } else {
            self.search(context, name)
        }
    }

    #[inline(never)]
    fn search(self, context: &Context, name: &str) -> Option<Attr> {
        let entries = self.as_dictionary(context)?;
        entries
            .iter()
            .find(|entry| entry.name.as_str(context) == name)
            .map(|entry| entry.value)
    }

    /// This dictionary with `name` set to `value`, or removed if that is `None`.
    pub fn with_entry(self, context: &Context, name: &str, value: Option<Attr>) -> Self {
        let name = Text::new(context, name);
        let mut entries =
            SmallVec::<[NamedAttr; 8]>::from_slice(self.as_dictionary(context).unwrap_or(&[]));
        entries.retain(|entry| entry.name != name);
        if let Some(value) = value {
            entries.push(NamedAttr { name, value });
        }
        Self::dictionary(context, entries)
    }
}
