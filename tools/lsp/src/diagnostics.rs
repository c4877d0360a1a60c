//! The parser's and the verifier's errors, and their quick fixes.

use crate::document::Document;
use koine_ir::verify::verify;
use koine_ir::{Context, Diagnostic, Label, Location, Severity};
use koine_parser::Options;
use koine_parser::editing::{Section, find_token, sections, token_length};
use lsp_types::{
    CodeAction, CodeActionKind, DiagnosticRelatedInformation, DiagnosticSeverity, Range, TextEdit,
    WorkspaceEdit,
};

pub(crate) struct Problem {
    diagnostic: lsp_types::Diagnostic,
    /// The text that should stand in the diagnostic's range.
    fix: Option<String>,
}

fn problems<'d>(document: &'d Document<'_>) -> &'d [Problem] {
    document.problems.get_or_init(|| {
        let mut problems = Vec::new();
        for section in sections(&document.text) {
            if let Err(errors) = check(document, section) {
                problems.extend(errors.iter().map(|error| problem(document, error)));
            }
        }
        problems
    })
}

fn check(document: &Document<'_>, section: Section<'_>) -> Result<(), Vec<Diagnostic>> {
    // An error belongs where the op is written, whatever its `loc(...)` says.
    let options = Options::new()
        .first_line(section.first_line)
        .written_locations(false);
    let context = Context::new(document.registry);
    let module = koine_parser::parse(&context, "", section.text, options)?;
    verify(&module)
}

fn problem(document: &Document<'_>, error: &Diagnostic) -> Problem {
    let mut related = Vec::new();
    for label in error.labels() {
        related.push(DiagnosticRelatedInformation {
            location: lsp_types::Location::new(document.uri.clone(), range_of(document, label)),
            message: label.message.clone(),
        });
    }
    let diagnostic = lsp_types::Diagnostic {
        range: range_of(document, error.place()),
        severity: Some(if error.severity() == Severity::Error {
            DiagnosticSeverity::ERROR
        } else {
            DiagnosticSeverity::WARNING
        }),
        source: Some("koine".into()),
        message: match error.help() {
            Some(help) => format!("{error}\n{help}"),
            None => error.message().into(),
        },
        related_information: if related.is_empty() {
            None
        } else {
            Some(related)
        },
        ..Default::default()
    };
    // A fix for a token is void if the text lacks that token.
    let is_placed = match &error.place().token {
        Some(token) => document.text[document.offset(diagnostic.range.start)..].starts_with(token),
        None => true,
    };
    let fix = match error.fix() {
        Some(fix) if is_placed => Some(fix.replacement.clone()),
        _ => None,
    };
    Problem { diagnostic, fix }
}

fn range_of(document: &Document<'_>, label: &Label) -> Range {
    let Location::Point {
        line: line @ 1..,
        column: column @ 1..,
        ..
    } = label.location
    else {
        return Range::default();
    };
    let offset = document.line(line - 1).start + column as usize - 1;
    let mut start = document.text.floor_char_boundary(offset);
    if let Some(token) = &label.token
        && let Some(distance) = find_token(&document.text[start..], token)
    {
        start += distance;
    }
    let length = match label.length {
        Some(length) => length as usize,
        None => token_length(&document.text[start..]),
    };
    document.range(start..start + length)
}

pub(crate) fn published(document: &Document<'_>) -> Vec<lsp_types::Diagnostic> {
    problems(document)
        .iter()
        .map(|problem| problem.diagnostic.clone())
        .collect()
}

/// The fixes for the lines of `range`.
pub(crate) fn quick_fixes(document: &Document<'_>, range: Range) -> Vec<CodeAction> {
    let mut actions = Vec::new();
    for Problem { diagnostic, fix } in problems(document) {
        let Some(fix) = fix else {
            continue;
        };
        let replaced = diagnostic.range;
        if replaced.start.line > range.end.line || replaced.end.line < range.start.line {
            continue;
        }
        let verb = if replaced.start == replaced.end {
            "Insert"
        } else {
            "Change to"
        };
        let edit = TextEdit::new(replaced, fix.clone());
        actions.push(CodeAction {
            title: format!("{verb} `{fix}`"),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![diagnostic.clone()]),
            edit: Some(edit_of(document, vec![edit])),
            is_preferred: Some(true),
            ..Default::default()
        });
    }
    actions
}

pub(crate) fn edit_of(document: &Document<'_>, edits: Vec<TextEdit>) -> WorkspaceEdit {
    WorkspaceEdit::new([(document.uri.clone(), edits)].into())
}
