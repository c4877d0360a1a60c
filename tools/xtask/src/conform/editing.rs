//! The check that drives the language server.

use super::Check;
use super::case::{Case, Miss};
use crate::Error;
use crate::server::Server;
use serde_json::json;

pub(super) const CHECKS: &[Check] = &[Check {
    name: "mlir-lsp",
    extensions: &["mlir"],
    judge: is_understood,
}];

/// Where a value is used, on the line after the one that defines it. It counts as the protocol does.
struct Use {
    line: u64,
    character: usize,
}

fn is_understood(case: &Case) -> Result<(), Miss> {
    let text = case.text(&case.input)?;
    edit(case, &text).map_err(|error| Miss::Failed(error.to_string()))
}

fn edit(case: &Case, text: &str) -> Result<(), Error> {
    let mut server = Server::start(case.command("koine lsp"))?;
    let outcome = examine(&mut server, text);
    server.stop()?;
    outcome
}

fn examine(server: &mut Server, text: &str) -> Result<(), Error> {
    server.open(text)?;
    if server.errors()? != 0 {
        return Err("the server shows an error".into());
    }
    if let Some(Use { line, character }) = first_use(text) {
        let found = server.defining_line(json!({ "line": line, "character": character }))?;
        if found != Some(line - 1) {
            return Err(format!(
                "a value on line {} does not lead to its definition",
                line + 1
            )
            .into());
        }
    }
    Ok(())
}

/// It looks at words alone, so that it owes nothing to the parser.
fn first_use(text: &str) -> Option<Use> {
    let mut defined: Option<&str> = None;
    for (line, whole) in (0..).zip(text.lines()) {
        let code = whole.split("//").next().unwrap_or_default();
        let words: Vec<&str> = code.split_whitespace().collect();
        if let Some(name) = defined
            && words.first() != Some(&name)
            && let Some((before, _)) = format!("{code} ").split_once(&format!(" {name} "))
        {
            let character = before.encode_utf16().count() + 1;
            return Some(Use { line, character });
        }
        defined = match words[..] {
            [name, "=", ..] if name.starts_with('%') => Some(name),
            _ => None,
        };
    }
    None
}
