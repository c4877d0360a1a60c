//! Builds the entries of the two tables, each when another first refers to it.

use super::source::Source;
use crate::checked::{Builder, Mistake};
use crate::json::schema::{AttrIndex, Document, Reference, TypeIndex};
use crate::json::wrappers::Placed;
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Diagnostic, Node, Type};

pub(super) struct Tables<'a> {
    pub(super) builder: Builder<'a>,
    pub(super) source: &'a Source<'a>,
    document: &'a Document,
    /// An identified type is here before its parameters are built, because they may refer to it.
    pub(super) types: Vec<Option<Type>>,
    attrs: Vec<Option<Attr>>,
}

impl<'a> Tables<'a> {
    pub(super) fn read(
        document: &'a Document,
        source: &'a Source<'a>,
        builder: Builder<'a>,
    ) -> Result<Self, Diagnostic> {
        let types = vec![None; document.types.len()];
        let attrs = vec![None; document.attributes.len()];
        let mut tables = Self {
            builder,
            source,
            document,
            types,
            attrs,
        };
        let mut nodes = Vec::new();
        for (index, entry) in document.types.iter().enumerate() {
            let ty = tables.at(entry, |tables, _| tables.ty(TypeIndex(index)))?;
            nodes.push(Placed {
                value: Node::Type(ty),
                place: entry.place,
            });
        }
        for (index, entry) in document.attributes.iter().enumerate() {
            let attr = tables.at(entry, |tables, _| tables.attr(AttrIndex(index)))?;
            nodes.push(Placed {
                value: Node::Attr(attr),
                place: entry.place,
            });
        }
        for node in &nodes {
            tables.at(node, |tables, &node| tables.builder.check_bodies(node))?;
        }
        Ok(tables)
    }

    /// Runs `build` on `part`, and gives any mistake that has no place yet the place of `part`.
    pub(super) fn at<P, T>(
        &mut self,
        part: &Placed<P>,
        build: impl FnOnce(&mut Self, &P) -> Result<T, Mistake>,
    ) -> Result<T, Diagnostic> {
        build(self, &part.value).map_err(|mistake| self.source.error(part.place, mistake))
    }

    pub(super) fn reference(&mut self, reference: Reference) -> Result<Node, Mistake> {
        match reference {
            Reference::Type(index) => self.ty(index).map(Node::Type),
            Reference::Attribute(index) => self.attr(index).map(Node::Attr),
        }
    }

    pub(super) fn ty(&mut self, TypeIndex(index): TypeIndex) -> Result<Type, Mistake> {
        if let Some(ty) = built(&self.types, index, "type")? {
            return Ok(ty);
        }
        let ty = self.entry(&self.document.types[index], |tables, entry| {
            tables.build_type(entry, index)
        })?;
        self.types[index] = Some(ty);
        Ok(ty)
    }

    pub(super) fn attr(&mut self, AttrIndex(index): AttrIndex) -> Result<Attr, Mistake> {
        if let Some(attr) = built(&self.attrs, index, "attribute")? {
            return Ok(attr);
        }
        let attr = self.entry(&self.document.attributes[index], Self::build_attr)?;
        self.attrs[index] = Some(attr);
        Ok(attr)
    }

    pub(super) fn optional_attr(
        &mut self,
        index: Option<AttrIndex>,
    ) -> Result<Option<Attr>, Mistake> {
        match index {
            Some(index) => Ok(Some(self.attr(index)?)),
            None => Ok(None),
        }
    }

    fn entry<E, T>(
        &mut self,
        entry: &Placed<E>,
        build: impl FnOnce(&mut Self, &E) -> Result<T, Mistake>,
    ) -> Result<T, Mistake> {
        let value = self.at(entry, |tables, entry| {
            tables.builder.enter()?;
            let value = with_stack(|| build(tables, entry))?;
            tables.builder.leave();
            Ok(value)
        });
        value.map_err(Mistake::placed)
    }
}

fn built<T: Copy>(table: &[Option<T>], index: usize, noun: &str) -> Result<Option<T>, Mistake> {
    table
        .get(index)
        .copied()
        .ok_or_else(|| format!("there is no {noun} {index}: the table has {}", table.len()).into())
}
