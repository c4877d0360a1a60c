//! `--verify-diagnostics`: checks messages against the `expected-error` comments of a test file.

use super::expectation::{Expectation, Kind, Wording, expectations};
use clap::ValueEnum;
use koine::{Message, Position, Site, Source};
use koine_ir::Severity;
use std::collections::HashMap;

/// How closely the messages must follow the comments.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Strictness {
    /// Every message and note has a comment with its line and wording, and every comment is met
    All,
    /// Every comment is met, and other messages are ignored
    OnlyExpected,
    /// Errors and warnings come on just those lines, in any words: for files written for MLIR
    Lines,
}

/// What a message and a comment must share before their wording is compared.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Subject {
    kind: Kind,
    line: Option<u32>,
}

/// A comment that waits for its message.
struct Wanted<'a> {
    position: Position,
    wording: Wording<'a>,
    is_met: bool,
}

/// The comments of one section.
struct Checklist<'a> {
    wanted: Vec<Wanted<'a>>,
    /// Places in `wanted`.
    by_subject: HashMap<Subject, Vec<usize>>,
    strictness: Strictness,
}

/// An error for each message that no comment in `section` expects, and for each comment that none answers.
pub(crate) fn compare_with_expected(
    messages: Vec<Message>,
    section: &Source<'_>,
    strictness: Strictness,
) -> Vec<Message> {
    let mut errors = Vec::new();
    let mut checklist = Checklist {
        wanted: Vec::new(),
        by_subject: HashMap::new(),
        strictness,
    };
    for expectation in expectations(section.text().unwrap_or_default(), section.first_line()) {
        if let Err(why) = checklist.add(&expectation) {
            let text = format!("this comment has no valid regular expression: {why}");
            errors.push(error_at(section, expectation.position, text));
        }
    }

    let mut unexpected = Vec::new();
    for mut message in messages {
        let notes = message.notes.clone();
        let kind = if message.is_error() {
            Kind::Error
        } else {
            Kind::Warning
        };
        if !checklist.tick(kind, &message.site, &message.text) {
            message.severity = Severity::Error;
            message.text = format!("unexpected {}: {}", kind.name(), message.text);
            unexpected.push(message);
        }
        for mut note in notes {
            if strictness != Strictness::Lines && !checklist.tick(Kind::Note, &note, &note.text) {
                let text = std::mem::take(&mut note.text);
                let mut error = Message::error(format!("unexpected note: {text}"));
                error.site = note;
                unexpected.push(error);
            }
        }
    }
    if strictness != Strictness::OnlyExpected {
        errors.append(&mut unexpected);
    }

    for wanted in checklist.wanted.iter().filter(|wanted| !wanted.is_met) {
        let text = "the message that this comment expects was not given";
        errors.push(error_at(section, wanted.position, text.to_owned()));
    }
    errors
}

impl<'a> Checklist<'a> {
    fn add(&mut self, expectation: &Expectation<'a>) -> Result<(), String> {
        let Expectation {
            kind,
            line,
            position,
            ..
        } = *expectation;
        let wording = match (self.strictness, kind) {
            (Strictness::Lines, Kind::Note | Kind::Remark) => return Ok(()),
            (Strictness::Lines, _) => Wording::Plain(""),
            _ => expectation.wording()?,
        };
        self.by_subject
            .entry(Subject { kind, line })
            .or_default()
            .push(self.wanted.len());
        self.wanted.push(Wanted {
            position,
            wording,
            is_met: false,
        });
        Ok(())
    }

    /// Ticks off a comment that expects this message, and says whether there is one.
    fn tick(&mut self, kind: Kind, site: &Site, text: &str) -> bool {
        let line = match site.position {
            Position::Text { line, .. } => Some(line),
            _ => None,
        };
        let Some(indices) = self.by_subject.get(&Subject { kind, line }) else {
            return false;
        };
        let mut is_expected = false;
        for &index in indices {
            let wanted = &mut self.wanted[index];
            if !wanted.wording.is_in(text) {
                continue;
            }
            is_expected = true;
            // Two comments need two messages, but MLIR may say in two what we say in one.
            let answers_only_this = !wanted.is_met && self.strictness != Strictness::Lines;
            wanted.is_met = true;
            if answers_only_this {
                break;
            }
        }
        is_expected
    }
}

fn error_at(section: &Source<'_>, position: Position, text: String) -> Message {
    let mut error = Message::error(text);
    error.site.file = Some(section.name().to_owned());
    error.site.position = position;
    error
}
