//! Types and struct declarations.

use super::attributes::{Attributes, count, enumerant};
use super::{Symbol, Unit, defined_twice, exactly};
use crate::tree::{Structure, Term, Token};
use koine_core::attributes::Capabilities;
use koine_core::types::{
    AccessMode, AddressSpace, Array, BindingArray, CoreType, Layout, Length, Matrix, NewStruct,
    Pointer, Sampler, Scalar, TexelFormat, Texture, TextureDimension, TextureKind, atomic,
};
use koine_ir::limits::with_stack;
use koine_ir::{Diagnostic, Node, Text, Type};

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

fn is_in_wgsl(scalar: Scalar) -> bool {
    matches!(
        scalar,
        Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F16 | Scalar::F32
    )
}

impl<'d> Unit<'d> {
    pub(super) fn structure(&mut self, structure: &'d Structure<'d>) -> Result<(), Diagnostic> {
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
        if self.structs.insert(structure.name.text, ty).is_some() {
            return Err(defined_twice(structure.name));
        }
        Ok(())
    }

    /// The type of a result, or `None` for `void`.
    pub(super) fn result_type(&mut self, term: &Term<'_>) -> Result<Option<Type>, Diagnostic> {
        if term.head.text == "void" {
            Ok(None)
        } else {
            self.ty(term).map(Some)
        }
    }

    pub(super) fn ty(&mut self, term: &Term<'_>) -> Result<Type, Diagnostic> {
        // A struct may have a builtin's name, and the dump does not tell the two apart.
        // WGSL lacks scalars such as `u64`, so there the struct is meant.
        if let Some(&structure) = self.structs.get(term.head.text)
            && scalar_named(term.head.text).is_some_and(|scalar| !is_in_wgsl(scalar))
        {
            return Ok(structure);
        }
        let builtin = with_stack(|| self.builtin_type(term));
        match self.structs.get(term.head.text) {
            Some(&structure) if builtin.is_err() && term.template.is_empty() => Ok(structure),
            _ => self.checked(term.head, builtin?),
        }
    }

    fn checked(&self, name: Token<'_>, ty: Type) -> Result<Type, Diagnostic> {
        Node::from(ty)
            .check_limits(self.context)
            .map_err(|excess| name.error(excess.to_string()))?;
        if let Some((def, params)) = ty.as_dialect(self.context)
            && let Err(mistake) = def.check(self.context, params)
        {
            return Err(name.error(mistake));
        }
        Ok(ty)
    }

    fn builtin_type(&mut self, term: &Term<'_>) -> Result<Type, Diagnostic> {
        let context = self.context;
        let name = term.head.text;
        Ok(match (name, &term.template[..]) {
            (_, []) if scalar_named(name).is_some() => self.scalar(term)?.ty(context),
            (_, [scalar]) if let Some(lanes) = name.strip_prefix("vec").and_then(dimension) => {
                self.scalar(scalar)?.lanes(lanes).ty(context)
            }
            (_, [scalar]) if let Some((columns, rows)) = matrix_dimensions(name) => {
                let scalar = self.scalar(scalar)?;
                let matrix = Matrix {
                    columns,
                    rows,
                    scalar,
                };
                matrix.ty(context)
            }
            ("atomic", [scalar]) => atomic(context, self.scalar(scalar)?),
            ("array", [element]) => {
                Array::new(context, self.ty(element)?, Length::Runtime).ty(context)
            }
            ("array", [element, length]) => {
                Array::new(context, self.ty(element)?, self.length(length)?).ty(context)
            }
            ("binding_array", [element, length]) => {
                let element = self.ty(element)?;
                let length = self.length(length)?;
                BindingArray { element, length }.ty(context)
            }
            ("ptr", [space, pointee, access]) => self.pointer(space, pointee, access)?.ty(context),
            ("sampler", [] | [_]) => Sampler::Plain.ty(context),
            ("sampler_comparison", []) => Sampler::Comparison.ty(context),
            _ => self.texture(term)?.ty(context),
        })
    }

    fn scalar(&mut self, term: &Term<'_>) -> Result<Scalar, Diagnostic> {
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

    pub(super) fn length(&self, term: &Term<'_>) -> Result<Length, Diagnostic> {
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
    ) -> Result<Pointer, Diagnostic> {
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

    fn texture(&mut self, term: &Term<'_>) -> Result<Texture, Diagnostic> {
        use TextureKind::{
            Depth, DepthMultisampled, External, InputAttachment, Multisampled, Sampled, Storage,
        };
        let unknown = || {
            term.head
                .error(format!("`{}` is not a type that core has", term.head.text))
        };
        let (kind, dimension) = texture_named(term.head.text).ok_or_else(unknown)?;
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

fn access_mode(term: &Term<'_>) -> Result<AccessMode, Diagnostic> {
    enumerant(term, AccessMode::DEF, AccessMode::from_value)
}

fn dimension(digit: &str) -> Option<u32> {
    match digit {
        "2" => Some(2),
        "3" => Some(3),
        "4" => Some(4),
        _ => None,
    }
}

/// The columns and rows in a name such as `mat4x3`.
fn matrix_dimensions(name: &str) -> Option<(u32, u32)> {
    let (columns, rows) = name.strip_prefix("mat")?.split_once('x')?;
    Some((dimension(columns)?, dimension(rows)?))
}

/// How the name of each kind of texture starts. A longer start comes before one that it begins with.
const TEXTURE_PREFIXES: [(&str, TextureKind); 5] = [
    (
        "texture_depth_multisampled_",
        TextureKind::DepthMultisampled,
    ),
    ("texture_multisampled_", TextureKind::Multisampled),
    ("texture_depth_", TextureKind::Depth),
    ("texture_storage_", TextureKind::Storage),
    ("texture_", TextureKind::Sampled),
];

fn texture_named(name: &str) -> Option<(TextureKind, TextureDimension)> {
    match name {
        "texture_external" => return Some((TextureKind::External, TextureDimension::D2)),
        "input_attachment" => return Some((TextureKind::InputAttachment, TextureDimension::D2)),
        "texel_buffer" => return Some((TextureKind::Storage, TextureDimension::Buffer)),
        _ => {}
    }
    let (prefix, kind) = TEXTURE_PREFIXES
        .into_iter()
        .find(|(prefix, _)| name.starts_with(prefix))?;
    let dimension = match &name[prefix.len()..] {
        "1d" => TextureDimension::D1,
        "2d" => TextureDimension::D2,
        "2d_array" => TextureDimension::D2Array,
        "3d" => TextureDimension::D3,
        "cube" => TextureDimension::Cube,
        "cube_array" => TextureDimension::CubeArray,
        _ => return None,
    };
    Some((kind, dimension))
}
