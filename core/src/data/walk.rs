//! The one place that knows which types and attributes hold which others.

use super::{Attr, AttrKind, Location, LocationKind, Param, Type, TypeKind};
use crate::Context;

/// A type or an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// A type.
    Type(Type),
    /// An attribute.
    Attr(Attr),
}

impl From<Type> for Node {
    fn from(ty: Type) -> Self {
        Self::Type(ty)
    }
}

impl From<Attr> for Node {
    fn from(attr: Attr) -> Self {
        Self::Attr(attr)
    }
}

impl Node {
    /// Calls `visit` on each type and attribute directly inside this one, in the order they print.
    /// Identified types can make cycles, so a deep walk must remember where it has been.
    pub fn for_each_child(self, context: &Context, mut visit: impl FnMut(Node)) {
        match self {
            Self::Type(ty) => type_children(ty.kind(context), &mut visit),
            Self::Attr(attr) => attr_children(attr.kind(context), &mut visit),
        }
    }
}

fn each<T: Into<Node> + Copy>(items: &[T], visit: &mut dyn FnMut(Node)) {
    for &item in items.iter() {
        visit(item.into());
    }
}

pub(super) fn type_children(kind: &TypeKind, visit: &mut dyn FnMut(Node)) {
    match kind {
        TypeKind::Integer { .. }
        | TypeKind::Index
        | TypeKind::Float(_)
        | TypeKind::None
        | TypeKind::Opaque { .. } => {}
        TypeKind::Function { inputs, results } => {
            each(inputs, visit);
            each(results, visit);
        }
        TypeKind::Vector { element, .. } | TypeKind::Complex(element) => {
            visit(Node::Type(*element))
        }
        TypeKind::Tensor {
            element, encoding, ..
        } => {
            visit(Node::Type(*element));
            each(encoding.as_slice(), visit);
        }
        TypeKind::MemRef {
            element,
            layout,
            memory_space,
            ..
        } => {
            visit(Node::Type(*element));
            each(layout.as_slice(), visit);
            each(memory_space.as_slice(), visit);
        }
        TypeKind::Tuple(elements) => each(elements, visit),
        TypeKind::Dialect { params, .. } => param_children(params, visit),
        TypeKind::Identified(identified) => {
            param_children(identified.params().unwrap_or(&[]), visit)
        }
    }
}

pub(super) fn attr_children(kind: &AttrKind, visit: &mut dyn FnMut(Node)) {
    match kind {
        AttrKind::Unit
        | AttrKind::SymbolRef { .. }
        | AttrKind::AffineMap(_)
        | AttrKind::IntegerSet(_)
        | AttrKind::Strided { .. }
        | AttrKind::Enum { .. } => {}
        AttrKind::Integer { ty, .. }
        | AttrKind::Float { ty, .. }
        | AttrKind::Type(ty)
        | AttrKind::Dense { ty, .. }
        | AttrKind::DenseStrings { ty, .. }
        | AttrKind::DenseResource { ty, .. } => visit(Node::Type(*ty)),
        AttrKind::String { ty, .. } | AttrKind::Opaque { ty, .. } => each(ty.as_slice(), visit),
        AttrKind::Array(items) => each(items, visit),
        AttrKind::Dictionary(entries) => {
            for entry in entries.iter() {
                visit(Node::Attr(entry.value));
            }
        }
        AttrKind::DenseArray(elements) => visit(Node::Type(elements.element_type())),
        AttrKind::Sparse {
            ty,
            indices,
            values,
        } => {
            each(&[*indices, *values], visit);
            visit(Node::Type(*ty));
        }
        AttrKind::Distinct { value, .. } => visit(Node::Attr(*value)),
        AttrKind::Location(kind) => location_children(kind, visit),
        AttrKind::Dialect { params, .. } => param_children(params, visit),
    }
}

fn location_children(kind: &LocationKind, visit: &mut dyn FnMut(Node)) {
    let inside: &[Location] = match kind {
        LocationKind::Unknown | LocationKind::File { .. } => &[],
        LocationKind::Name { child, .. } => &[*child],
        LocationKind::CallSite { callee, caller } => &[*callee, *caller],
        LocationKind::Fused {
            metadata,
            locations,
        } => {
            each(metadata.as_slice(), visit);
            locations
        }
    };
    for location in inside {
        if let Location::Compound(attr) = *location {
            visit(Node::Attr(attr));
        }
    }
}

pub(super) fn param_children(params: &[Param], visit: &mut dyn FnMut(Node)) {
    for param in params {
        match param {
            Param::Absent | Param::Int(_) | Param::Enum(_) | Param::Text(_) => {}
            Param::Type(ty) => visit(Node::Type(*ty)),
            Param::Attr(attr) => visit(Node::Attr(*attr)),
            Param::List(items) => param_children(items, visit),
        }
    }
}
