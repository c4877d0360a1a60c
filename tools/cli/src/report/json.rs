//! Messages as JSON, one object a line.

use super::listing::{Listing, file_of};
use koine::{Message, Position, Site};
use serde_json::{Value, json};

pub(super) fn render(message: &Message, listing: Option<&Listing<'_>>) -> String {
    let mut labels = Vec::new();
    for note in &message.notes {
        labels.push(json!({ "message": note.text, "place": place(note, listing) }));
    }
    let object = json!({
        "severity": message.severity_name(),
        "message": message.text,
        "place": place(&message.site, listing),
        "labels": labels,
        "help": message.help,
        "fix": message.fix,
    });
    format!("{object}\n")
}

fn place(site: &Site, listing: Option<&Listing<'_>>) -> Value {
    let file = file_of(site, listing);
    match site.position {
        Position::Unknown if file.is_none() => Value::Null,
        Position::Unknown => json!({ "file": file }),
        Position::Text { line, column } => {
            json!({ "file": file, "line": line, "column": column, "length": length(site, listing) })
        }
        Position::Binary { byte } => {
            let word = listing.and_then(|listing| listing.word(site));
            json!({ "file": file, "byte": byte, "word": word })
        }
    }
}

fn length(site: &Site, listing: Option<&Listing<'_>>) -> Option<usize> {
    match site.length {
        Some(length) => Some(length as usize),
        None => Some(listing?.span(site)?.len()),
    }
}
