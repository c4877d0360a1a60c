//! The options of a pass, written as in MLIR: `--pass="limit=4 fast"`.

use super::Pass;
use crate::closest_name;
use std::fmt;

/// What an option's value may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionKind {
    /// `true` or `false`. Its name alone means `true`.
    Flag,
    /// A whole number that is not negative.
    Number,
    /// Any text without spaces.
    Text,
    /// One of these words.
    Choice(&'static [&'static str]),
}

/// One option that a [`Pass`] takes.
#[derive(Clone, Copy, Debug)]
pub struct PassOption {
    name: &'static str,
    summary: &'static str,
    kind: OptionKind,
}

impl PassOption {
    /// An option. The summary should say what happens without it.
    pub const fn new(name: &'static str, kind: OptionKind, summary: &'static str) -> Self {
        Self {
            name,
            summary,
            kind,
        }
    }

    /// The name.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// What it does.
    pub const fn summary(&self) -> &'static str {
        self.summary
    }

    /// What its value may be.
    pub const fn kind(&self) -> OptionKind {
        self.kind
    }

    /// The error says what the value must be.
    fn check(&self, value: &str) -> Result<(), String> {
        match self.kind {
            OptionKind::Flag if !matches!(value, "true" | "false") => {
                Err("`true` or `false`".into())
            }
            OptionKind::Number if value.parse::<u64>().is_err() => Err("a whole number".into()),
            OptionKind::Text if value.is_empty() => Err("a value".into()),
            OptionKind::Choice(words) if !words.contains(&value) => {
                Err(format!("`{}`", words.join("` or `")))
            }
            _ => Ok(()),
        }
    }
}

/// The options given to one run of a pass. The default has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PassOptions {
    given: Vec<(&'static str, String)>,
}

impl PassOptions {
    /// Reads `name=value` pairs, separated by spaces, and checks them against what `pass` declares.
    pub fn parse(pass: &Pass, text: &str) -> Result<Self, OptionError> {
        let mut given = Vec::new();
        for entry in text.split_whitespace() {
            let (name, value) = entry.split_once('=').unzip();
            let option = find(pass, name.unwrap_or(entry))?;
            let value = value.unwrap_or(if option.kind == OptionKind::Flag {
                "true"
            } else {
                ""
            });
            option.check(value).map_err(|wanted| {
                OptionError(format!(
                    "the option `{}` of `{}` needs {wanted}",
                    option.name,
                    pass.name()
                ))
            })?;
            given.push((option.name, value.to_owned()));
        }
        Ok(Self { given })
    }

    /// The value of `name` as it was written. If it was given twice, the later one counts.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.given
            .iter()
            .rfind(|(given, _)| *given == name)
            .map(|(_, value)| value.as_str())
    }

    /// Whether the flag `name` is set.
    pub fn flag(&self, name: &str) -> bool {
        self.text(name) == Some("true")
    }

    /// The value of the number `name`.
    pub fn number(&self, name: &str) -> Option<u64> {
        self.text(name)?.parse().ok()
    }
}

fn find(pass: &Pass, name: &str) -> Result<&'static PassOption, OptionError> {
    pass.option_defs()
        .iter()
        .find(|option| option.name == name)
        .ok_or_else(|| {
            let near = closest_name(name, pass.option_defs().iter().map(|option| option.name));
            let hint = near.map_or(String::new(), |near| format!("; did you mean `{near}`?"));
            OptionError(format!("`{}` has no option `{name}`{hint}", pass.name()))
        })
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
