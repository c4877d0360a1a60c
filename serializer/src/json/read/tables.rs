//! Builds the entries of the two tables, each when another first refers to it.

use super::source::Source;
use crate::checked::{Builder, Checked, Mistake};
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
        let types = document
            .types
            .iter()
            .enumerate()
            .map(|(index, ty)| (Reference::Type(TypeIndex(index)), ty.place));
        let attrs = document.attributes.iter().enumerate();
        let entries = types
            .chain(attrs.map(|(index, attr)| (Reference::Attribute(AttrIndex(index)), attr.place)));
        let mut nodes = Vec::new();
        for (entry, place) in entries {
            nodes.push((
                tables
                    .reference(entry)
                    .map_err(|mistake| source.error(place, mistake))?,
                place,
            ));
        }
        for (node, place) in nodes {
            tables
                .builder
                .check_bodies(node)
                .map_err(|mistake| source.error(place, mistake))?;
        }
        Ok(tables)
    }

    /// Runs `build` on `part`, and gives any mistake that has no place yet the place of `part`.
    pub(super) fn at<P, T>(
        &mut self,
        part: &Placed<P>,
        build: impl FnOnce(&mut Self, &P) -> Checked<T>,
    ) -> Result<T, Diagnostic> {
        build(self, &part.value).map_err(|mistake| self.source.error(part.place, mistake))
    }

    pub(super) fn reference(&mut self, reference: Reference) -> Checked<Node> {
        match reference {
            Reference::Type(index) => self.ty(index).map(Node::Type),
            Reference::Attribute(index) => self.attr(index).map(Node::Attr),
        }
    }

    pub(super) fn ty(&mut self, TypeIndex(index): TypeIndex) -> Checked<Type> {
        if let Some(ty) = built(&self.types, index, "type")? {
            return Ok(ty);
        }
        let ty = self.entry(&self.document.types[index], |tables, entry| {
            tables.build_type(entry, index)
        })?;
        Ok(*self.types[index].insert(ty))
    }

    pub(super) fn attr(&mut self, AttrIndex(index): AttrIndex) -> Checked<Attr> {
        if let Some(attr) = built(&self.attrs, index, "attribute")? {
            return Ok(attr);
        }
        let attr = self.entry(&self.document.attributes[index], Self::build_attr)?;
        Ok(*self.attrs[index].insert(attr))
    }

    pub(super) fn optional_attr(&mut self, index: Option<AttrIndex>) -> Checked<Option<Attr>> {
        index.map(|index| self.attr(index)).transpose()
    }

    fn entry<E, T>(
        &mut self,
        entry: &Placed<E>,
        build: impl FnOnce(&mut Self, &E) -> Checked<T>,
    ) -> Checked<T> {
        let value = self.at(entry, |tables, entry| {
            tables.builder.enter()?;
            with_stack(|| build(tables, entry)).inspect(|_| tables.builder.leave())
        });
        value.map_err(Mistake::placed)
    }
}

fn built<T: Copy>(table: &[Option<T>], index: usize, noun: &str) -> Checked<Option<T>> {
    table
        .get(index)
        .copied()
        .ok_or_else(|| format!("there is no {noun} {index}: the table has {}", table.len()).into())
}
