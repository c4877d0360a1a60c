//! The spelling of types.

use super::Printer;
use crate::attributes::Modes;
use crate::types::{AddressSpace, Interface, Interpolant, Packed, ResourceArray, Tag, TagKind};
use koine_core::attributes::Interpolation;
use koine_core::types::{
    AccessMode, Array, CoreType, Length, Pointer, Scalar, Shape, Texture, TextureDimension,
    TextureKind,
};
use koine_ir::limits::with_stack;
use koine_ir::{Context, Type};

/// The element of an array that runs to the end of its buffer. A pointer to such an array is one to its first element.
pub(super) fn runtime_element(context: &Context, ty: Type) -> Option<Type> {
    match Array::of(context, ty)? {
        Array {
            element,
            length: Length::Runtime,
            ..
        } => Some(element),
        _ => None,
    }
}

impl Printer<'_> {
    pub(super) fn ty(&mut self, ty: Type) -> &mut Self {
        match CoreType::of(self.context, ty) {
            Some(CoreType::Scalar(scalar)) => self.scalar(scalar),
            Some(CoreType::Vector(shape)) => self.vector(shape),
            Some(CoreType::Matrix(matrix)) => self
                .scalar(matrix.scalar)
                .integer(matrix.columns)
                .text("x")
                .integer(matrix.rows),
            Some(CoreType::Atomic(scalar)) => self.text("atomic_").scalar(scalar),
            Some(CoreType::Array(array)) => {
                self.array(array.element, array.length.fixed().unwrap_or(1))
            }
            Some(CoreType::Struct(structure)) => self.name(structure.name()),
            Some(CoreType::Pointer(pointer)) => self.pointer(pointer),
            Some(CoreType::Texture(texture)) => self.texture(texture),
            Some(CoreType::Sampler(_)) => self.text("sampler"),
            Some(CoreType::Combined(_) | CoreType::BindingArray(_)) | None => self.own_type(ty),
        }
    }

    fn own_type(&mut self, ty: Type) -> &mut Self {
        let context = self.context;
        if let Some(shape) = Packed::shape(context, ty) {
            self.text("packed_").vector(shape)
        } else if let Some(array) = ResourceArray::of(context, ty) {
            match array.length {
                Some(length) => self.array(array.element, length),
                None => {
                    let slot = self.argument_slot(ty);
                    self.text("const device ")
                        .text(slot.name())
                        .text("<")
                        .ty(array.element)
                        .text(">*")
                }
            }
        } else if let Some(input) = Interpolant::of(context, ty) {
            let mode = if input.interpolation == Interpolation::Linear {
                "no_perspective"
            } else {
                "perspective"
            };
            self.text("interpolant<")
                .ty(input.value)
                .text(", interpolation::")
                .text(mode)
                .text(">")
        } else if let Some(tag) = Tag::of(context, ty) {
            self.tag(tag.kind)
        } else {
            self.name(Interface::of(context, ty).map(|interface| interface.name))
        }
    }

    pub(super) fn tag(&mut self, kind: TagKind) -> &mut Self {
        self.text(TagKind::DEF.name_of(kind.value()).unwrap_or_default())
    }

    pub(super) fn scalar(&mut self, scalar: Scalar) -> &mut Self {
        self.text(match scalar {
            Scalar::Bool => "bool",
            Scalar::I8 => "char",
            Scalar::U8 => "uchar",
            Scalar::I16 => "short",
            Scalar::U16 => "ushort",
            Scalar::I32 => "int",
            Scalar::U32 => "uint",
            Scalar::I64 => "long",
            Scalar::U64 => "ulong",
            Scalar::F16 => "half",
            Scalar::F32 => "float",
            Scalar::F64 => "double",
        })
    }

    fn vector(&mut self, shape: Shape) -> &mut Self {
        self.scalar(shape.scalar).integer(shape.lanes)
    }

    fn array(&mut self, element: Type, length: u32) -> &mut Self {
        with_stack(|| {
            self.text("array<").ty(element);
        });
        self.text(", ").integer(length).text(">")
    }

    pub(super) fn pointer(&mut self, pointer: Pointer) -> &mut Self {
        let pointee = runtime_element(self.context, pointer.pointee).unwrap_or(pointer.pointee);
        self.qualifiers(pointer).ty(pointee).text("*")
    }

    /// What stands before the pointee's type.
    pub(super) fn qualifiers(&mut self, pointer: Pointer) -> &mut Self {
        let space = AddressSpace::of(pointer.space).unwrap_or(AddressSpace::Thread);
        if !pointer.access.can_write() && space != AddressSpace::Constant {
            self.text("const ");
        }
        if space == AddressSpace::Device && self.modes.contains(Modes::COHERENT) {
            self.text("coherent(device) ");
        }
        self.text(space.keyword()).text(" ")
    }

    fn texture(&mut self, texture: Texture) -> &mut Self {
        self.text(if texture.kind.is_depth() {
            "depth"
        } else {
            "texture"
        });
        self.text(match texture.dimension {
            TextureDimension::D1 | TextureDimension::D1Array => "1d",
            TextureDimension::D2 | TextureDimension::D2Array => "2d",
            TextureDimension::D3 => "3d",
            TextureDimension::Cube | TextureDimension::CubeArray => "cube",
            TextureDimension::Buffer => "_buffer",
        });
        if texture.kind.is_multisampled() {
            self.text("_ms");
        }
        if texture.dimension.is_arrayed() {
            self.text("_array");
        }
        self.text("<").scalar(texture.scalar);
        if texture.kind == TextureKind::Storage {
            let access = AccessMode::DEF.name_of(texture.access.value());
            self.text(", access::").text(access.unwrap_or_default());
            if self.modes.contains(Modes::COHERENT) {
                self.text(", memory_coherence_device");
            }
        }
        self.text(">")
    }
}
