//! The parser's and the verifier's errors, and their quick fixes.

use crate::document::Document;
use koine_ir::verify::verify;
use koine_ir::{Context, Diagnostic, Label, Location, Severity};
use koine_parser::Options;
use koine_parser::editing::{find_token, sections, token_length};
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
        let errors = sections(&document.text).into_iter().flat_map(|section| {
            // An error belongs where the op is written, whatever its `loc(...)` says.
            let options = Options::new()
                .first_line(section.first_line)
                .written_locations(false);
            let module =
                koine_parser::parse(&Context::new(document.registry), "", section.text, options);
            module
                .and_then(|module| verify(&module))
                .err()
                .unwrap_or_default()
        });
        errors.map(|error| problem(document, &error)).collect()
    })
}

fn problem(document: &Document<'_>, error: &Diagnostic) -> Problem {
    let related = error
        .labels()
        .iter()
        .map(|label| DiagnosticRelatedInformation {
            location: lsp_types::Location::new(document.uri.clone(), range_of(document, label)),
            message: label.message.clone(),
        });
    let diagnostic = lsp_types::Diagnostic {
        range: range_of(document, error.place()),
        severity: Some(if error.severity() == Severity::Error {
            DiagnosticSeverity::ERROR
        } else {
            DiagnosticSeverity::WARNING
        }),
        source: Some("koine".into()),
        message: error
            .help()
            .map_or_else(|| error.message().into(), |help| format!("{error}\n{help}")),
        related_information: Some(related.collect::<Vec<_>>())
            .filter(|related| !related.is_empty()),
        ..Default::default()
    };
    let is_placed = |token: &String| {
        document.text[document.offset(diagnostic.range.start)..].starts_with(token)
    };
    let fix = error
        .fix()
        .filter(|_| error.place().token.as_ref().is_none_or(is_placed));
    Problem {
        diagnostic,
        fix: fix.map(|fix| fix.replacement.clone()),
    }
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
    let start = document
        .text
        .floor_char_boundary(document.line(line - 1).start + column as usize - 1);
    let start = start
        + label
            .token
            .as_ref()
            .and_then(|token| find_token(&document.text[start..], token))
            .unwrap_or(0);
    let length = label.length.map_or_else(
        || token_length(&document.text[start..]),
        |length| length as usize,
    );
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
    let fixes = problems(document)
        .iter()
        .filter_map(|Problem { diagnostic, fix }| Some((diagnostic, fix.as_ref()?)));
    let fixes = fixes.filter(|(diagnostic, _)| {
        diagnostic.range.start.line <= range.end.line
            && range.start.line <= diagnostic.range.end.line
    });
    let action = |(diagnostic, fix): (&lsp_types::Diagnostic, &String)| CodeAction {
        title: format!(
            "{} `{fix}`",
            if diagnostic.range.start == diagnostic.range.end {
                "Insert"
            } else {
                "Change to"
            }
        ),
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![diagnostic.clone()]),
        edit: Some(edit_of(
            document,
            vec![TextEdit::new(diagnostic.range, fix.clone())],
        )),
        is_preferred: Some(true),
        ..Default::default()
    };
    fixes.map(action).collect()
}

pub(crate) fn edit_of(document: &Document<'_>, edits: Vec<TextEdit>) -> WorkspaceEdit {
    WorkspaceEdit::new([(document.uri.clone(), edits)].into())
}
