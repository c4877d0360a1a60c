//! `--verify-diagnostics`: checks messages against the `expected-error` comments of a test file.
//!
//! Only the line and the severity must match, so that files written for MLIR's wording work.

use super::message::{Message, Place, Position};
use crate::files::{Content, Section};
use koine_ir::Severity;
use std::collections::HashSet;

/// One `expected-error` or `expected-warning` comment.
struct Expectation {
    severity: Severity,
    /// The line that it speaks of, which is `None` for `@unknown`.
    line: Option<u32>,
    comment: Position,
}

/// An error for each message that no comment in `section` expects, and for each comment that none answers.
pub(crate) fn compare_with_expected(
    messages: Vec<Message>,
    file: &str,
    section: Section<'_>,
) -> Vec<Message> {
    let key = |message: &Message| match message.place.position {
        Position::Text { line, .. } => (message.severity, Some(line)),
        _ => (message.severity, None),
    };
    let expectations = match section.content {
        Content::Text(text) => expectations(text, section.first_line),
        Content::Bytes(_) => Vec::new(),
    };
    let expected: HashSet<_> = expectations
        .iter()
        .map(|expected| (expected.severity, expected.line))
        .collect();
    let given: HashSet<_> = messages.iter().map(key).collect();
    let unexpected = messages
        .into_iter()
        .filter(|message| !expected.contains(&key(message)))
        .map(|message| Message {
            severity: Severity::Error,
            text: format!("unexpected {}: {}", message.severity_name(), message.text),
            ..message
        });
    let missing = expectations
        .iter()
        .filter(|expected| !given.contains(&(expected.severity, expected.line)));
    let missing = missing.map(|expected| Message {
        place: Place {
            file: Some(file.to_owned()),
            position: expected.comment,
            ..Place::default()
        },
        ..Message::error("the message that this comment expects was not given".to_owned())
    });
    unexpected.chain(missing).collect()
}

fn expectations(text: &str, first_line: u32) -> Vec<Expectation> {
    let mut found: Vec<Expectation> = Vec::new();
    // `@above` and `@below` mean the nearest line that has no expectation of its own.
    let mut last_plain_line = None;
    let mut waiting: Vec<usize> = Vec::new();
    for (number, line) in (first_line..).zip(text.lines()) {
        let Some((column, kind, designator)) = comment_in(line) else {
            for index in waiting.drain(..) {
                found[index].line = Some(number);
            }
            last_plain_line = Some(number);
            continue;
        };
        let severity = match kind {
            "error" => Severity::Error,
            "warning" => Severity::Warning,
            // Notes are labels of another message here, and there are no remarks.
            _ => continue,
        };
        let line = match designator {
            "" => Some(number),
            "@above" => last_plain_line,
            "@below" => {
                waiting.push(found.len());
                None
            }
            offset => offset[1..]
                .parse()
                .ok()
                .and_then(|offset| number.checked_add_signed(offset)),
        };
        found.push(Expectation {
            severity,
            line,
            comment: Position::Text {
                line: number,
                column,
            },
        });
    }
    found
}

/// The column, the kind and the `@...` of an `expected-KIND @... {{text}}` comment.
fn comment_in(line: &str) -> Option<(u32, &str, &str)> {
    let (before, rest) = line
        .split_once("expected-")
        .filter(|(before, _)| before.contains("//"))?;
    let (head, _) = rest.split_once("{{")?;
    let (kind, designator) = head.split_at(head.find('@').unwrap_or(head.len()));
    let kind = kind.trim();
    Some((
        before.len() as u32 + 1,
        kind.strip_suffix("-re").unwrap_or(kind),
        designator.trim(),
    ))
}
