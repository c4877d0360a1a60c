//! Builds attributes and locations.

use super::affine::Variables;
use super::tables::Tables;
use super::types::case;
use crate::checked::{Mistake, static_shape};
use crate::json::numbers::{Number, number_type};
use crate::json::schema::{self, Dictionary};
use crate::json::wrappers::Bytes;
use koine_ir::{Attr, AttrKind, Elements, Location, LocationKind, NamedAttr, Text, Type};

impl Tables<'_> {
    pub(super) fn build_attr(&mut self, entry: &schema::Attr) -> Result<Attr, Mistake> {
        use schema::Attr as Entry;
        let context = self.builder.context;
        let texts = |texts: &[Bytes]| texts.iter().map(|text| text.to_text(context)).collect();
        let kind = match *entry {
            Entry::Unit => AttrKind::Unit,
            Entry::Integer { r#type, ref value } => {
                let ty = self.ty(r#type)?;
                AttrKind::Integer {
                    ty,
                    bits: value.bits(context, ty)?,
                }
            }
            Entry::Float { r#type, ref value } => {
                let ty = self.ty(r#type)?;
                AttrKind::Float {
                    ty,
                    bits: value.bits(context, ty)?,
                }
            }
            Entry::String { ref value, r#type } => AttrKind::String {
                text: value.to_text(context),
                ty: match r#type {
                    Some(ty) => Some(self.ty(ty)?),
                    None => None,
                },
            },
            Entry::Type { r#type } => AttrKind::Type(self.ty(r#type)?),
            Entry::Array { ref items } => AttrKind::Array(
                items
                    .iter()
                    .map(|&item| self.attr(item))
                    .collect::<Result<_, _>>()?,
            ),
            Entry::Dictionary { ref entries } => return self.dictionary(entries),
            Entry::Symbol { ref path } => {
                let (root, nested) = path
                    .split_first()
                    .ok_or("a symbol reference needs a name")?;
                AttrKind::SymbolRef {
                    root: root.to_text(context),
                    nested: texts(nested),
                }
            }
            Entry::DenseArray {
                element,
                ref values,
            } => {
                let element = self.ty(element)?;
                AttrKind::DenseArray(self.elements(element, values)?)
            }
            Entry::Dense { r#type, ref values } => {
                let ty = self.ty(r#type)?;
                AttrKind::Dense {
                    ty,
                    elements: self.elements(static_shape(context, ty)?.element, values)?,
                }
            }
            Entry::DenseStrings { r#type, ref values } => AttrKind::DenseStrings {
                ty: self.ty(r#type)?,
                strings: texts(values),
            },
            Entry::DenseResource { r#type, ref key } => AttrKind::DenseResource {
                ty: self.ty(r#type)?,
                key: key.to_text(context),
            },
            Entry::Sparse {
                r#type,
                indices,
                values,
            } => AttrKind::Sparse {
                ty: self.ty(r#type)?,
                indices: self.attr(indices)?,
                values: self.attr(values)?,
            },
            Entry::AffineMap {
                ref dimensions,
                ref symbols,
                ref results,
            } => AttrKind::AffineMap(Box::new(Variables::new(dimensions, symbols)?.map(results)?)),
            Entry::AffineSet {
                ref dimensions,
                ref symbols,
                ref constraints,
            } => AttrKind::IntegerSet(Box::new(
                Variables::new(dimensions, symbols)?.set(constraints)?,
            )),
            Entry::Strided {
                ref strides,
                offset,
            } => AttrKind::Strided {
                strides: strides[..].into(),
                offset,
            },
            Entry::Distinct { id, value } => AttrKind::Distinct {
                id,
                value: self.attr(value)?,
            },
            Entry::Enum {
                ref name,
                ref value,
            } => {
                let def = context
                    .registry()
                    .enum_def(name)
                    .ok_or_else(|| format!("there is no enumeration `#{name}`"))?;
                AttrKind::Enum {
                    def,
                    value: case(def, value)?,
                }
            }
            Entry::Dialect {
                ref name,
                ref params,
            } => {
                let def = self.builder.attr_def(name)?;
                AttrKind::Dialect {
                    def: Box::new(def.clone()),
                    params: self.params(def, params)?,
                }
            }
            Entry::Opaque {
                ref dialect,
                ref body,
                r#type,
            } => {
                let dialect = Text::new(context, dialect);
                let body = Text::new(context, body);
                let spelled = |ty| Attr::new(context, AttrKind::Opaque { dialect, body, ty });
                let attr = self.builder.parse_attr(&spelled(None).display(context))?;
                let Some(ty) = r#type else {
                    return Ok(attr);
                };
                let ty = self.ty(ty)?;
                if matches!(attr.kind(context), AttrKind::Opaque { .. }) {
                    return self.builder.typed_opaque(attr, ty);
                }
                // The writer lacked a dialect that is registered here, whose syntax may take the type.
                return self.builder.parse_attr(&spelled(Some(ty)).display(context));
            }
            Entry::UnknownLocation => AttrKind::Location(LocationKind::Unknown),
            Entry::FileLocation {
                ref file,
                line,
                column,
                end_line,
                end_column,
            } => AttrKind::Location(LocationKind::File {
                file: file.to_text(context),
                line,
                column,
                end_line,
                end_column,
            }),
            Entry::NamedLocation {
                ref name,
                ref child,
            } => AttrKind::Location(LocationKind::Name {
                name: name.to_text(context),
                child: self.location(child)?,
            }),
            Entry::CallLocation {
                ref callee,
                ref caller,
            } => {
                let callee = self.location(callee)?;
                let caller = self.location(caller)?;
                AttrKind::Location(LocationKind::CallSite { callee, caller })
            }
            Entry::FusedLocation {
                ref locations,
                metadata,
            } => AttrKind::Location(LocationKind::Fused {
                locations: locations
                    .iter()
                    .map(|location| self.location(location))
                    .collect::<Result<_, _>>()?,
                metadata: self.optional_attr(metadata)?,
            }),
        };
        self.builder.attr(kind)
    }

    pub(super) fn dictionary(&mut self, dictionary: &Dictionary) -> Result<Attr, Mistake> {
        let context = self.builder.context;
        let mut entry = |name: &[u8], value| {
            Ok(NamedAttr {
                name: Text::new(context, name),
                value: self.attr(value)?,
            })
        };
        let entries: Result<Vec<_>, Mistake> = match dictionary {
            Dictionary::Object(entries) => entries
                .iter()
                .map(|(name, &value)| entry(name.as_bytes(), value))
                .collect(),
            Dictionary::Pairs(pairs) => pairs
                .iter()
                .map(|(name, value)| entry(name.as_bytes(), *value))
                .collect(),
        };
        self.builder.dictionary(&entries?)
    }

    fn elements(&self, element: Type, values: &[Number]) -> Result<Elements, Mistake> {
        let context = self.builder.context;
        let ty = number_type(context, element);
        let numbers = values
            .iter()
            .map(|value| value.bits(context, ty))
            .collect::<Result<Vec<_>, _>>()?;
        Elements::new(context, element, numbers)
            .ok_or_else(|| "expected whole elements of a type of number".into())
    }

    pub(super) fn location(&mut self, location: &schema::Location) -> Result<Location, Mistake> {
        let context = self.builder.context;
        Ok(match *location {
            schema::Location::Unknown => Location::Unknown,
            schema::Location::Point {
                ref file,
                line,
                column,
            } => Location::point(file.to_text(context), line, column),
            schema::Location::Compound { attribute } => {
                Location::from_attr(context, self.attr(attribute)?)
                    .ok_or_else(|| format!("attribute {} is not a location", attribute.0))?
            }
        })
    }
}
