//! The options of a pass, written as in MLIR: `--pass="limit=4 fast"`.

mod declare;
mod given;
mod value;

pub(super) use given::Enclosure;
pub use given::{OptionError, PassOptions};
pub use value::OptionValue;

/// What an option's value may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionKind {
    /// `true` or `false`. Its name alone means `true`.
    Flag,
    /// A whole number that is not negative.
    Number,
    /// Any text. It needs quotes or braces if it has spaces.
    Text,
    /// One of these words.
    Choice(&'static [&'static str]),
}

/// Tests the text of a value. The error says what the value must be.
type Check = fn(&str) -> Result<(), String>;

/// One option that a [`Pass`](super::Pass) takes. [`pass_options!`](crate::pass_options) makes
/// these from the fields of a struct.
#[derive(Clone, Copy, Debug)]
pub struct PassOption {
    name: &'static str,
    summary: &'static str,
    kind: OptionKind,
    /// The test of its Rust type, which takes the place of that of its kind.
    typed_check: Option<Check>,
}

impl PassOption {
    /// An option. The summary should say what happens without it.
    pub const fn new(name: &'static str, kind: OptionKind, summary: &'static str) -> Self {
        Self {
            name,
            summary,
            kind,
            typed_check: None,
        }
    }

    /// An option whose value is a `T`.
    pub const fn typed<T: OptionValue>(name: &'static str, summary: &'static str) -> Self {
        Self {
            typed_check: Some(check_as::<T>),
            ..Self::new(name, T::KIND, summary)
        }
    }

    /// The name.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// What it does.
    pub const fn summary(&self) -> &'static str {
        self.summary.trim_ascii()
    }

    /// What its value may be.
    pub const fn kind(&self) -> OptionKind {
        self.kind
    }

    fn check(&self, value: &str) -> Result<(), String> {
        if let Some(check) = self.typed_check {
            return check(value);
        }
        match self.kind {
            OptionKind::Flag => check_as::<bool>(value),
            OptionKind::Number => check_as::<u64>(value),
            OptionKind::Text => check_as::<String>(value),
            OptionKind::Choice(words) if words.contains(&value) => Ok(()),
            OptionKind::Choice(words) => Err(format!("`{}`", words.join("` or `"))),
        }
    }
}

fn check_as<T: OptionValue>(text: &str) -> Result<(), String> {
    T::parse(text)?;
    Ok(())
}
