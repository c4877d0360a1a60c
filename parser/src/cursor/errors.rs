//! Says what was expected, in the user's terms, and gathers the errors.

use super::{Cursor, Kind};
use crate::grammar::{A_BLOCK, A_SYMBOL, A_TYPE, A_VALUE, AN_ATTRIBUTE, AN_OP};
use koine_ir::definition::EnumDef;
use koine_ir::syntax::{Failed, Parsed, Span};
use koine_ir::{Diagnostic, FloatKind, Location, closest_name};

/// Reading stops after this many errors, which keeps the search for suggestions linear.
pub(crate) const MOST_ERRORS: usize = 100;

const TYPE_KEYWORDS: &[&str] = &[
    "i1", "i8", "i16", "i32", "i64", "si32", "ui32", "index", "none", "vector", "tensor", "memref",
    "complex", "tuple",
];
const ATTRIBUTE_KEYWORDS: &[&str] = &[
    "true",
    "false",
    "unit",
    "dense",
    "dense_resource",
    "sparse",
    "array",
    "affine_map",
    "affine_set",
    "strided",
];

/// A keyword or punctuation. One that is too long for this is read, but never suggested.
pub type ShortToken = arrayvec::ArrayString<44>;

/// Something that could stand at a place in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expected {
    /// This keyword or punctuation.
    Token(ShortToken),
    /// A case of this enumeration.
    Enumerant(&'static EnumDef),
    /// A type.
    Type,
    /// An attribute.
    Attribute,
    /// `%name`
    Value,
    /// `^name`
    Block,
    /// `@name`
    Symbol,
    /// An op.
    Op,
}

impl Expected {
    fn described(self) -> String {
        match self {
            Self::Token(token) => quote(&token),
            Self::Enumerant(def) => def.summary().into(),
            Self::Type => A_TYPE.into(),
            Self::Attribute => AN_ATTRIBUTE.into(),
            Self::Value => A_VALUE.into(),
            Self::Block => A_BLOCK.into(),
            Self::Symbol => A_SYMBOL.into(),
            Self::Op => AN_OP.into(),
        }
    }
}

/// `a`, `a or b`, `a, b or c`
pub(crate) fn one_of(choices: &[String]) -> String {
    match choices {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => choices.concat(),
    }
}

/// `text` in backticks, cut short if it is long.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("`{}...`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// Adds "did you mean", and the fix, if `typed` is near a candidate. `sigil` goes before the name.
pub(crate) fn suggest<'a>(
    error: Diagnostic,
    sigil: &str,
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    match closest_name(
        typed,
        candidates
            .into_iter()
            .filter(|&candidate| candidate != typed),
    ) {
        Some(name) => error
            .with_help(format!("did you mean `{sigil}{name}`?"))
            .with_fix(format!("{sigil}{name}")),
        None => error,
    }
}

impl Cursor<'_> {
    #[cold]
    pub(crate) fn report(&mut self, error: Diagnostic) -> Failed {
        if self.has_stopped {
            return Failed;
        }
        if self.errors.len() + 1 >= MOST_ERRORS {
            return self.stop(
                error.with_help(format!("reading stopped here, after {MOST_ERRORS} errors")),
            );
        }
        self.errors.push(error);
        Failed
    }

    #[cold]
    pub(crate) fn fail(&mut self, span: Span, message: impl Into<String>) -> Failed {
        self.report(self.source.error(span, message))
    }

    /// Reports an error after which nothing more can be read.
    #[cold]
    pub(crate) fn stop(&mut self, error: Diagnostic) -> Failed {
        if !std::mem::replace(&mut self.has_stopped, true) {
            self.errors.push(error);
        }
        self.seek(0);
        Failed
    }

    /// Reports that the next token is not `what`, nor anything else that was tried there.
    #[cold]
    pub(crate) fn report_expected(&mut self, what: &str) -> Failed {
        let kinds = [
            Expected::Type,
            Expected::Attribute,
            Expected::Value,
            Expected::Block,
            Expected::Symbol,
        ];
        self.note_expected(kinds.into_iter().find(|kind| kind.described() == what));
        let error = self.bad_token().unwrap_or_else(|| self.mismatch(what));
        self.report(error)
    }

    fn mismatch(&self, what: &str) -> Diagnostic {
        let mut choices: Vec<String> = Vec::new();
        let tried = self.tried.iter().copied().map(Expected::described);
        for choice in tried.chain([what.into()]) {
            if !choices.contains(&choice) {
                choices.push(choice);
            }
        }
        let choices = one_of(&choices);
        let found = self.text(self.next.span);
        let gap = self.text(Span {
            start: self.last_end,
            end: self.next.span.start,
        });
        // What is missing at the end of a line is shown there, and not at whatever comes next.
        if self.next.kind == Kind::End || self.last_end != 0 && gap.contains('\n') {
            let place = Span {
                start: self.last_end,
                end: self.last_end,
            };
            let unit = if gap.contains('\n') { "line" } else { "text" };
            return self.source.error(
                place,
                format!("expected {choices} at the end of this {unit}"),
            );
        }
        let error = self.source.error(
            self.next.span,
            format!("expected {choices}, found {}", quote(found)),
        );
        match what {
            _ if !self.next.kind.is_word() => error,
            _ if closest_name(found, self.keywords(what)).is_some() => {
                suggest(error, "", found, self.keywords(what))
            }
            A_VALUE => error.with_fix(format!("%{found}")),
            A_BLOCK => error.with_fix(format!("^{found}")),
            A_SYMBOL => error.with_fix(format!("@{found}")),
            _ => error,
        }
    }

    /// The words that would have been right.
    fn keywords(&self, what: &str) -> Vec<&str> {
        let mut words = Vec::new();
        for expected in &self.tried {
            match expected {
                Expected::Token(token) if token.starts_with(char::is_alphabetic) => {
                    words.push(token.as_str())
                }
                Expected::Enumerant(def) => {
                    words.extend(def.cases().iter().map(|case| case.name()))
                }
                _ => {}
            }
        }
        if what == A_TYPE || self.tried.contains(&Expected::Type) {
            words.extend(
                TYPE_KEYWORDS
                    .iter()
                    .copied()
                    .chain(FloatKind::ALL.iter().map(|kind| kind.name())),
            );
        }
        words.extend(if what == AN_ATTRIBUTE {
            ATTRIBUTE_KEYWORDS
        } else {
            &[]
        });
        words
    }

    /// The error for the next token, if it is no token at all.
    pub(crate) fn bad_token(&self) -> Option<Diagnostic> {
        let span = self.next.span;
        let found = self.text(self.next.span);
        let error = |message: &str| self.source.error(span, message);
        let after = &self.source.text[span.end as usize..];
        match (self.next.kind, found) {
            (Kind::BrokenString, _) if is_closed(found) => Some(
                error("this string has an unknown escape")
                    .with_help(r#"the escapes are `\\`, `\"`, `\n`, `\t`, and two hexadecimal digits such as `\1B`"#),
            ),
            (Kind::BrokenString, _) => Some(error("this string has no closing `\"` on its line")),
            (Kind::Stray, "\u{201c}" | "\u{201d}" | "\u{2018}" | "\u{2019}" | "'") => Some(self.wrong_quotes()),
            (Kind::Stray, "\u{a0}") => {
                Some(error("this is a no-break space").with_help("use a plain space").with_fix(" "))
            }
            (Kind::Stray, "\u{2013}" | "\u{2014}" | "\u{2212}") => {
                Some(error("this is a typographic dash").with_help("use a plain `-`").with_fix("-"))
            }
            (Kind::Stray, ";") => Some(
                error("`;` has no meaning here").with_help("an op needs no terminator, and a comment starts with `//`"),
            ),
            (Kind::Stray, "#") if after.starts_with([' ', '\n']) => {
                Some(error("a comment starts with `//`, not `#`").with_fix("//"))
            }
            (Kind::Punctuation, "/") if after.starts_with('*') => {
                Some(error("there are no `/* */` comments").with_help("start each line of a comment with `//`"))
            }
            (Kind::Stray, "%" | "^" | "@" | "!" | "#") => Some(error(&format!("expected a name after `{found}`"))),
            (Kind::Stray, _) if !found.starts_with(|c: char| c.is_ascii_graphic()) => {
                let code = found.chars().next().map_or(0, u32::from);
                Some(error(&format!("the character U+{code:04X} can stand only in a string or a comment")))
            }
            _ => None,
        }
    }

    fn wrong_quotes(&self) -> Diagnostic {
        let Span { start, end } = self.next.span;
        let kind = if self.sees("'") { "single" } else { "curly" };
        let message = format!("a string needs straight double quotes, not {kind} ones");
        let line = self.source.text[end as usize..]
            .lines()
            .next()
            .unwrap_or_default();
        match line
            .match_indices(['\u{201c}', '\u{201d}', '\u{2018}', '\u{2019}', '\''])
            .next()
        {
            Some((length, closer)) => {
                let span = Span {
                    start,
                    end: end + (length + closer.len()) as u32,
                };
                self.source
                    .error(span, message)
                    .with_fix(format!("\"{}\"", &line[..length]))
            }
            None => self.source.error(self.next.span, message).with_fix("\""),
        }
    }

    pub(crate) fn expect_end(&mut self) -> Parsed<()> {
        if self.next.kind == Kind::End {
            Ok(())
        } else {
            Err(self.report_expected("the end of the text"))
        }
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.follows_error || !self.errors.is_empty() || !self.unknown_aliases.is_empty()
    }

    /// Reports a failure that a hook gave without a word, so that none is silent.
    pub(crate) fn explain_failure(&mut self) {
        if !self.has_errors() {
            self.fail(self.next.span, "this cannot be read");
        }
    }

    /// `value`, unless there were errors. There is then at least one, and they are in order.
    pub(crate) fn outcome<T>(&mut self, value: Parsed<T>) -> Result<T, Vec<Diagnostic>> {
        match value {
            Ok(value) if !self.has_errors() => return Ok(value),
            _ => self.explain_failure(),
        }
        let mut errors = std::mem::take(&mut self.errors);
        errors.extend(self.unknown_alias_errors(MOST_ERRORS.saturating_sub(errors.len())));
        errors.sort_by_key(|error| match error.place().location {
            Location::Point { line, column, .. } => (line, column),
            _ => (0, 0),
        });
        errors.dedup();
        Err(errors)
    }
}

fn is_closed(string: &str) -> bool {
    let inside = string.trim_start_matches('@')[1..].strip_suffix('"');
    inside.is_some_and(|inside| {
        inside
            .bytes()
            .rev()
            .take_while(|&byte| byte == b'\\')
            .count()
            .is_multiple_of(2)
    })
}
