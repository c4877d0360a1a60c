//! Types and struct declarations.

use super::attributes::{Attributes, count, enumerant};
use super::{Symbol, Unit, defined_twice, exactly};
use crate::tree::*;
use koine_core::attributes::Capabilities;
use koine_core::types::*;
use koine_ir::limits::with_stack;
use koine_ir::{Node, Text, Type};

pub(super) fn scalar_named(name: &str) -> Option<Scalar> {
    match (name, name.split_at_checked(1)?) {
        ("bool", _) => Some(Scalar::Bool),
        ("f16", _) => Some(Scalar::F16),
        ("f32", _) => Some(Scalar::F32),
        ("f64", _) => Some(Scalar::F64),
        (_, (sign @ ("i" | "u"), width)) => Scalar::integer(width.parse().ok()?, sign == "i"),
        _ => None,
    }
}

impl<'d> Unit<'d> {
    pub(super) fn structure(&mut self, structure: &'d Structure<'d>) -> Read<()> {
        let context = self.context;
        let mut new = NewStruct::new(context, Text::new(context, structure.name.text));
        let mut end = None;
        for member in &structure.members {
            let name = Text::new(context, member.name.text);
            let ty = self.ty(&member.ty)?;
            if CoreType::of(context, ty).is_some_and(CoreType::is_opaque) {
                self.allow(Capabilities::POINTERS_IN_STRUCTS);
            }
            let mut attributes = Attributes::new(&member.attributes);
            let offset = attributes
                .number("offset")?
                .ok_or_else(|| member.name.error("a member needs its `@offset`"))?;
            end = attributes
                .number("size")?
                .map(|size| offset.saturating_add(size));
            new.member_at(name, ty, offset, attributes.io()?);
            attributes.finish()?;
        }
        let mut attributes = Attributes::new(&structure.attributes);
        let align = attributes
            .number("align")?
            .ok_or_else(|| structure.name.error("a struct needs its `@align`"))?;
        new.align(align).block(attributes.take("block").is_some());
        if let Some(end) = end {
            new.size(Layout { size: end, align }.stride());
        }
        attributes.finish()?;
        let ty = self.checked(structure.name, new.ty())?;
        self.structs
            .insert(structure.name.text, ty)
            .map_or(Ok(()), |_| Err(defined_twice(structure.name)))
    }

    /// The type of a result, or `None` for `void`.
    pub(super) fn result_type(&mut self, term: &Term<'_>) -> Read<Option<Type>> {
        if term.head.text == "void" {
            Ok(None)
        } else {
            self.ty(term).map(Some)
        }
    }

    pub(super) fn ty(&mut self, term: &Term<'_>) -> Read<Type> {
        // A struct may have a builtin's name, and the dump does not tell the two apart.
        let builtin = with_stack(|| self.builtin_type(term));
        match self.structs.get(term.head.text) {
            Some(&structure) if builtin.is_err() && term.template.is_empty() => Ok(structure),
            _ => self.checked(term.head, builtin?),
        }
    }

    fn checked(&self, name: Token<'_>, ty: Type) -> Read<Type> {
        Node::from(ty)
            .check_limits(self.context)
            .map_err(|excess| name.error(excess.to_string()))?;
        let checked = ty
            .as_dialect(self.context)
            .map_or(Ok(()), |(def, params)| def.check(self.context, params));
        checked.map(|()| ty).map_err(|mistake| name.error(mistake))
    }

    fn builtin_type(&mut self, term: &Term<'_>) -> Read<Type> {
        let context = self.context;
        let name = term.head.text;
        let digit = |byte: u8| u32::from(byte - b'0');
        Ok(match (name.as_bytes(), &term.template[..]) {
            (_, []) if scalar_named(name).is_some() => self.scalar(term)?.ty(context),
            (&[b'v', b'e', b'c', lanes @ b'2'..=b'4'], [scalar]) => {
                self.scalar(scalar)?.lanes(digit(lanes)).ty(context)
            }
            (
                &[
                    b'm',
                    b'a',
                    b't',
                    columns @ b'2'..=b'4',
                    b'x',
                    rows @ b'2'..=b'4',
                ],
                [scalar],
            ) => Matrix {
                columns: digit(columns),
                rows: digit(rows),
                scalar: self.scalar(scalar)?,
            }
            .ty(context),
            (b"atomic", [scalar]) => atomic(context, self.scalar(scalar)?),
            (b"array", [element]) => {
                Array::new(context, self.ty(element)?, Length::Runtime).ty(context)
            }
            (b"array", [element, length]) => {
                Array::new(context, self.ty(element)?, self.length(length)?).ty(context)
            }
            (b"binding_array", [element, length]) => BindingArray {
                element: self.ty(element)?,
                length: self.length(length)?,
            }
            .ty(context),
            (b"ptr", [space, pointee, access]) => self.pointer(space, pointee, access)?.ty(context),
            (b"sampler", [] | [_]) => Sampler::Plain.ty(context),
            (b"sampler_comparison", []) => Sampler::Comparison.ty(context),
            _ => self.texture(term)?.ty(context),
        })
    }

    fn scalar(&mut self, term: &Term<'_>) -> Read<Scalar> {
        let scalar = scalar_named(term.head.text)
            .ok_or_else(|| term.head.error("expected a scalar type"))?;
        Ok(self.using(scalar))
    }

    pub(super) fn using(&mut self, scalar: Scalar) -> Scalar {
        if scalar.width() == 8 {
            self.allow(Capabilities::INT8);
        }
        scalar
    }

    pub(super) fn length(&self, term: &Term<'_>) -> Read<Length> {
        match self.symbols.get(term.head.text) {
            Some(&Symbol::Override(name, _)) => Ok(Length::Override(name)),
            None if term.is_value() => Err(super::undefined(term.head)),
            _ => count(term).map(Length::Fixed),
        }
    }

    fn pointer(
        &mut self,
        space: &Term<'_>,
        pointee: &Term<'_>,
        access: &Term<'_>,
    ) -> Read<Pointer> {
        let space = match space.head.text {
            "immediate" => AddressSpace::PushConstant,
            "__in" => AddressSpace::In,
            "__out" => AddressSpace::Out,
            _ => enumerant(space, AddressSpace::DEF, AddressSpace::from_value)?,
        };
        if matches!(space, AddressSpace::In | AddressSpace::Out) {
            self.allow(Capabilities::IO_VARIABLES);
        }
        // Tint repeats a storage texture's access on the pointer to it, but the handle is only ever read.
        let access = if space == AddressSpace::Handle {
            AccessMode::Read
        } else {
            access_mode(access)?
        };
        Ok(Pointer {
            space,
            pointee: self.ty(pointee)?,
            access,
        })
    }

    fn texture(&mut self, term: &Term<'_>) -> Read<Texture> {
        use {TextureDimension::*, TextureKind::*};
        let unknown = || {
            term.head
                .error(format!("`{}` is not a type that core has", term.head.text))
        };
        let (kind, dimension) = match term.head.text {
            "texture_external" => (External, D2),
            "input_attachment" => (InputAttachment, D2),
            "texel_buffer" => (Storage, Buffer),
            name => {
                let kinds = [
                    ("texture_depth_multisampled_", DepthMultisampled),
                    ("texture_multisampled_", Multisampled),
                    ("texture_depth_", Depth),
                    ("texture_storage_", Storage),
                    ("texture_", Sampled),
                ];
                let dimensions = [
                    ("1d", D1),
                    ("2d", D2),
                    ("2d_array", D2Array),
                    ("3d", D3),
                    ("cube", Cube),
                    ("cube_array", CubeArray),
                ];
                let (rest, kind) = kinds
                    .iter()
                    .find_map(|&(prefix, kind)| Some((name.strip_prefix(prefix)?, kind)))
                    .ok_or_else(unknown)?;
                (
                    kind,
                    dimensions
                        .iter()
                        .find(|(suffix, _)| *suffix == rest)
                        .ok_or_else(unknown)?
                        .1,
                )
            }
        };
        match (kind, &term.template[..]) {
            (Storage, template) => {
                let [format, access] = exactly(term.head, template, "parameter")?;
                let format = enumerant(format, TexelFormat::DEF, TexelFormat::from_value)?;
                Ok(Texture {
                    format: Some(format),
                    access: access_mode(access)?,
                    ..Texture::new(kind, dimension, format.scalar())
                })
            }
            (Depth | DepthMultisampled | External, []) => {
                Ok(Texture::new(kind, dimension, Scalar::F32))
            }
            // A second parameter says whether it is filterable, which matters only to the host.
            (Sampled | Multisampled | InputAttachment, [scalar] | [scalar, _]) => {
                Ok(Texture::new(kind, dimension, self.scalar(scalar)?))
            }
            _ => Err(unknown()),
        }
    }
}

fn access_mode(term: &Term<'_>) -> Read<AccessMode> {
    enumerant(term, AccessMode::DEF, AccessMode::from_value)
}
