//! The quick fix for a [validator](crate::Validator)'s diagnostics: what it changes when it mends the module.

use crate::diagnostics::{edit_of, has_problem_in, is_on_lines, to_protocol};
use crate::document::Document;
use crate::transfer::{Edit, apply, transfer};
use koine_ir::{Module, print};
use koine_parser::editing::{Section, check, sections};
use lsp_types::{CodeAction, CodeActionKind, Range, TextEdit};

/// The fixes for the lines of `range`.
pub(crate) fn quick_fixes(document: &Document, range: Range) -> Vec<CodeAction> {
    // Editors ask at each move of the cursor, and mending reads the whole text again.
    if !has_problem_in(document, range) {
        return Vec::new();
    }
    let all = document.mendings.get_or_init(|| {
        let sections = sections(&document.text).into_iter();
        sections
            .filter_map(|section| mending(document, section))
            .collect()
    });
    let mut actions = Vec::new();
    for action in all {
        let mut ended = action.diagnostics.iter().flatten();
        if ended.any(|diagnostic| is_on_lines(diagnostic, range)) {
            actions.push(action.clone());
        }
    }
    actions
}

fn mending(document: &Document, section: Section<'_>) -> Option<CodeAction> {
    let validator = &document.language.validator;
    let read = |text: &str| check(&document.language.registry, text, section.first_line).module;
    let mut module = read(section.text)?;
    let mut ended = validator.validate(&module);
    if ended.is_empty() {
        return None;
    }
    let before = printed(&module);
    if !validator.mend(&mut module) {
        return None;
    }
    let left = validator.validate(&module);
    ended.retain(|diagnostic| !left.contains(diagnostic));
    if ended.is_empty() {
        return None;
    }

    let after = printed(&module);
    let edits = transfer(&before, &after, section.text)?;
    // The texts may have been matched up wrongly, so the result is read back.
    let edited = read(&apply(section.text, &edits))?;
    if edits.is_empty() || printed(&edited) != after {
        return None;
    }

    let mut text_edits = Vec::new();
    for Edit { range, text } in &edits {
        let range = document.range(section.start + range.start..section.start + range.end);
        text_edits.push(TextEdit::new(range, document.with_own_line_ends(text)));
    }
    let diagnostics = ended.iter().map(|error| to_protocol(document, error));
    Some(CodeAction {
        title: title(&edits),
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(diagnostics.collect()),
        edit: Some(edit_of(document, text_edits)),
        is_preferred: Some(true),
        ..Default::default()
    })
}

fn printed(module: &Module) -> String {
    print::module_to_string(module, print::Options::new().comments(false))
}

fn title(edits: &[Edit]) -> String {
    let mut parts = Vec::new();
    for edit in edits {
        parts.push(format!("`{}`", edit.text.trim_matches([',', ' '])));
    }
    format!("Add {}", parts.join(" and "))
}
