//! Shows errors and warnings to people and to programs.

mod expected;
mod human;
mod json;
mod message;

pub(crate) use expected::compare_with_expected;
pub(crate) use message::Message;

use crate::files::Source;
use clap::ValueEnum;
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
    /// The text of `messages`, whose places may be in `source`.
    pub(crate) fn render(self, messages: &[Message], source: Option<&Source<'_>>) -> String {
        if self.format == ErrorFormat::Json {
            return messages
                .iter()
                .map(|message| json::render(&message.narrowed(source), source))
                .collect();
        }
        let (shown, hidden) = messages.split_at(messages.len().min(SHOWN));
        let rest = (!hidden.is_empty()).then(|| Message {
            severity: if hidden.iter().any(Message::is_error) {
                Severity::Error
            } else {
                Severity::Warning
            },
            ..Message::error(format!(
                "{} more messages are not shown; `--error-format=json` has all",
                hidden.len()
            ))
        });
        shown
            .iter()
            .chain(&rest)
            .map(|message| human::render(&message.narrowed(source), source, self.has_color))
            .collect()
    }

    /// The text of an error that has no place.
    pub(crate) fn error(self, text: impl ToString) -> String {
        self.render(&[Message::error(text.to_string())], None)
    }
}
