//! Describes types, and the parameters of a dialect's types and attributes.

use super::Tables;
use crate::json::schema::{self, Params, TypeIndex};
use crate::json::wrappers::Bytes;
use koine_ir::definition::{DataDef, EnumDef, ParamKind};
use koine_ir::{Dimension, Param, Type, TypeKind};

impl Tables<'_> {
    pub(super) fn describe_type(&mut self, ty: Type) -> schema::Type {
        use schema::Type::*;
        match *ty.kind(self.context) {
            TypeKind::Integer { width, signedness } => Integer { width, signedness },
            TypeKind::Index => Index,
            TypeKind::Float(kind) => Float {
                format: kind.name().into(),
            },
            TypeKind::None => None,
            TypeKind::Function {
                ref inputs,
                ref results,
            } => Function {
                inputs: self.type_list(inputs),
                results: self.type_list(results),
            },
            TypeKind::Vector { ref shape, element } => Vector {
                shape: dimensions(shape),
                element: self.ty(element),
            },
            TypeKind::Tensor {
                ref shape,
                element,
                encoding,
            } => Tensor {
                shape: shape.as_deref().map(dimensions),
                element: self.ty(element),
                encoding: encoding.map(|attr| self.attr(attr)),
            },
            TypeKind::MemRef {
                ref shape,
                element,
                layout,
                memory_space,
            } => Memref {
                shape: shape.as_deref().map(dimensions),
                element: self.ty(element),
                layout: layout.map(|attr| self.attr(attr)),
                space: memory_space.map(|attr| self.attr(attr)),
            },
            TypeKind::Complex(element) => Complex {
                element: self.ty(element),
            },
            TypeKind::Tuple(ref elements) => Tuple {
                elements: self.type_list(elements),
            },
            TypeKind::Dialect {
                ref def,
                ref params,
            } => Dialect {
                name: def.name().into(),
                params: self.params(def, params),
            },
            TypeKind::Identified(ref ty) => Identified {
                name: ty.def().name().into(),
                identity: self.bytes(ty.name()),
                params: self.params(ty.def(), ty.params().unwrap_or_default()),
            },
            TypeKind::Opaque { dialect, body } => Opaque {
                dialect: self.string(dialect),
                body: self.string(body),
            },
            _ => unreachable!("the schema has every kind of type"),
        }
    }

    fn type_list(&mut self, types: &[Type]) -> Vec<TypeIndex> {
        types.iter().map(|&ty| self.ty(ty)).collect()
    }

    pub(super) fn params(&mut self, def: &DataDef, params: &[Param]) -> Params {
        let mut described = Params::new();
        for (def, param) in def.param_defs().iter().zip(params) {
            if let Some(param) = self.param(def.kind(), param) {
                described.insert(def.name().into(), param);
            }
        }
        described
    }

    /// `None` if it is absent.
    fn param(&mut self, kind: ParamKind, param: &Param) -> Option<schema::Param> {
        Some(match (kind, param) {
            (ParamKind::Enum(def), &Param::Enum(value)) => {
                schema::Param::Text(Bytes::Text(case(def, value)))
            }
            (ParamKind::List(&kind), Param::List(items)) => schema::Param::List(
                items
                    .iter()
                    .filter_map(|item| self.param(kind, item))
                    .collect(),
            ),
            (_, &Param::Int(value)) => schema::Param::Int(value),
            (_, &Param::Text(text)) => schema::Param::Text(self.bytes(text)),
            (_, &Param::Type(ty)) => schema::Param::Reference(self.reference(ty.into())),
            (_, &Param::Attr(attr)) => schema::Param::Reference(self.reference(attr.into())),
            _ => return None,
        })
    }
}

pub(super) fn case(def: &EnumDef, value: u32) -> String {
    let mut text = String::new();
    def.write(value, &mut text);
    text
}

fn dimensions(shape: &[Dimension]) -> Vec<schema::Dimension> {
    let dimension = |dimension: &Dimension| match *dimension {
        Dimension::Fixed(size) => schema::Dimension::Fixed(size),
        Dimension::Scalable(scalable) => schema::Dimension::Scalable { scalable },
        Dimension::Dynamic => schema::Dimension::Dynamic,
    };
    shape.iter().map(dimension).collect()
}
