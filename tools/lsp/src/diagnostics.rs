//! The errors of the parser, the verifier and the validator, and their quick fixes.

use crate::document::Document;
use koine_ir::{Diagnostic, Label, Location, Severity};
use koine_parser::editing::{check, find_token, sections, token_length};
use lsp_types::{
    CodeAction, CodeActionKind, DiagnosticRelatedInformation, DiagnosticSeverity, Range, TextEdit,
    WorkspaceEdit,
};

pub(crate) struct Problem {
    diagnostic: lsp_types::Diagnostic,
    /// The text that should stand in the diagnostic's range.
    fix: Option<String>,
}

fn problems(document: &Document) -> &[Problem] {
    document.problems.get_or_init(|| {
        let mut problems = Vec::new();
        let language = &document.language;
        if let Some(fault) = &language.fault {
            problems.push(problem(
                document,
                &Diagnostic::error(Location::Unknown, fault),
            ));
        }
        for section in sections(&document.text) {
            let mut checked = check(&language.registry, section.text, section.first_line);
            if let Some(module) = &checked.module {
                checked
                    .diagnostics
                    .extend(language.validator.validate(module));
            }
            problems.extend(
                checked
                    .diagnostics
                    .iter()
                    .map(|error| problem(document, error)),
            );
        }
        problems
    })
}

pub(crate) fn to_protocol(document: &Document, error: &Diagnostic) -> lsp_types::Diagnostic {
    let mut related = Vec::new();
    for label in error.labels() {
        related.push(DiagnosticRelatedInformation {
            location: lsp_types::Location::new(document.uri.clone(), range_of(document, label)),
            message: label.message.clone(),
        });
    }
    lsp_types::Diagnostic {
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
    }
}

fn problem(document: &Document, error: &Diagnostic) -> Problem {
    let diagnostic = to_protocol(document, error);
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

fn range_of(document: &Document, label: &Label) -> Range {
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

pub(crate) fn published(document: &Document) -> Vec<lsp_types::Diagnostic> {
    problems(document)
        .iter()
        .map(|problem| problem.diagnostic.clone())
        .collect()
}

pub(crate) fn is_on_lines(diagnostic: &lsp_types::Diagnostic, lines: Range) -> bool {
    diagnostic.range.start.line <= lines.end.line && diagnostic.range.end.line >= lines.start.line
}

/// Whether any diagnostic is on the lines of `range`.
pub(crate) fn has_problem_in(document: &Document, range: Range) -> bool {
    let mut all = problems(document).iter();
    all.any(|problem| is_on_lines(&problem.diagnostic, range))
}

/// The fixes for the lines of `range`.
pub(crate) fn quick_fixes(document: &Document, range: Range) -> Vec<CodeAction> {
    let mut actions = Vec::new();
    for Problem { diagnostic, fix } in problems(document) {
        let Some(fix) = fix else {
            continue;
        };
        if !is_on_lines(diagnostic, range) {
            continue;
        }
        let replaced = diagnostic.range;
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

pub(crate) fn edit_of(document: &Document, edits: Vec<TextEdit>) -> WorkspaceEdit {
    WorkspaceEdit::new([(document.uri.clone(), edits)].into())
}
