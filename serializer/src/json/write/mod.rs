//! Describes a module as a document.

mod attributes;
mod ops;
mod types;

use super::VERSION;
use super::layout::LinePerEntry;
use super::schema::{self, AttrIndex, Contents, Document, Reference, TypeIndex};
use super::wrappers::{Bytes, Hex};
use crate::Numbered;
use koine_ir::{Attr, Context, Module, Node, Resource, ResourceValue, Text, Type};
use serde::Serialize;
use std::io::{self, BufWriter, Write};

/// Writes `module`, which must be verified, as JSON.
pub fn write(module: &Module, out: &mut dyn io::Write) -> io::Result<()> {
    let context = module.context();
    let mut tables = Tables {
        context,
        types: Numbered::default(),
        attrs: Numbered::default(),
    };
    let op = ops::describe(module.top(), &mut tables);
    let mut aliases = Vec::new();
    for alias in module.aliases() {
        let described = schema::Alias {
            name: alias.name.as_str(context).into(),
            target: tables.reference(alias.target),
        };
        aliases.push(described.into());
    }
    let resources = module
        .resources()
        .iter()
        .map(|each| resource(each).into())
        .collect();
    let mut document = Document {
        version: VERSION,
        types: Vec::new(),
        attributes: Vec::new(),
        aliases,
        resources,
        op,
    };
    tables.describe_into(&mut document);

    let mut out = BufWriter::new(out);
    document.serialize(&mut serde_json::Serializer::with_formatter(
        &mut out,
        LinePerEntry::default(),
    ))?;
    out.flush()
}

/// Numbers types and attributes as they are first referred to.
struct Tables<'a> {
    context: &'a Context,
    types: Numbered<Type>,
    attrs: Numbered<Attr>,
}

impl Tables<'_> {
    fn ty(&mut self, ty: Type) -> TypeIndex {
        TypeIndex(self.types.insert_full(ty).0)
    }

    fn attr(&mut self, attr: Attr) -> AttrIndex {
        AttrIndex(self.attrs.insert_full(attr).0)
    }

    fn reference(&mut self, node: Node) -> Reference {
        match node {
            Node::Type(ty) => Reference::Type(self.ty(ty)),
            Node::Attr(attr) => Reference::Attribute(self.attr(attr)),
        }
    }

    fn bytes(&self, text: Text) -> Bytes {
        Bytes::new(text.as_bytes(self.context))
    }

    fn string(&self, text: Text) -> String {
        text.as_str(self.context).into()
    }

    /// Describing an entry numbers those inside it, which then wait their turn.
    fn describe_into(mut self, document: &mut Document) {
        let Document {
            types, attributes, ..
        } = document;
        while types.len() + attributes.len() < self.types.len() + self.attrs.len() {
            if let Some(&attr) = self.attrs.get_index(attributes.len()) {
                attributes.push(self.describe_attr(attr).into());
            }
            if let Some(&ty) = self.types.get_index(types.len()) {
                types.push(self.describe_type(ty).into());
            }
        }
    }
}

fn resource(Resource { owner, key, value }: &Resource) -> schema::Resource {
    let value = match value {
        ResourceValue::Blob { alignment, bytes } => Contents::Blob {
            alignment: *alignment,
            hex: Hex(bytes.clone()),
        },
        ResourceValue::Bool(flag) => Contents::Bool(*flag),
        ResourceValue::String(bytes) => Contents::String(Bytes::new(bytes)),
    };
    schema::Resource {
        owner: owner.clone(),
        key: key.clone(),
        value,
    }
}
