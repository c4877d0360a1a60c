//! Describes attributes and locations.

use super::Tables;
use super::types::case;
use crate::json::numbers::{Number, number_type};
use crate::json::schema::{self, Constraint, Dictionary, Postfix, Term};
use koine_ir::affine::{AffineConstraint, AffineExpr};
use koine_ir::{Attr, AttrKind, Elements, Location, LocationKind, NamedAttr};

impl Tables<'_> {
    pub(super) fn describe_attr(&mut self, attr: Attr) -> schema::Attr {
        use schema::Attr::*;
        let context = self.context;
        match *attr.kind(context) {
            AttrKind::Unit => Unit,
            AttrKind::Integer { ty, ref bits } => Integer {
                r#type: self.ty(ty),
                value: Number::new(context, ty, bits),
            },
            AttrKind::Float { ty, ref bits } => Float {
                r#type: self.ty(ty),
                value: Number::new(context, ty, bits),
            },
            AttrKind::String { text, ty } => String {
                value: self.bytes(text),
                r#type: ty.map(|ty| self.ty(ty)),
            },
            AttrKind::Type(ty) => Type {
                r#type: self.ty(ty),
            },
            AttrKind::Array(ref items) => Array {
                items: items.iter().map(|&item| self.attr(item)).collect(),
            },
            AttrKind::Dictionary(ref entries) => Dictionary {
                entries: self.dictionary(entries),
            },
            AttrKind::SymbolRef { root, ref nested } => Symbol {
                path: [root]
                    .iter()
                    .chain(nested)
                    .map(|&name| self.bytes(name))
                    .collect(),
            },
            AttrKind::DenseArray(ref elements) => DenseArray {
                element: self.ty(elements.element_type()),
                values: self.numbers(elements),
            },
            AttrKind::Dense { ty, ref elements } => Dense {
                r#type: self.ty(ty),
                values: self.numbers(elements),
            },
            AttrKind::DenseStrings { ty, ref strings } => DenseStrings {
                r#type: self.ty(ty),
                values: strings.iter().map(|&text| self.bytes(text)).collect(),
            },
            AttrKind::DenseResource { ty, key } => DenseResource {
                r#type: self.ty(ty),
                key: self.bytes(key),
            },
            AttrKind::Sparse {
                ty,
                indices,
                values,
            } => Sparse {
                r#type: self.ty(ty),
                indices: self.attr(indices),
                values: self.attr(values),
            },
            AttrKind::AffineMap(ref map) => AffineMap {
                dimensions: variables(map.dimensions, dimension),
                symbols: variables(map.symbols, symbol),
                results: map.results.iter().map(postfix).collect(),
            },
            AttrKind::IntegerSet(ref set) => AffineSet {
                dimensions: variables(set.dimensions, dimension),
                symbols: variables(set.symbols, symbol),
                constraints: set.constraints.iter().map(constraint).collect(),
            },
            AttrKind::Strided {
                ref strides,
                offset,
            } => Strided {
                strides: strides.to_vec(),
                offset,
            },
            AttrKind::Distinct { id, value } => Distinct {
                id,
                value: self.attr(value),
            },
            AttrKind::Location(ref kind) => self.location_kind(kind),
            AttrKind::Enum { def, value } => Enum {
                name: def.name().into(),
                value: case(def, value),
            },
            AttrKind::Dialect {
                ref def,
                ref params,
            } => Dialect {
                name: def.name().into(),
                params: self.params(def, params),
            },
            AttrKind::Opaque { dialect, body, ty } => Opaque {
                dialect: self.string(dialect),
                body: self.string(body),
                r#type: ty.map(|ty| self.ty(ty)),
            },
            _ => unreachable!("the schema has every kind of attribute"),
        }
    }

    pub(super) fn dictionary(&mut self, entries: &[NamedAttr]) -> Dictionary {
        if entries
            .iter()
            .all(|entry| std::str::from_utf8(entry.name.as_bytes(self.context)).is_ok())
        {
            Dictionary::Object(
                entries
                    .iter()
                    .map(|entry| (self.string(entry.name), self.attr(entry.value)))
                    .collect(),
            )
        } else {
            Dictionary::Pairs(
                entries
                    .iter()
                    .map(|entry| (self.bytes(entry.name), self.attr(entry.value)))
                    .collect(),
            )
        }
    }

    fn numbers(&self, elements: &Elements) -> Vec<Number> {
        let ty = number_type(self.context, elements.element_type());
        elements
            .numbers()
            .map(|bits| Number::new(self.context, ty, &bits))
            .collect()
    }

    pub(super) fn location(&mut self, location: Location) -> schema::Location {
        if let Location::Compound(attr) = location {
            return schema::Location::Compound {
                attribute: self.attr(attr),
            };
        }
        match location.kind(self.context) {
            LocationKind::File {
                file, line, column, ..
            } => schema::Location::Point {
                file: self.bytes(file),
                line,
                column,
            },
            _ => schema::Location::Unknown,
        }
    }

    fn location_kind(&mut self, kind: &LocationKind) -> schema::Attr {
        use schema::Attr::*;
        match *kind {
            LocationKind::File {
                file,
                line,
                column,
                end_line,
                end_column,
            } => FileLocation {
                file: self.bytes(file),
                line,
                column,
                end_line,
                end_column,
            },
            LocationKind::Name { name, child } => NamedLocation {
                name: self.bytes(name),
                child: self.location(child),
            },
            LocationKind::CallSite { callee, caller } => CallLocation {
                callee: self.location(callee),
                caller: self.location(caller),
            },
            LocationKind::Fused {
                metadata,
                ref locations,
            } => FusedLocation {
                locations: locations
                    .iter()
                    .map(|&location| self.location(location))
                    .collect(),
                metadata: metadata.map(|attr| self.attr(attr)),
            },
            _ => UnknownLocation,
        }
    }
}

fn dimension(index: u32) -> String {
    format!("d{index}")
}

fn symbol(index: u32) -> String {
    format!("s{index}")
}

fn variables(count: u32, name: fn(u32) -> String) -> Vec<String> {
    (0..count).map(name).collect()
}

fn constraint(AffineConstraint { expr, is_equality }: &AffineConstraint) -> Constraint {
    if *is_equality {
        Constraint::IsZero(postfix(expr))
    } else {
        Constraint::AtLeastZero(postfix(expr))
    }
}

/// Each operator before its right operand and then its left one is postfix order backwards.
fn postfix(expr: &AffineExpr) -> Postfix {
    let mut terms = Vec::new();
    let mut pending = vec![expr];
    while let Some(expr) = pending.pop() {
        terms.push(match *expr {
            AffineExpr::Dimension(index) => Term::Variable(dimension(index)),
            AffineExpr::Symbol(index) => Term::Variable(symbol(index)),
            AffineExpr::Constant(value) => Term::Constant(value),
            AffineExpr::Binary(operator, ref operands) => {
                pending.extend(operands.iter());
                Term::Operator(operator)
            }
        });
    }
    terms.reverse();
    terms
}
