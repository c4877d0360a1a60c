//! Reads the `expected-error {{text}}` comments of a test file.

use koine::Position;
use regex_lite::Regex;

/// What a comment expects.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Error,
    Warning,
    Note,
    Remark,
}

impl Kind {
    const ALL: [Self; 4] = [Self::Error, Self::Warning, Self::Note, Self::Remark];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
            Self::Remark => "remark",
        }
    }
}

/// One comment of the form `expected-KIND[-re] [@WHERE] {{text}}`.
pub(super) struct Expectation<'a> {
    pub(super) kind: Kind,
    /// The line that it speaks of, which is `None` for `@unknown`.
    pub(super) line: Option<u32>,
    /// Where the comment itself is.
    pub(super) position: Position,
    text: &'a str,
    has_patterns: bool,
    /// Whether it speaks of the next line that has no expectation, and that is yet to come.
    is_waiting: bool,
}

/// What the text of a message must contain.
pub(super) enum Wording<'a> {
    Plain(&'a str),
    Pattern(Regex),
}

impl Wording<'_> {
    pub(super) fn is_in(&self, message: &str) -> bool {
        match self {
            Self::Plain(text) => message.contains(text),
            Self::Pattern(pattern) => pattern.is_match(message),
        }
    }
}

impl<'a> Expectation<'a> {
    /// After `-re`, each `{{...}}` inside the text is a regular expression. The error says why one is not.
    pub(super) fn wording(&self) -> Result<Wording<'a>, String> {
        if !self.has_patterns {
            return Ok(Wording::Plain(self.text));
        }
        let mut pattern = String::new();
        let mut rest = self.text;
        while let Some((plain, opened)) = rest.split_once("{{") {
            let (expression, after) = opened.split_once("}}").ok_or("a `{{` is never closed")?;
            pattern += &format!("{}(?:{expression})", regex_lite::escape(plain));
            rest = after;
        }
        pattern += &regex_lite::escape(rest);
        let pattern = Regex::new(&pattern).map_err(|error| error.to_string())?;
        Ok(Wording::Pattern(pattern))
    }

    /// The expectation in `line`, which has `number`. `above` is the last line before it that has none.
    fn find(line: &'a str, number: u32, above: Option<u32>) -> Option<Self> {
        let comment = line.find("//")?;
        let start = comment + line[comment..].find("expected-")?;
        let (head, rest) = line[start..].strip_prefix("expected-")?.split_once("{{")?;
        let (text, _) = rest.rsplit_once("}}")?;
        let (name, target) = head.split_at(head.find('@').unwrap_or(head.len()));
        let name = name.trim();
        let plain_name = name.strip_suffix("-re").unwrap_or(name);
        let target = target.trim();
        let line = match target {
            "" => Some(number),
            "@above" => above,
            "@below" | "@unknown" => None,
            offset => number.checked_add_signed(offset[1..].parse().ok()?),
        };
        Some(Self {
            kind: Kind::ALL
                .into_iter()
                .find(|kind| kind.name() == plain_name)?,
            line,
            position: Position::Text {
                line: number,
                column: start as u32 + 1,
            },
            text,
            has_patterns: name != plain_name,
            is_waiting: target == "@below",
        })
    }
}

/// The expectations in `text`, whose first line has the number `first_line`.
pub(super) fn expectations(text: &str, first_line: u32) -> Vec<Expectation<'_>> {
    let mut found: Vec<Expectation<'_>> = Vec::new();
    let mut last_plain_line = None;
    let mut found_before_it = 0;
    for (number, line) in (first_line..).zip(text.lines()) {
        if let Some(expectation) = Expectation::find(line, number, last_plain_line) {
            found.push(expectation);
            continue;
        }
        for expectation in &mut found[found_before_it..] {
            if expectation.is_waiting {
                expectation.line = Some(number);
                expectation.is_waiting = false;
            }
        }
        last_plain_line = Some(number);
        found_before_it = found.len();
    }
    found
}
