//! The tree of symbols, and the ranges that fold.

use crate::document::{Document, Part};
use koine_ir::definition::Traits;
use koine_ir::syntax::Span;
use koine_parser::editing::{Highlight, Item, Meaning, highlights};
use lsp_types::{DocumentSymbol, FoldingRange, FoldingRangeKind, SymbolKind};

/// Symbols that nest deeper are listed at this depth, since JSON libraries limit theirs.
const DEEPEST: usize = 32;

pub(crate) fn symbols(document: &Document<'_>) -> Vec<DocumentSymbol> {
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
    match siblings.last_mut().filter(|_| depth > 0) {
        Some(parent) => insert(parent.children.get_or_insert_default(), depth - 1, symbol),
        None => siblings.push(symbol),
    }
}

#[expect(
    deprecated,
    reason = "the protocol's struct has a deprecated field, which must be given"
)]
fn symbol(part: Part<'_>, item: &Item) -> Option<DocumentSymbol> {
    let definition = item.symbol.map(|symbol| &part.index.definitions()[symbol]);
    let op = part.slice(item.name).trim_matches('"');
    let has = |traits| item.traits.contains(traits);
    let kind = match definition {
        _ if has(Traits::SYMBOL_TABLE) => SymbolKind::MODULE,
        _ if has(Traits::FUNCTION) => SymbolKind::FUNCTION,
        Some(alias) if alias.meaning == Meaning::Alias => {
            if op.starts_with('!') {
                SymbolKind::STRUCT
            } else {
                SymbolKind::CONSTANT
            }
        }
        Some(_) => SymbolKind::VARIABLE,
        None => return None,
    };
    Some(DocumentSymbol {
        name: definition.map_or(op, |definition| &definition.name).into(),
        detail: definition
            .filter(|definition| definition.meaning == Meaning::Symbol)
            .map(|_| op.into()),
        kind,
        tags: None,
        deprecated: None,
        range: part.range(item.span),
        selection_range: part.range(definition.map_or(item.name, |definition| definition.span)),
        children: None,
    })
}

/// Regions, less the line that closes them, and runs of comment lines.
pub(crate) fn folds(document: &Document<'_>) -> Vec<FoldingRange> {
    let fold = |start_line, end_line, kind| FoldingRange {
        start_line,
        end_line,
        kind,
        ..Default::default()
    };
    let regions = document
        .parts()
        .flat_map(|part| part.index.regions().map(move |span| part.range(span)));
    let regions =
        regions.map(|range| fold(range.start.line, range.end.line.saturating_sub(1), None));
    let is_alone = |span: Span| {
        document.text[..span.start as usize]
            .trim_end_matches([' ', '\t'])
            .chars()
            .next_back()
            .is_none_or(|c| c == '\n')
    };
    let comments = highlights(&document.text)
        .into_iter()
        .filter(|&(span, kind)| kind == Highlight::Comment && is_alone(span));
    let lines: Vec<u32> = comments
        .map(|(span, _)| document.position(span.start as usize).line)
        .collect();
    let runs = lines
        .chunk_by(|line, next| line + 1 == *next)
        .map(|run| fold(run[0], run[run.len() - 1], Some(FoldingRangeKind::Comment)));
    regions
        .chain(runs)
        .filter(|fold| fold.start_line < fold.end_line)
        .collect()
}
