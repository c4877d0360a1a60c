//! Enumerations, of single values or of flags.

use crate::Type;

/// One name of an enumeration.
#[derive(Clone, Copy, Debug)]
pub struct EnumCase {
    name: &'static str,
    value: u32,
}

impl EnumCase {
    /// A name and its value. In a set of flags the value is one bit, 0 for the empty set, or a set that has a name.
    pub const fn new(name: &'static str, value: u32) -> Self {
        Self { name, value }
    }

    /// The name.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The value.
    pub const fn value(&self) -> u32 {
        self.value
    }
}

/// An enumeration. As an attribute, a value prints as `#dialect.name<Case>`, and flags as `<A|B>`.
///
/// Several cases may share a value: all of them are read, and the first is printed.
#[derive(Clone, Copy)]
pub struct EnumDef {
    name: &'static str,
    name_hash: u32,
    summary: &'static str,
    cases: &'static [EnumCase],
    is_flags: bool,
    separator: &'static str,
    pub(crate) is_unbracketed: bool,
    pub(crate) integer: Option<Type>,
}

super::identified_by_name!(EnumDef);

impl EnumDef {
    /// An enumeration of single values. The summary completes "expected ...", as in "a scope".
    pub const fn new(
        name: &'static str,
        summary: &'static str,
        cases: &'static [EnumCase],
    ) -> Self {
        Self {
            name,
            name_hash: super::name_hash(name),
            summary,
            cases,
            is_flags: false,
            separator: "|",
            is_unbracketed: false,
            integer: None,
        }
    }

    /// Lets cases be combined.
    pub const fn flags(self) -> Self {
        Self {
            is_flags: true,
            ..self
        }
    }

    /// Joins flags with `separator`, such as `", "`, in place of `|`.
    pub const fn separated_by(self, separator: &'static str) -> Self {
        Self { separator, ..self }
    }

    /// Writes a value as `#dialect<name Case>`, and in a format as `Case`.
    pub const fn unbracketed(self) -> Self {
        Self {
            is_unbracketed: true,
            ..self
        }
    }

    /// Stores a value as an integer attribute of `ty`, which a format writes as `Case`.
    pub const fn stored_as(self, ty: Type) -> Self {
        Self {
            integer: Some(ty),
            ..self.unbracketed()
        }
    }

    /// The token between flags.
    pub const fn separator(&self) -> &'static str {
        self.separator.trim_ascii()
    }

    /// The full name of its attribute.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// What a value of it is.
    pub const fn summary(&self) -> &'static str {
        self.summary
    }

    /// The cases.
    pub const fn cases(&self) -> &'static [EnumCase] {
        self.cases
    }

    /// Whether cases can be combined.
    pub const fn is_flags(&self) -> bool {
        self.is_flags
    }

    /// The name that prints for exactly this value.
    pub fn name_of(&self, value: u32) -> Option<&'static str> {
        self.cases
            .iter()
            .find(|case| case.value == value)
            .map(|case| case.name)
    }

    /// Whether `value` is a case, or a combination of flags.
    pub fn holds(&self, value: u32) -> bool {
        self.parts(value).all(|part| self.name_of(part).is_some())
    }

    /// The values of the cases that make up `value`, lowest first.
    pub fn parts(&self, value: u32) -> impl Iterator<Item = u32> + use<> {
        let is_whole = !self.is_flags || value == 0;
        let mut remaining = Some(value);
        std::iter::from_fn(move || {
            let rest = remaining?;
            let part = if is_whole {
                rest
            } else {
                1 << rest.trailing_zeros()
            };
            remaining = if part == rest {
                None
            } else {
                Some(rest ^ part)
            };
            Some(part)
        })
    }

    /// The value that `text` names: a case, or flags joined by `|`.
    pub fn value_of(&self, text: &str) -> Option<u32> {
        let case = |name: &str| {
            self.cases
                .iter()
                .find(|case| case.name == name)
                .map(|case| case.value)
        };
        if !self.is_flags {
            return case(text);
        }
        let mut flags = 0;
        for name in text.split(self.separator()) {
            flags |= case(name.trim())?;
        }
        Some(flags)
    }

    /// Appends the text that [`value_of`](Self::value_of) reads back as `value`.
    pub fn write(&self, value: u32, out: &mut String) {
        if let Some(name) = self.name_of(value) {
            out.push_str(name);
            return;
        }
        for (position, part) in self.parts(value).enumerate() {
            if position != 0 {
                out.push_str(self.separator);
            }
            match self.name_of(part) {
                Some(name) => out.push_str(name),
                None => out.push_str(itoa::Buffer::new().format(part)),
            }
        }
    }
}
