//! Builds what stands inside `loc(...)`.

use crate::cursor::Cursor;
use crate::grammar::{Rule, Tree};
use koine_ir::limits::with_stack;
use koine_ir::syntax::Parsed;
use koine_ir::{Location, LocationKind};

impl<'c> Cursor<'c> {
    pub(super) fn build_location(&mut self, tree: &Tree<'c>) -> Parsed<Location> {
        match tree.rule() {
            Rule::place_alias => self.location_alias(tree.span()),
            _ => with_stack(|| self.location_kind(tree))
                .map(|kind| Location::new(self.context, kind)),
        }
    }

    fn location_kind(&mut self, tree: &Tree<'c>) -> Parsed<LocationKind> {
        Ok(match tree.rule() {
            Rule::file_place => self.file_place(tree)?,
            Rule::named_place => LocationKind::Name {
                name: self.name_at(tree.child(0).span()),
                child: tree
                    .children()
                    .nth(1)
                    .map_or(Ok(Location::Unknown), |child| self.build_location(&child))?,
            },
            Rule::call_site => LocationKind::CallSite {
                callee: self.build_location(&tree.child(0))?,
                caller: self.build_location(&tree.child(1))?,
            },
            Rule::fused => {
                let mut parts = tree.children().peekable();
                let metadata = parts.next_if(|part| part.rule() == Rule::metadata);
                LocationKind::Fused {
                    metadata: metadata
                        .map(|metadata| self.build_attribute(&metadata.child(0)))
                        .transpose()?,
                    locations: parts
                        .map(|part| self.build_location(&part))
                        .collect::<Parsed<_>>()?,
                }
            }
            _ => LocationKind::Unknown,
        })
    }

    fn file_place(&mut self, tree: &Tree<'c>) -> Parsed<LocationKind> {
        let file = self.name_at(tree.child(0).span());
        let start = tree.child(1);
        let line = self.small_integer(&start.child(0))?;
        let column = start
            .children()
            .nth(1)
            .map_or(Ok(0), |column| self.small_integer(&column))?;
        let (end_line, end_column) = match tree.children().nth(2) {
            None => (line, column),
            Some(end) if end.children().len() == 1 => (line, self.small_integer(&end.child(0))?),
            Some(end) => (
                self.small_integer(&end.child(0))?,
                self.small_integer(&end.child(1))?,
            ),
        };
        Ok(LocationKind::File {
            file,
            line,
            column,
            end_line,
            end_column,
        })
    }
}
