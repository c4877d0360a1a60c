//! Builds what stands inside `loc(...)`.

use super::DataReader;
use super::aliases::location_alias;
use super::attributes::{build_attribute, small_integer};
use crate::cursor::Cursor;
use crate::grammar::{Rule, Tree};
use koine_ir::limits::with_stack;
use koine_ir::syntax::Parsed;
use koine_ir::{Location, LocationKind};

pub(super) fn build_location<'c>(
    reader: &mut DataReader<'_, 'c>,
    tree: &Tree<'c>,
) -> Parsed<Location> {
    match tree.rule() {
        Rule::place_alias => location_alias(reader, tree.span()),
        _ => {
            let kind = with_stack(|| location_kind(reader, tree))?;
            Ok(Location::new(reader.context, kind))
        }
    }
}

fn location_kind<'c>(reader: &mut DataReader<'_, 'c>, tree: &Tree<'c>) -> Parsed<LocationKind> {
    Ok(match tree.rule() {
        Rule::file_place => file_place(reader.cursor, tree)?,
        Rule::named_place => LocationKind::Name {
            name: reader.cursor.name_at(tree.child(0).span()),
            child: match tree.optional_child(1) {
                Some(child) => build_location(reader, &child)?,
                None => Location::Unknown,
            },
        },
        Rule::call_site => LocationKind::CallSite {
            callee: build_location(reader, &tree.child(0))?,
            caller: build_location(reader, &tree.child(1))?,
        },
        Rule::fused => {
            let mut metadata = None;
            let mut locations = Vec::new();
            for part in tree.children() {
                if part.rule() == Rule::metadata {
                    metadata = Some(build_attribute(reader, &part.child(0))?);
                } else {
                    locations.push(build_location(reader, &part)?);
                }
            }
            LocationKind::Fused {
                metadata,
                locations: locations.into(),
            }
        }
        _ => LocationKind::Unknown,
    })
}

fn file_place(cursor: &mut Cursor<'_>, tree: &Tree<'_>) -> Parsed<LocationKind> {
    let file = cursor.name_at(tree.child(0).span());
    let start = tree.child(1);
    let line = small_integer(cursor, &start.child(0))?;
    let column = match start.optional_child(1) {
        Some(column) => small_integer(cursor, &column)?,
        None => 0,
    };
    let mut end_line = line;
    let mut end_column = column;
    if let Some(end) = tree.optional_child(2) {
        let last = end.children().len() - 1;
        if last != 0 {
            end_line = small_integer(cursor, &end.child(0))?;
        }
        end_column = small_integer(cursor, &end.child(last))?;
    }
    Ok(LocationKind::File {
        file,
        line,
        column,
        end_line,
        end_column,
    })
}
