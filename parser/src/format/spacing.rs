//! Decides whether a space stands between two tokens on one line.
//!
//! The rules are the printer's, where every dialect agrees on them. Elsewhere a space stays where
//! there was one, because `4xf32` and `stride=4` are each dialect's own choice.

use super::roles::Role;
use crate::cursor::Kind;

#[derive(Clone, Copy)]
pub(super) struct Word<'t> {
    pub(super) text: &'t str,
    pub(super) kind: Kind,
    pub(super) role: Role,
    /// All the text after it.
    pub(super) after: &'t str,
}

/// A bracket that is open.
pub(super) struct Bracket {
    closer: &'static str,
    /// The indentation of the line that opened it.
    pub(super) indent: usize,
    /// Whether it is in a type, an attribute's body, a location or a resource section.
    is_data: bool,
    /// Whether it belongs to a keyword, as in `private(...)`.
    follows_keyword: bool,
    /// Whether it holds an op or an op's name, with a space on each side.
    is_padded: bool,
}

/// What is around two tokens.
pub(super) struct Surroundings<'a, 't> {
    pub(super) bracket: Option<&'a Bracket>,
    pub(super) is_in_label: bool,
    pub(super) before_last: Option<Word<'t>>,
    /// Whether the second token closes `bracket`.
    pub(super) closes: bool,
    pub(super) had_space: bool,
}

impl Bracket {
    pub(super) fn opened_by(
        word: Word<'_>,
        last: Option<Word<'_>>,
        outer: Option<&Self>,
        indent: usize,
    ) -> Option<Self> {
        let is_in_data = outer.is_some_and(|outer| outer.is_data);
        let (closer, is_data) = match word.text {
            "(" => (
                ")",
                is_in_data || last.is_some_and(|last| last.text == "loc"),
            ),
            "[" => ("]", is_in_data),
            "{" => (
                "}",
                is_in_data && outer.is_some_and(|outer| outer.closer != ">"),
            ),
            "<" if !word.after.starts_with('=') => (">", true),
            "{-#" => ("#-}", true),
            _ => return None,
        };
        Some(Self {
            closer,
            indent,
            is_data,
            follows_keyword: last.is_some_and(|last| last.kind == Kind::Identifier),
            is_padded: word.text == "{" && !is_data && starts_with_op(word.after),
        })
    }

    pub(super) fn is_closed_by(&self, token: &str) -> bool {
        self.closer == token
    }
}

/// Whether `inside`, the text after a `{`, is a space and an op's name rather than an entry of a dictionary.
pub(super) fn starts_with_op(inside: &str) -> bool {
    let Some(name) = inside.strip_prefix(' ') else {
        return false;
    };
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.');
    let rest = name.trim_start_matches(is_in_name);
    name[..name.len() - rest.len()].contains('.')
        && !rest.trim_ascii_start().starts_with(['=', ','])
}

pub(super) fn needs_space(last: Word<'_>, next: Word<'_>, around: &Surroundings<'_, '_>) -> bool {
    let is_in = |closer| {
        around
            .bracket
            .is_some_and(|bracket| bracket.closer == closer)
    };
    let is_in_data = around.bracket.is_some_and(|bracket| bracket.is_data);
    let is_padded = around.bracket.is_some_and(|bracket| bracket.is_padded);
    let is_outside = around.bracket.is_none();
    match (last.text, next.text) {
        ("{-#", _) | (_, "#-}") => true,
        ("{", _) | (_, "}") if is_padded => true,
        // Side by side, these would be one other token.
        ("-", ">") | ("{", "-") | ("<", "=") => around.had_space,
        (_, ">") if last.text.ends_with('-') => around.had_space,
        _ if around.closes => false,
        (_, ",") | ("(" | "[" | "<" | "{", _) => false,
        // The parts of a complex number.
        (",", _)
            if is_in_data
                && is_in(")")
                && (next.text == "-" || matches!(next.kind, Kind::Integer | Kind::Float)) =>
        {
            around.had_space
        }
        // Flags, as in `<nnan,ninf>`.
        (",", _) if is_in(">") && is_flag(next) && around.before_last.is_some_and(is_flag) => {
            around.had_space
        }
        ("," | "->", _) | (_, "->") => true,
        _ if is_in_data => around.had_space,
        (_, "=") if is_outside && is_tight_key(last) => false,
        ("=", _) if is_outside && around.before_last.is_some_and(is_tight_key) => false,
        ("=", _) | (_, "=") => true,
        (":", ":") => around.had_space,
        (_, ":") if next.after.starts_with(':') => around.had_space,
        // As in `sizes: [4]`.
        (_, ":") if last.kind == Kind::Identifier && next.after.starts_with(" [") => {
            around.had_space
        }
        (_, ":")
            if names_values(last) && around.bracket.is_some_and(|open| open.follows_keyword) =>
        {
            around.had_space
        }
        (_, ":") if around.is_in_label || names_values(last) => false,
        // The cases of a switch are in square brackets.
        (_, ":") => !is_in(")") && !is_in("]") || around.had_space,
        (":", _) => !around.before_last.is_some_and(|before| {
            before.text == ":" || around.bracket.is_none() && names_values(before)
        }),
        // A mode, as in `%matrix{TRANSPOSE}`.
        (_, "{") if next.role == Role::Other && is_mode(next.after) => around.had_space,
        (_, "{") => true,
        // The properties and the regions of the generic form.
        (")" | "]" | ">", "<" | "(") if next.after.trim_ascii_start().starts_with('{') => true,
        (")" | "]" | ">" | "}", _) if next.kind.is_word() => true,
        _ => {
            around.had_space
                || last.kind.is_word()
                    && matches!(next.kind, Kind::Value | Kind::Block | Kind::Symbol)
        }
    }
}

fn names_values(word: Word<'_>) -> bool {
    word.kind == Kind::Value && matches!(word.role, Role::Item | Role::Definition)
}

fn is_flag(word: Word<'_>) -> bool {
    word.text.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// A keyword that is written as `key=value`.
fn is_tight_key(word: Word<'_>) -> bool {
    word.kind == Kind::Identifier
        && word
            .after
            .strip_prefix('=')
            .is_some_and(|value| value.starts_with(|c: char| c.is_ascii_graphic()))
}

fn is_mode(inside: &str) -> bool {
    let rest = inside.trim_start_matches(|c: char| c.is_ascii_uppercase() || c == '_');
    rest.len() < inside.len() && rest.starts_with('}')
}
