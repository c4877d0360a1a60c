//! Types, attributes and locations.

mod affine;
mod aliases;
mod attributes;
mod dialect;
mod elements;
mod locations;
mod numbers;
mod pieces;
mod strangers;
mod syntax;
mod types;
mod unregistered;

pub(crate) use affine::read_expr_of_values;
pub(crate) use aliases::{Aliases, read_alias_definition};
pub(crate) use dialect::check_identified_types;
pub(crate) use elements::hex_bytes;
pub(crate) use pieces::{DataCache, by_grammar, check_parts};
pub(crate) use strangers::{Stranger, judge_strangers, note_stranger};
pub(crate) use unregistered::{Sort, check_unregistered, has_body, unknown_name};

use crate::cursor::{Cursor, MOST_ERRORS};
use koine_ir::syntax::{Parsed, Span};
use koine_ir::{Context, Diagnostic, Location, Type};
use std::sync::Arc;

/// What is known of types and attributes at a position in the text.
pub(crate) struct DataState<'c> {
    pub(crate) cache: DataCache<'c>,
    pub(crate) aliases: Arc<Aliases<'c>>,
    pub(crate) incomplete: Vec<IncompleteType>,
    /// How many types and attributes are being read, one inside another.
    depth: u32,
    /// How often an alias has been met that is not defined yet. Text that has one may mean something else later.
    early_aliases: usize,
    /// Where the value starts of the alias that is being read ahead of its turn.
    ahead: Option<u32>,
}

impl<'c> DataState<'c> {
    pub(crate) fn new(cache: DataCache<'c>, aliases: Arc<Aliases<'c>>) -> Self {
        Self {
            cache,
            aliases,
            incomplete: Vec::new(),
            depth: 0,
            early_aliases: 0,
            ahead: None,
        }
    }

    /// A count that grows whenever text is read that may mean something else later.
    pub(crate) fn unsettled(&self) -> usize {
        self.incomplete.len() + self.early_aliases
    }
}

/// A mention of an identified type that had no body yet.
pub(crate) struct IncompleteType {
    ty: Type,
    span: Span,
}

/// Reads types and attributes. It cannot reach ops, blocks or values.
pub(crate) struct DataReader<'r, 'c> {
    pub(crate) context: &'c Context,
    pub(crate) cursor: &'r mut Cursor<'c>,
    pub(crate) state: &'r mut DataState<'c>,
}

/// `value`, unless there were errors. There is then at least one, and they are in order.
pub(crate) fn outcome<T>(
    reader: &mut DataReader<'_, '_>,
    value: Parsed<T>,
) -> Result<T, Vec<Diagnostic>> {
    if let Ok(value) = value
        && !reader.cursor.has_errors()
    {
        return Ok(value);
    }
    reader.cursor.explain_failure();
    let mut errors = std::mem::take(&mut reader.cursor.errors.found);
    let room = MOST_ERRORS.saturating_sub(errors.len());
    errors.extend(aliases::unknown_alias_errors(reader, room));
    errors.sort_by_key(|error| match error.place().location {
        Location::Point { line, column, .. } => (line, column),
        _ => (0, 0),
    });
    errors.dedup();
    Err(errors)
}
