//! Settings that an extension adds, by name.

use std::collections::BTreeMap;

/// A setting of an extension's [`Format`](crate::Format). A command makes it a flag, a program sets it in
/// [`Options::flags`](crate::Options::flags), and hooks read it from the [`Job`](crate::Job).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flag {
    name: &'static str,
    help: &'static str,
    placeholder: Option<&'static str>,
    choices: &'static [&'static str],
}

impl Flag {
    /// A switch. The name has no dashes in front.
    pub const fn new(name: &'static str, help: &'static str) -> Self {
        Self {
            name,
            help,
            placeholder: None,
            choices: &[],
        }
    }

    /// Makes it take a value, which the help shows as `placeholder`. It may then be repeated.
    pub const fn value(self, placeholder: &'static str) -> Self {
        Self {
            placeholder: Some(placeholder),
            ..self
        }
    }

    /// Allows only these values.
    pub const fn choices(self, choices: &'static [&'static str]) -> Self {
        Self { choices, ..self }
    }

    /// The name.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// What it does.
    pub const fn help(&self) -> &'static str {
        self.help
    }

    /// What stands for its value in the help. A switch has none.
    pub const fn placeholder(&self) -> Option<&'static str> {
        self.placeholder
    }

    /// The values that it allows. If there are none, it allows any.
    pub const fn allowed_values(&self) -> &'static [&'static str] {
        self.choices
    }
}

/// The [`Flag`]s that were given, with their values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FlagValues {
    by_name: BTreeMap<&'static str, Vec<String>>,
}

impl FlagValues {
    /// Turns on the switch `flag`.
    pub fn set(&mut self, flag: &Flag) {
        self.by_name.entry(flag.name).or_default();
    }

    /// Gives `flag` one more value.
    pub fn push(&mut self, flag: &Flag, value: impl Into<String>) {
        self.by_name
            .entry(flag.name)
            .or_default()
            .push(value.into());
    }

    /// Whether `flag` was given.
    pub fn is_set(&self, flag: &Flag) -> bool {
        self.by_name.contains_key(flag.name)
    }

    /// The last value of `flag`.
    pub fn value(&self, flag: &Flag) -> Option<&str> {
        self.values(flag).last()
    }

    /// Each value of `flag`, in order.
    pub fn values<'a>(&'a self, flag: &Flag) -> impl Iterator<Item = &'a str> + use<'a> {
        let values = self.by_name.get(flag.name);
        values.into_iter().flatten().map(String::as_str)
    }
}
