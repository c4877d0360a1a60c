//! Names that no dialect defines, where reading is tolerant. One that is nearly a known name is still a mistake.

use super::unregistered::{Sort, unknown_name};
use crate::cursor::{Cursor, MOST_ERRORS, quote};
use koine_ir::definition::{Dialect, dialect_of};
use koine_ir::syntax::Span;
use koine_ir::{Diagnostic, Severity, closest_name};
use rustc_hash::FxHashMap;

/// A name without a definition, whose dialect is known or nearly so.
#[derive(Clone, Copy)]
pub(crate) struct Stranger {
    sort: Sort,
    /// The name, with its sigil and without quotes.
    span: Span,
}

/// Notes the name at `span`, which no definition has.
pub(crate) fn note_stranger(cursor: &mut Cursor<'_>, sort: Sort, span: Span) {
    cursor.source.met.note_unregistered();
    let name = &cursor.text(span)[sort.sigil().len()..];
    let dialect = dialect_of(name);
    let registry = cursor.context.registry();
    let is_suspect = *cursor.suspect_dialects.entry(dialect).or_insert_with(|| {
        let mut dialects = registry.dialects().iter();
        dialects.any(|known| known.name() == dialect || is_near(dialect, known))
    });
    if is_suspect && !registry.keeps_unknown(name) {
        cursor.errors.strangers.push(Stranger { sort, span });
    }
}

/// Many real dialects are one letter apart, as `tpu` and `gpu` are, so a short name is near only with the same letters.
fn is_near(typed: &str, dialect: &Dialect) -> bool {
    let known = dialect.name();
    if typed == "spv" {
        return known == "spirv";
    }
    if typed.len().abs_diff(known.len()) > 1 {
        return false;
    }
    let is_reordered = typed.len() == known.len() && known.chars().all(|c| typed.contains(c));
    (known.len() > 3 || is_reordered) && strsim::osa_distance(&typed.to_lowercase(), known) <= 1
}

/// An error for each stranger that misspells a known name, or is in a dialect that has no other names.
/// The first of any other in a known dialect gets a warning.
pub(crate) fn judge_strangers(cursor: &mut Cursor<'_>) -> Vec<Diagnostic> {
    let mut strangers = std::mem::take(&mut cursor.errors.strangers);
    strangers.sort_unstable_by_key(|stranger| stranger.span.start);
    let mut is_mistake = FxHashMap::default();
    let mut found = Vec::new();
    for stranger in strangers {
        let name = cursor.text(stranger.span);
        // The search for a near name goes through a whole dialect, so it is done for only so many.
        if found.len() == MOST_ERRORS || is_mistake.len() == MOST_ERRORS {
            break;
        }
        if is_mistake.get(name) == Some(&false) {
            continue;
        }
        let verdict = judge(cursor, stranger);
        let severity = verdict.as_ref().map(Diagnostic::severity);
        is_mistake.insert(name, severity == Some(Severity::Error));
        found.extend(verdict);
    }
    found
}

fn judge(cursor: &Cursor<'_>, Stranger { sort, span }: Stranger) -> Option<Diagnostic> {
    let registry = cursor.context.registry();
    let name = &cursor.text(span)[sort.sigil().len()..];
    let prefix = dialect_of(name);
    let own = registry.dialect(prefix);
    let mut dialects = registry.dialects().iter();
    let dialect = own.or_else(|| dialects.find(|known| is_near(prefix, known)))?;
    let names = sort.names_in(dialect);
    let rest = name.get(prefix.len() + 1..).unwrap_or_default();
    let rests = names.iter().map(|known| &known[dialect.name().len() + 1..]);
    let near = closest_name(rest, rests);
    if own.is_some() || prefix == "spv" {
        let error = unknown_name(cursor, span, sort, name, &names);
        if near.is_some() || !dialect.is_open() {
            return Some(error);
        }
        let warning = cursor.error(span, error.message());
        return Some(warning.with_severity(Severity::Warning));
    }
    let meant = format!("{}{}.{}", sort.sigil(), dialect.name(), near?);
    let error = cursor.error(span, format!("there is no dialect {}", quote(prefix)));
    Some(
        error
            .with_help(format!("did you mean `{meant}`?"))
            .with_fix(meant),
    )
}
