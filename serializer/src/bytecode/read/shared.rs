//! Reads the types and attributes that Koine stored as their parameters, because their text was too long.

use super::cursor::Cursor;
use super::decoder::Decoder;
use crate::bytecode::format::{ParamCode, SharedCode};
use koine_ir::{Attr, AttrKind, Diagnostic, Param, Type, TypeKind};

impl Decoder<'_, '_> {
    /// `index` is the entry's own.
    pub(super) fn shared_type(
        &mut self,
        input: &mut Cursor<'_>,
        index: usize,
    ) -> Result<Type, Diagnostic> {
        let context = self.builder.context;
        let start = *input;
        let identity = match input.code()? {
            SharedCode::Dialect => None,
            SharedCode::Identified => Some(self.tables.string(input)?),
            SharedCode::Typed => return Err(start.error("expected a type")),
        };
        let def = self
            .builder
            .type_def(self.tables.string(input)?.as_str(context));
        let def = def.map_err(|mistake| start.error(mistake))?;
        let identified = identity.map(|name| Type::identified(context, def, name));
        self.types[index] = identified;
        let params = self.params(input, 0)?;
        let built = match identified {
            Some(ty) => self.builder.complete(ty, def, &params),
            None => self.builder.ty(TypeKind::Dialect {
                def: Box::new(def.clone()),
                params,
            }),
        };
        built.map_err(|mistake| start.error(mistake))
    }

    pub(super) fn shared_attr(&mut self, input: &mut Cursor<'_>) -> Result<Attr, Diagnostic> {
        let start = *input;
        let built = match input.code()? {
            SharedCode::Dialect => {
                let def = self
                    .builder
                    .attr_def(self.tables.string(input)?.as_str(self.builder.context));
                let params = self.params(input, 0)?;
                let def = def.map_err(|mistake| start.error(mistake))?;
                self.builder.attr(AttrKind::Dialect {
                    def: Box::new(def.clone()),
                    params,
                })
            }
            SharedCode::Typed => {
                let untyped = self.attr(input)?;
                let ty = self.ty(input)?;
                self.builder.typed_opaque(untyped, ty)
            }
            SharedCode::Identified => Err("expected an attribute".into()),
        };
        built.map_err(|mistake| start.error(mistake))
    }

    fn params(&mut self, input: &mut Cursor<'_>, depth: u32) -> Result<Box<[Param]>, Diagnostic> {
        /// A definition spells out the kind of each level, so real lists have two or three.
        const LIST_DEPTH: u32 = 16;
        if depth > LIST_DEPTH {
            return Err(input.error(format_args!(
                "lists of parameters nest more than {LIST_DEPTH} deep"
            )));
        }
        let params = input.list(|input| {
            Ok(match input.code()? {
                ParamCode::Absent => Param::Absent,
                ParamCode::Int => Param::Int(input.signed()?),
                ParamCode::Enum => Param::Enum(input.small_number()?),
                ParamCode::Text => Param::Text(self.tables.string(input)?),
                ParamCode::Type => Param::Type(self.ty(input)?),
                ParamCode::Attr => Param::Attr(self.attr(input)?),
                ParamCode::List => Param::List(self.params(input, depth + 1)?),
            })
        });
        params.map(Into::into)
    }
}
