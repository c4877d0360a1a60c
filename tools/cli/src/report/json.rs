//! Messages as JSON, one object a line.

use super::message::{Message, Place, Position};
use crate::files::Source;
use serde_json::{Value, json};

pub(super) fn render(message: &Message, source: Option<&Source<'_>>) -> String {
    let label = |label: &Place| json!({ "message": label.text, "place": place(label, source) });
    let object = json!({
        "severity": message.severity_name(),
        "message": message.text,
        "place": place(&message.place, source),
        "labels": message.labels.iter().map(label).collect::<Value>(),
        "help": message.help,
        "fix": message.fix,
    });
    format!("{object}\n")
}

fn place(place: &Place, source: Option<&Source<'_>>) -> Value {
    let file = place.file.as_deref().or(source.map(|source| &*source.name));
    match place.position {
        Position::Unknown => file.map(|file| json!({ "file": file })).into(),
        Position::Text { line, column } => {
            let token_length = || Some(place.span(source?)?.1.len() as u32);
            json!({ "file": file, "line": line, "column": column, "length": place.length.or_else(token_length) })
        }
        Position::Binary { byte } => {
            json!({ "file": file, "byte": byte, "word": place.word(source) })
        }
    }
}
