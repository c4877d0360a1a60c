//! Builds types, and the parameters of a dialect's types and attributes.

use super::tables::Tables;
use crate::checked::Mistake;
use crate::json::schema::{self, Params, Reference, TypeIndex};
use koine_ir::definition::{DataDef, EnumDef, ParamKind};
use koine_ir::{Dimension, FloatKind, Param, Text, Type, TypeKind};

impl Tables<'_> {
    /// `index` is the entry's own.
    pub(super) fn build_type(
        &mut self,
        entry: &schema::Type,
        index: usize,
    ) -> Result<Type, Mistake> {
        use schema::Type as Entry;
        let context = self.builder.context;
        let kind = match *entry {
            Entry::Integer { width, signedness } => TypeKind::Integer { width, signedness },
            Entry::Index => TypeKind::Index,
            Entry::Float { ref format } => TypeKind::Float(
                FloatKind::named(format)
                    .ok_or_else(|| format!("there is no float type `{format}`"))?,
            ),
            Entry::None => TypeKind::None,
            Entry::Function {
                ref inputs,
                ref results,
            } => TypeKind::Function {
                inputs: self.type_list(inputs)?,
                results: self.type_list(results)?,
            },
            Entry::Vector { ref shape, element } => TypeKind::Vector {
                shape: dimensions(shape),
                element: self.ty(element)?,
            },
            Entry::Tensor {
                ref shape,
                element,
                encoding,
            } => TypeKind::Tensor {
                shape: shape.as_deref().map(dimensions),
                element: self.ty(element)?,
                encoding: self.optional_attr(encoding)?,
            },
            Entry::Memref {
                ref shape,
                element,
                layout,
                space,
            } => TypeKind::MemRef {
                shape: shape.as_deref().map(dimensions),
                element: self.ty(element)?,
                layout: self.optional_attr(layout)?,
                memory_space: self.optional_attr(space)?,
            },
            Entry::Complex { element } => TypeKind::Complex(self.ty(element)?),
            Entry::Tuple { ref elements } => TypeKind::Tuple(self.type_list(elements)?),
            Entry::Dialect {
                ref name,
                ref params,
            } => {
                let def = self.builder.type_def(name)?;
                TypeKind::Dialect {
                    def: Box::new(def.clone()),
                    params: self.params(def, params)?,
                }
            }
            Entry::Identified {
                ref name,
                ref identity,
                ref params,
            } => {
                let def = self.builder.type_def(name)?;
                let ty = Type::identified(context, def, identity.to_text(context));
                self.types[index] = Some(ty);
                let params = self.params(def, params)?;
                return self.builder.complete(ty, def, &params);
            }
            // The parser knows whether it is well formed and allowed, and whether its dialect is registered here.
            Entry::Opaque {
                ref dialect,
                ref body,
            } => {
                let kind = TypeKind::Opaque {
                    dialect: Text::new(context, dialect),
                    body: Text::new(context, body),
                };
                return self
                    .builder
                    .parse_type(&Type::new(context, kind).display(context));
            }
        };
        self.builder.ty(kind)
    }

    fn type_list(&mut self, types: &[TypeIndex]) -> Result<Box<[Type]>, Mistake> {
        types.iter().map(|&ty| self.ty(ty)).collect()
    }

    pub(super) fn params(
        &mut self,
        def: &DataDef,
        given: &Params,
    ) -> Result<Box<[Param]>, Mistake> {
        let owner = def.name();
        let defs = def.param_defs();
        if let Some(name) = given
            .keys()
            .find(|&name| defs.iter().all(|def| def.name() != name))
        {
            return Err(format!("`{owner}` has no parameter `{name}`").into());
        }
        let params = defs.iter().map(|def| match given.get(def.name()) {
            Some(param) => {
                let mistake =
                    || format!("the `{}` of `{owner}` is not of the right kind", def.name()).into();
                self.param(def.kind(), param)?.ok_or_else(mistake)
            }
            None if def.is_optional() => Ok(Param::Absent),
            None => Err(format!("`{owner}` needs its `{}`", def.name()).into()),
        });
        params.collect()
    }

    /// `None` if it is not of this kind.
    fn param(&mut self, kind: ParamKind, param: &schema::Param) -> Result<Option<Param>, Mistake> {
        use schema::Param as Given;
        Ok(Some(match (kind, param) {
            (ParamKind::Int, &Given::Int(value)) => Param::Int(value),
            (ParamKind::Enum(def), Given::Text(text)) => {
                Param::Enum(case(def, &String::from_utf8_lossy(text.as_bytes()))?)
            }
            (ParamKind::Text, Given::Text(text)) => Param::Text(text.to_text(self.builder.context)),
            (ParamKind::Type, &Given::Reference(Reference::Type(index))) => {
                Param::Type(self.ty(index)?)
            }
            (ParamKind::Attr, &Given::Reference(Reference::Attribute(index))) => {
                Param::Attr(self.attr(index)?)
            }
            (ParamKind::List(&kind), Given::List(items)) => {
                return items.iter().map(|item| self.param(kind, item)).collect();
            }
            _ => return Ok(None),
        }))
    }
}

pub(super) fn case(def: &EnumDef, text: &str) -> Result<u32, Mistake> {
    match def.value_of(text) {
        Some(value) if def.holds(value) => Ok(value),
        _ => Err(format!("expected {}, not `{text}`", def.summary()).into()),
    }
}

fn dimensions(shape: &[schema::Dimension]) -> Box<[Dimension]> {
    let dimension = |given: &schema::Dimension| match *given {
        schema::Dimension::Dynamic => Dimension::Dynamic,
        schema::Dimension::Fixed(size) => Dimension::Fixed(size),
        schema::Dimension::Scalable { scalable } => Dimension::Scalable(scalable),
    };
    shape.iter().map(dimension).collect()
}
