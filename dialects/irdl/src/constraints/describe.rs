//! Puts a constraint into words, for messages and documentation.

use super::{Constraint, Constraints, Variable};

/// What lies deeper is left out.
const DEEPEST: usize = 3;
/// How many parts of one constraint are listed.
const MOST_PARTS: usize = 6;
/// A longer type or attribute is cut.
const LONGEST_TEXT: usize = 120;

/// The text of what a variable already stands for, if anything.
type Bound<'a> = dyn Fn(Variable) -> Option<String> + 'a;

impl Constraints {
    /// The words that complete "must be ...".
    pub(crate) fn describe(&self, variable: Variable) -> String {
        self.describe_with(variable, &|_| None)
    }

    pub(super) fn describe_with(&self, variable: Variable, bound: &Bound<'_>) -> String {
        self.words(variable, bound, 0)
    }

    fn words(&self, variable: Variable, bound: &Bound<'_>, depth: usize) -> String {
        if let Some(text) = bound(variable) {
            return format!("{} as before", code(&text));
        }
        let list = |parts: &[Variable], separator: &str| {
            if depth == DEEPEST {
                return "...".to_owned();
            }
            let mut words = Vec::new();
            for &part in parts.iter().take(MOST_PARTS) {
                words.push(self.words(part, bound, depth + 1));
            }
            if parts.len() > MOST_PARTS {
                words.push("...".to_owned());
            }
            words.dedup();
            words.join(separator)
        };
        match self.get(variable) {
            Constraint::Any => "anything".to_owned(),
            Constraint::Predicate => "what a C++ predicate allows".to_owned(),
            Constraint::Is(text) => code(text),
            Constraint::Base(base) => format!("a `{base}`"),
            Constraint::Parametric(base, parts) if parts.is_empty() => format!("`{base}`"),
            Constraint::Parametric(base, parts) => format!("a `{base}` of ({})", list(parts, ", ")),
            Constraint::AnyOf(parts) => list(parts, " or "),
            Constraint::AllOf(parts) => list(parts, " and "),
        }
    }
}

fn code(text: &str) -> String {
    if text.len() > LONGEST_TEXT {
        return format!("`{}...`", &text[..text.floor_char_boundary(LONGEST_TEXT)]);
    }
    format!("`{text}`")
}
