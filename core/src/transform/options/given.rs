//! The options that one run of a pass is given, and their text.

use super::{OptionKind, OptionValue, PassOption};
use crate::closest_name;
use crate::transform::Pass;
use std::collections::BTreeMap;
use std::fmt;

/// The options given to one run of a pass. The default has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PassOptions {
    values: BTreeMap<&'static str, String>,
}

impl PassOptions {
    /// Reads `name=value` pairs, separated by spaces, and checks them against what `pass` declares.
    /// A value may be in quotes or braces.
    pub fn parse(pass: &Pass, text: &str) -> Result<Self, OptionError> {
        let mut values = BTreeMap::new();
        for entry in entries(text) {
            let (name, value) = match entry.split_once('=') {
                Some((name, value)) => (name, Some(unwrapped(value))),
                None => (entry, None),
            };
            let option = find(pass, name)?;
            let value = match value {
                Some(value) => value,
                None if option.kind == OptionKind::Flag => "true",
                None => "",
            };
            if let Err(wanted) = option.check(value) {
                let pass = pass.name();
                return Err(OptionError(format!(
                    "the option `{name}` of `{pass}` needs {wanted}"
                )));
            }
            values.insert(option.name, value.to_owned());
        }
        Ok(Self { values })
    }

    /// The value of `name`, if it was given.
    ///
    /// # Panics
    /// If it is no `T`, which means that the pass declares it with another type.
    pub fn get<T: OptionValue>(&self, name: &str) -> Option<T> {
        match T::parse(self.text(name)?) {
            Ok(value) => Some(value),
            Err(wanted) => panic!("the option `{name}` is read as {wanted}, which it is not"),
        }
    }

    /// Gives `name` a value.
    pub fn set(&mut self, name: &'static str, value: &impl OptionValue) {
        match value.to_text() {
            Some(text) => self.values.insert(name, text),
            None => self.values.remove(name),
        };
    }

    /// The value of `name` as it was written. If it was given twice, the later one counts.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    /// Whether the flag `name` is set.
    pub fn flag(&self, name: &str) -> bool {
        self.text(name)
            .is_some_and(|text| <bool as OptionValue>::parse(text) == Ok(true))
    }

    /// The value of the number `name`.
    pub fn number(&self, name: &str) -> Option<u64> {
        self.text(name)?.parse().ok()
    }
}

/// Cuts `text` at the spaces that are outside quotes and braces.
fn entries(text: &str) -> impl Iterator<Item = &str> {
    let mut enclosure = Enclosure::default();
    text.split(move |character: char| {
        enclosure.pass(character);
        character.is_whitespace() && !enclosure.is_inside()
    })
    .filter(|entry| !entry.is_empty())
}

/// `value` without the quotes or braces around it.
fn unwrapped(value: &str) -> &str {
    for (open, close) in [('{', '}'), ('"', '"'), ('\'', '\'')] {
        if let Some(rest) = value.strip_prefix(open)
            && let Some(inside) = rest.strip_suffix(close)
        {
            return inside.trim();
        }
    }
    value
}

/// The quotes and braces that are open at some point of a text.
#[derive(Default)]
pub(in crate::transform) struct Enclosure {
    quote: Option<char>,
    braces: usize,
}

impl Enclosure {
    pub(in crate::transform) fn pass(&mut self, character: char) {
        match (self.quote, character) {
            (Some(quote), _) if character == quote => self.quote = None,
            (None, '"' | '\'') => self.quote = Some(character),
            (None, '{') => self.braces += 1,
            (None, '}') => self.braces = self.braces.saturating_sub(1),
            _ => {}
        }
    }

    pub(in crate::transform) fn is_inside(&self) -> bool {
        self.quote.is_some() || self.braces > 0
    }
}

fn find(pass: &Pass, name: &str) -> Result<&'static PassOption, OptionError> {
    let options = pass.option_defs();
    if let Some(option) = options.iter().find(|option| option.name == name) {
        return Ok(option);
    }
    let mut message = format!("`{}` has no option `{name}`", pass.name());
    if let Some(near) = closest_name(name, options.iter().map(PassOption::name)) {
        message += &format!("; did you mean `{near}`?");
    }
    Err(OptionError(message))
}

/// Options that a pass does not take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionError(String);

impl fmt::Display for OptionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for OptionError {}
