//! Shows errors and warnings to people and to programs.

mod expectation;
mod expected;
mod human;
mod json;
mod listing;

pub(crate) use expected::{Strictness, compare_with_expected};
pub(crate) use listing::Listing;

use clap::ValueEnum;
use koine::Message;
use koine_ir::Severity;

/// How many messages about one input a person is shown.
const SHOWN: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum ErrorFormat {
    /// The line, with a caret.
    Human,
    /// One JSON object a line.
    Json,
}

/// Turns messages into the text for standard error.
#[derive(Clone, Copy)]
pub(crate) struct Reporter {
    pub(crate) format: ErrorFormat,
    pub(crate) has_color: bool,
}

impl Reporter {
    /// The text of `messages`, whose sites may be in `listing`.
    pub(crate) fn render(self, messages: &[Message], listing: Option<&Listing<'_>>) -> String {
        let (shown, hidden) = match self.format {
            ErrorFormat::Human => messages.split_at(messages.len().min(SHOWN)),
            ErrorFormat::Json => messages.split_at(messages.len()),
        };
        let mut text = String::new();
        for message in shown {
            let message = listing::narrowed(message, listing);
            text += &match self.format {
                ErrorFormat::Human => human::render(&message, listing, self.has_color),
                ErrorFormat::Json => json::render(&message, listing),
            };
        }
        if !hidden.is_empty() {
            let mut rest = Message::error(format!(
                "{} more messages are not shown; `--error-format=json` has all",
                hidden.len()
            ));
            if !hidden.iter().any(Message::is_error) {
                rest.severity = Severity::Warning;
            }
            text += &human::render(&rest, listing, self.has_color);
        }
        text
    }

    /// The text of an error that has no place.
    pub(crate) fn error(self, text: impl ToString) -> String {
        self.render(&[Message::error(text.to_string())], None)
    }
}
