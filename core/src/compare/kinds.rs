//! Compares two types or attributes, leaving out the types and attributes inside them.

use crate::{AttrKind, Context, Location, LocationKind, Node, Param, Text, TypeKind};

/// The contexts of the left module and the right one.
#[derive(Clone, Copy)]
pub(super) struct Contexts<'a> {
    pub(super) left: &'a Context,
    pub(super) right: &'a Context,
}

fn all<T>(left: &[T], right: &[T], same: impl Fn(&T, &T) -> bool) -> bool {
    left.len() == right.len()
        && left
            .iter()
            .zip(right)
            .all(|(left, right)| same(left, right))
}

impl Contexts<'_> {
    pub(super) fn same_text(self, left: Text, right: Text) -> bool {
        left.as_bytes(self.left) == right.as_bytes(self.right)
    }

    fn same_texts(self, left: &[Text], right: &[Text]) -> bool {
        all(left, right, |&left, &right| self.same_text(left, right))
    }

    /// Whether the two are equal, given that they have equal children.
    pub(super) fn same_outside(self, left: Node, right: Node) -> bool {
        match (left, right) {
            (Node::Type(left), Node::Type(right)) => {
                self.same_type(left.kind(self.left), right.kind(self.right))
            }
            (Node::Attr(left), Node::Attr(right)) => {
                self.same_attr(left.kind(self.left), right.kind(self.right))
            }
            _ => false,
        }
    }

    fn same_type(self, left: &TypeKind, right: &TypeKind) -> bool {
        use TypeKind::*;
        match left {
            Integer { .. } | Index | Float(_) | None => left == right,
            Function { inputs, .. } => {
                matches!(right, Function { inputs: other, .. } if inputs.len() == other.len())
            }
            Vector { shape, .. } => matches!(right, Vector { shape: other, .. } if shape == other),
            Tensor { shape, .. } => matches!(right, Tensor { shape: other, .. } if shape == other),
            MemRef { shape, layout, .. } => {
                matches!(right, MemRef { shape: other, layout: other_layout, .. }
                if shape == other && layout.is_some() == other_layout.is_some())
            }
            Complex(_) => matches!(right, Complex(_)),
            Tuple(_) => matches!(right, Tuple(_)),
            Dialect { def, params } => matches!(right, Dialect { def: other, params: other_params }
                if def == other && self.same_params(params, other_params)),
            Identified(ty) => matches!(right, Identified(other)
                if ty.def() == other.def()
                    && self.same_text(ty.name(), other.name())
                    && all(ty.params().as_slice(), other.params().as_slice(), |a, b| self.same_params(a, b))),
            Opaque { dialect, body } => matches!(right, Opaque { dialect: other, body: other_body }
                if self.same_texts(&[*dialect, *body], &[*other, *other_body])),
        }
    }

    fn same_attr(self, left: &AttrKind, right: &AttrKind) -> bool {
        use AttrKind::*;
        match left {
            Unit | AffineMap(_) | IntegerSet(_) | Strided { .. } | Enum { .. } => left == right,
            Type(_) | Array(_) | Sparse { .. } | Distinct { .. } => {
                std::mem::discriminant(left) == std::mem::discriminant(right)
            }
            Integer { bits, .. } => matches!(right, Integer { bits: other, .. } if bits == other),
            Float { bits, .. } => matches!(right, Float { bits: other, .. } if bits == other),
            String { text, .. } => {
                matches!(right, String { text: other, .. } if self.same_text(*text, *other))
            }
            Dictionary(entries) => {
                matches!(right, Dictionary(others) if all(entries, others, |a, b| self.same_text(a.name, b.name)))
            }
            SymbolRef { root, nested } => matches!(right, SymbolRef { root: other, nested: others }
                if self.same_text(*root, *other) && self.same_texts(nested, others)),
            DenseArray(elements) => {
                matches!(right, DenseArray(others) if elements.bytes() == others.bytes())
            }
            Dense { elements, .. } => {
                matches!(right, Dense { elements: others, .. } if elements.bytes() == others.bytes())
            }
            DenseStrings { strings, .. } => {
                matches!(right, DenseStrings { strings: others, .. } if self.same_texts(strings, others))
            }
            DenseResource { key, .. } => {
                matches!(right, DenseResource { key: other, .. } if self.same_text(*key, *other))
            }
            Location(kind) => {
                matches!(right, Location(other) if self.same_location_kind(kind, other))
            }
            Dialect { def, params } => matches!(right, Dialect { def: other, params: other_params }
                if def == other && self.same_params(params, other_params)),
            Opaque { dialect, body, .. } => {
                matches!(right, Opaque { dialect: other, body: other_body, .. }
                if self.same_texts(&[*dialect, *body], &[*other, *other_body]))
            }
        }
    }

    fn same_params(self, left: &[Param], right: &[Param]) -> bool {
        all(left, right, |left, right| match (left, right) {
            (Param::Type(_), Param::Type(_)) | (Param::Attr(_), Param::Attr(_)) => true,
            (Param::Text(left), Param::Text(right)) => self.same_text(*left, *right),
            (Param::List(left), Param::List(right)) => self.same_params(left, right),
            _ => left == right,
        })
    }

    /// Any two compound locations pass, because they are attributes.
    pub(super) fn same_location(self, left: Location, right: Location) -> bool {
        match (left, right) {
            (Location::Compound(_), Location::Compound(_)) => true,
            (Location::Compound(_), _) | (_, Location::Compound(_)) => false,
            _ => self.same_location_kind(&left.kind(self.left), &right.kind(self.right)),
        }
    }

    fn same_location_kind(self, left: &LocationKind, right: &LocationKind) -> bool {
        use LocationKind::*;
        match *left {
            Unknown => *right == Unknown,
            File {
                file,
                line,
                column,
                end_line,
                end_column,
            } => matches!(*right, File { file: other, .. }
                if self.same_text(file, other) && *right == File { file: other, line, column, end_line, end_column }),
            Name { name, child } => matches!(*right, Name { name: other, child: other_child }
                if self.same_text(name, other) && self.same_location(child, other_child)),
            CallSite { callee, caller } => {
                matches!(*right, CallSite { callee: other_callee, caller: other_caller }
                if self.same_location(callee, other_callee) && self.same_location(caller, other_caller))
            }
            Fused { ref locations, .. } => matches!(right, Fused { locations: others, .. }
                if all(locations, others, |&a, &b| self.same_location(a, b))),
        }
    }
}
