//! The names of values.
//!
//! Most names in a text differ from all others, and are only ever printed again. Interning one costs a
//! third as much as reading its op, so a body can keep them by itself.

use super::{Body, Value, ValueId};
use crate::{Context, Text};

#[derive(Clone, Copy, Debug)]
pub(super) enum ValueName {
    Interned(Text),
    /// A part of the body's own text.
    Own {
        start: u32,
        length: u16,
    },
}

impl Body {
    /// Names `value`, or leaves its name to the printer. Names need not be unique.
    pub fn set_value_name(&mut self, value: ValueId, name: Option<Text>) {
        self.values[value].name = name.map(ValueName::Interned);
    }

    /// The like of [`set_value_name`](Self::set_value_name), for a name that is not interned yet.
    #[inline]
    pub fn spell_value(&mut self, context: &Context, value: ValueId, name: &str) {
        let name = if let Ok(start) = u32::try_from(self.own_names.len())
            && let Ok(length) = u16::try_from(name.len())
        {
            self.own_names.push_str(name);
            ValueName::Own { start, length }
        } else {
            ValueName::Interned(Text::new(context, name))
        };
        self.values[value].name = Some(name);
    }

    /// Gives `value` the name of `source`, or none if that has none.
    #[inline]
    pub fn copy_value_name(&mut self, value: ValueId, source: ValueId) {
        self.values[value].name = self.values[source].name;
    }

    /// The like of [`copy_value_name`](Self::copy_value_name), from another body.
    pub(crate) fn import_value_name(&mut self, value: ValueId, source: Value<'_>) {
        match source.body().values[source.id()].name {
            Some(ValueName::Own { start, length }) => {
                let name = source.body().own_name(start, length);
                self.spell_value(source.context(), value, name);
            }
            name => self.values[value].name = name,
        }
    }

    #[inline]
    fn own_name(&self, start: u32, length: u16) -> &str {
        &self.own_names[start as usize..][..length.into()]
    }
}

impl<'a> Value<'a> {
    /// The name that someone gave the value, without its `%`.
    #[inline]
    pub fn name(self) -> Option<Text> {
        match self.body().values[self.id()].name? {
            ValueName::Interned(name) => Some(name),
            ValueName::Own { start, length } => {
                let name = self.body().own_name(start, length);
                Some(Text::new(self.context(), name))
            }
        }
    }

    /// The [name](Self::name) as a string, which is quicker to get.
    #[inline]
    pub fn name_str(self) -> Option<&'a str> {
        match self.body().values[self.id()].name? {
            ValueName::Interned(name) => Some(name.as_str(self.context())),
            ValueName::Own { start, length } => Some(self.body().own_name(start, length)),
        }
    }

    /// Whether someone gave the value a name.
    #[inline]
    pub fn has_name(self) -> bool {
        self.body().values[self.id()].name.is_some()
    }
}
