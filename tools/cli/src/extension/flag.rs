//! Flags that a format or an interpreter adds to the command line.

/// A flag of a [`Format`](crate::Format) or an [`Interpreter`](crate::Interpreter).
/// Their hooks read it from the [`Job`](crate::Job).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flag {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    pub(crate) placeholder: Option<&'static str>,
    pub(crate) choices: &'static [&'static str],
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
}

/// A flag of `translate` and `opt` that stands for others, as `--serialize-spirv` does for `--to=spv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shorthand {
    pub(crate) name: &'static str,
    pub(crate) expansion: &'static [&'static str],
}

impl Shorthand {
    /// The name has no dashes in front. The flags that it stands for have two.
    pub const fn new(name: &'static str, expansion: &'static [&'static str]) -> Self {
        Self { name, expansion }
    }
}
