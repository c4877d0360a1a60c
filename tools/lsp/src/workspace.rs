//! Finds symbols by name, in the open documents and in the `.mlir` files of the editor's folders.

use crate::Languages;
use crate::document::Document;
use crate::outline::kind_of;
use crate::paths::{joined, path_of};
use koine_parser::editing::Meaning;
use lsp_types::{Location, OneOf, Uri, WorkspaceSymbol};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// An editor asks again at each key, so one answer has no more than this.
const MOST_SYMBOLS: usize = 256;
/// How many files and folders one search looks at.
const MOST_ENTRIES: usize = 100_000;
/// How many bytes of files that are not open one search reads as MLIR.
const MOST_BYTES: usize = 16 << 20;

/// The symbols whose names hold `query`, in any case. An empty one is answered from the open documents alone.
pub(crate) fn symbols(
    documents: &BTreeMap<String, Document>,
    folders: &[Uri],
    languages: &mut Languages<'_>,
    query: &str,
) -> Vec<WorkspaceSymbol> {
    let query = query.trim_start_matches('@').to_lowercase();
    let mut found = Vec::new();
    let mut seen = BTreeSet::new();
    for document in documents.values() {
        add_symbols(document, &query, &mut found);
        if let Some(path) = path_of(&document.uri) {
            seen.insert(path);
        }
    }
    let folders = if query.is_empty() { &[] } else { folders };
    let mut room = MOST_BYTES;
    for folder in folders {
        let Some(root) = path_of(folder) else {
            continue;
        };
        for path in mlir_files(&root) {
            if found.len() >= MOST_SYMBOLS {
                break;
            }
            if seen.insert(path.clone())
                && let Some(text) = text_holding(&path, &query, room)
                && let Some(uri) = path
                    .strip_prefix(&root)
                    .ok()
                    .and_then(|relative| joined(folder, relative))
            {
                room = room.saturating_sub(text.len());
                add_symbols(
                    &Document::new(languages(Some(&path)), uri, 0, text),
                    &query,
                    &mut found,
                );
            }
        }
    }
    found.truncate(MOST_SYMBOLS);
    found
}

fn mlir_files(root: &Path) -> impl Iterator<Item = PathBuf> {
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_visible);
    let paths = entries
        .take(MOST_ENTRIES)
        .flatten()
        .map(DirEntry::into_path);
    paths.filter(|path| {
        path.extension()
            .is_some_and(|extension| extension == "mlir")
            && path.is_file()
    })
}

/// The text at `path`, if it has at most `room` bytes and `query` anywhere in it.
fn text_holding(path: &Path, query: &str, room: usize) -> Option<String> {
    if fs::metadata(path).ok()?.len() > room as u64 {
        return None;
    }
    let bytes = fs::read(path).ok()?;
    let text = koine_parser::decode(&bytes).ok()?;
    if !text.to_lowercase().contains(query) {
        return None;
    }
    Some(text.into_owned())
}

fn add_symbols(document: &Document, query: &str, found: &mut Vec<WorkspaceSymbol>) {
    for part in document.parts() {
        let definitions = part.index.definitions();
        let items = part.index.items();
        for item in items {
            let Some(definition) = item.symbol.map(|symbol| &definitions[symbol]) else {
                continue;
            };
            if definition.meaning != Meaning::Symbol
                || !definition.name.to_lowercase().contains(query)
            {
                continue;
            }
            let outer = item.parent.and_then(|parent| items[parent].symbol);
            let location = Location::new(document.uri.clone(), part.range(definition.span));
            found.push(WorkspaceSymbol {
                name: definition.name.clone(),
                kind: kind_of(part, item),
                tags: None,
                container_name: outer.map(|outer| definitions[outer].name.clone()),
                location: OneOf::Left(location),
                data: None,
            });
        }
    }
}
