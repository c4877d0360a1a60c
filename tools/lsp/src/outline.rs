//! The tree of symbols, and the ranges that fold.

use crate::document::{Document, Part};
use koine_ir::definition::Traits;

use koine_parser::editing::{Highlight, Item, Meaning, highlights};
use lsp_types::{DocumentSymbol, FoldingRange, FoldingRangeKind, SymbolKind};

/// Symbols that nest deeper are listed at this depth, since JSON libraries limit theirs.
const DEEPEST: usize = 32;

pub(crate) fn symbols(document: &Document) -> Vec<DocumentSymbol> {
    let mut top = Vec::new();
    for part in document.parts() {
        // How many symbols enclose what is inside each item.
        let mut depths: Vec<usize> = Vec::new();
        for item in part.index.items() {
            let depth = item.parent.map_or(0, |parent| depths[parent]);
            let symbol = symbol(part, item);
            depths.push((depth + usize::from(symbol.is_some())).min(DEEPEST));
            if let Some(symbol) = symbol {
                insert(&mut top, depth, symbol);
            }
        }
    }
    top
}

fn insert(siblings: &mut Vec<DocumentSymbol>, depth: usize, symbol: DocumentSymbol) {
    match siblings.last_mut() {
        Some(parent) if depth > 0 => {
            insert(parent.children.get_or_insert_default(), depth - 1, symbol)
        }
        _ => siblings.push(symbol),
    }
}

#[expect(
    deprecated,
    reason = "the protocol's struct has a deprecated field, which must be given"
)]
fn symbol(part: Part<'_>, item: &Item) -> Option<DocumentSymbol> {
    let definition = item.symbol.map(|symbol| &part.index.definitions()[symbol]);
    let op = part.slice(item.name).trim_matches('"');
    if definition.is_none()
        && !item
            .traits
            .intersects(Traits::SYMBOL_TABLE | Traits::FUNCTION)
    {
        return None;
    }
    Some(DocumentSymbol {
        name: definition.map_or(op, |definition| &definition.name).into(),
        detail: match definition {
            Some(definition) if definition.meaning == Meaning::Symbol => Some(op.into()),
            _ => None,
        },
        kind: kind_of(part, item),
        tags: None,
        deprecated: None,
        range: part.range(item.span),
        selection_range: part.range(definition.map_or(item.name, |definition| definition.span)),
        children: None,
    })
}

pub(crate) fn kind_of(part: Part<'_>, item: &Item) -> SymbolKind {
    let name = part.slice(item.name).trim_matches('"');
    let is_called =
        |ending: &str| item.op.is_none() && name.contains('.') && name.ends_with(ending);
    if item.traits.contains(Traits::SYMBOL_TABLE) || is_called("module") {
        SymbolKind::MODULE
    } else if item.traits.contains(Traits::FUNCTION) || is_called("func") {
        SymbolKind::FUNCTION
    } else if name.starts_with('!') {
        SymbolKind::STRUCT
    } else if name.starts_with('#') {
        SymbolKind::CONSTANT
    } else {
        SymbolKind::VARIABLE
    }
}

/// Regions, less the line that closes them, and runs of comment lines.
pub(crate) fn folds(document: &Document) -> Vec<FoldingRange> {
    let fold = |start_line, end_line, kind| FoldingRange {
        start_line,
        end_line,
        kind,
        ..Default::default()
    };
    let mut folds = Vec::new();
    for part in document.parts() {
        for span in part.index.regions() {
            let range = part.range(span);
            folds.push(fold(
                range.start.line,
                range.end.line.saturating_sub(1),
                None,
            ));
        }
    }
    for run in comment_lines(document).chunk_by(|line, next| line + 1 == *next) {
        folds.push(fold(
            run[0],
            run[run.len() - 1],
            Some(FoldingRangeKind::Comment),
        ));
    }
    folds.retain(|fold| fold.start_line < fold.end_line);
    folds
}

/// The lines that hold only a comment.
fn comment_lines(document: &Document) -> Vec<u32> {
    let mut lines = Vec::new();
    for (span, kind) in highlights(&document.text) {
        let start = span.start as usize;
        let before = document.text[..start].trim_end_matches([' ', '\t']);
        if kind == Highlight::Comment && (before.is_empty() || before.ends_with('\n')) {
            lines.push(document.position(start).line);
        }
    }
    lines
}
