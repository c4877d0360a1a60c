//! How long the language server takes from an edit to its diagnostics, and whether its memory grows.

use super::inputs;
use super::measure::{Workshop, median};
use crate::Error;
use crate::server::{Server, URI};
use serde_json::{Value, json};
use std::fs;

/// Enough for 10,000 lines of text.
const FUNCTIONS: u32 = 80;
const EDITS: usize = 1000;

/// A change to one line of a valid text.
struct Edit {
    name: &'static str,
    /// The line is the next that has this, which is replaced. `NUMBER` in `new` is never the same twice.
    old: &'static str,
    new: &'static str,
    is_mistake: bool,
    /// Whether the editor sends the whole text, rather than the line.
    is_whole: bool,
}

const VALID: Edit = Edit {
    name: "A new op",
    old: "spirv.Store",
    new: "%newNUMBER = spirv.Constant NUMBER : i32 spirv.Store",
    is_mistake: false,
    is_whole: false,
};
const TYPO: Edit = Edit {
    name: "A mistyped op",
    old: "spirv.Load",
    new: "spirv.Laod",
    is_mistake: true,
    ..VALID
};
const LOST_BRACE: Edit = Edit {
    name: "A lost brace",
    old: "}",
    new: "",
    ..TYPO
};
const UNKNOWN: Edit = Edit {
    old: "other.Store",
    new: "%newNUMBER = other.Constant NUMBER : i32 other.Store",
    ..VALID
};

/// These take turns.
const KINDS: [Edit; 6] = [
    VALID,
    TYPO,
    Edit {
        name: "A mistyped signature",
        old: ") -> ",
        new: ") - ",
        ..TYPO
    },
    LOST_BRACE,
    Edit {
        name: "The whole text, valid",
        is_whole: true,
        ..VALID
    },
    Edit {
        name: "The whole text, with a mistyped op",
        is_whole: true,
        ..TYPO
    },
];

/// These take turns in the same text, with its dialect under a name that is not known.
const UNKNOWN_KINDS: [Edit; 4] = [
    UNKNOWN,
    Edit {
        name: "A bracket left open",
        old: "other.Load",
        new: "other.Load(",
        ..TYPO
    },
    LOST_BRACE,
    Edit {
        name: "The whole text, valid",
        is_whole: true,
        ..UNKNOWN
    },
];

pub(super) fn run(workshop: &Workshop) -> Result<(), Error> {
    inputs::prepare(workshop, "edited", FUNCTIONS)?;
    let text = fs::read_to_string(workshop.file("edited.mlir"))?;
    measure(workshop, "the spirv dialect", &text, &KINDS)?;
    let unknown = text.replace("spirv.", "other.");
    measure(workshop, "an unknown dialect", &unknown, &UNKNOWN_KINDS)
}

fn measure(workshop: &Workshop, dialect: &str, text: &str, kinds: &[Edit]) -> Result<(), Error> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut server = Server::start(workshop.command("koine lsp"))?;
    server.open(text)?;
    server.errors()?;

    let mut times = vec![Vec::new(); kinds.len()];
    let mut memory = Vec::new();
    let mut undo = None;
    for version in 1..=EDITS {
        let kind = version % kinds.len();
        let start = version * 997 % lines.len();
        let edit = &kinds[kind];
        let is_place = |&at: &usize| {
            lines[at].contains(edit.old) && (edit.old != "}" || lines[at].trim() == "}")
        };
        let at = (start..lines.len())
            .chain(0..start)
            .find(is_place)
            .ok_or("the text has no place for an edit")?;
        let line = lines[at].replacen(
            edit.old,
            &edit.new.replace("NUMBER", &version.to_string()),
            1,
        );
        let mut changes = Vec::new();
        if edit.is_whole {
            changes
                .push(json!({ "text": lines[..at].concat() + &line + &lines[at + 1..].concat() }));
        } else {
            if let Some(undo) = undo {
                changes.push(undo);
            }
            changes.push(replacement(at, &line));
        }
        undo = Some(replacement(at, lines[at]));
        let params = json!({ "textDocument": { "uri": URI, "version": version }, "contentChanges": changes });
        let sent = server.send(json!({ "method": "textDocument/didChange", "params": params }))?;
        if (server.errors()? != 0) != edit.is_mistake {
            return Err(format!(
                "the diagnostics after edit {version} are wrong: {}",
                line.trim()
            )
            .into());
        }
        times[kind].push(sent.elapsed().as_secs_f64() * 1e3);
        memory.push(server.megabytes("VmRSS:")?);
    }
    server.stop()?;
    println!(
        "\nThe language server, from an edit to its diagnostics, over {EDITS} edits all through {} lines of {dialect}.\n",
        lines.len()
    );
    report(kinds, times, &memory);
    Ok(())
}

fn replacement(line: usize, text: &str) -> Value {
    let range = json!({ "start": { "line": line, "character": 0 }, "end": { "line": line + 1, "character": 0 } });
    json!({ "range": range, "text": text })
}

fn report(kinds: &[Edit], times: Vec<Vec<f64>>, memory: &[f64]) {
    println!("| Edit | Median | 95th percentile |\n|---|--:|--:|");
    for (edit, mut times) in kinds.iter().zip(times) {
        times.sort_by(f64::total_cmp);
        let middle = times[times.len() / 2];
        let high = times[times.len() * 95 / 100];
        println!("| {} | {middle:.1} ms | {high:.1} ms |", edit.name);
    }
    let hundreds = memory
        .chunks(100)
        .map(|hundred| format!("{:.1}", median(hundred.iter().copied())));
    println!(
        "\nIts memory in each hundred edits, in MB: {}.",
        hundreds.collect::<Vec<_>>().join(", ")
    );
}
