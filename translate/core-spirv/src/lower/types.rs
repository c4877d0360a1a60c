//! The SPIR-V type of each core type.
//!
//! Vulkan wants offsets and strides on what a buffer holds, and forbids them elsewhere. So an array or a
//! struct has two types. Values have the plain one.

use crate::lower::constants::word;
use crate::lower::image::image;
use crate::lower::overrides::Overrides;
use koine_core::types::{
    AddressSpace, Array, CoreType, Length, Matrix, NewStruct, Scalar, Shape, Struct, scalar_align,
};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Context, Signedness, Text, Type};
use koine_spirv::attributes::NewDecorations;
use koine_spirv::grammar::{Decoration, StorageClass, op};
use koine_spirv::types as spirv;
use rustc_hash::FxHashMap;

/// An unsigned integer is signless, as the SPIR-V reader would have it.
pub(crate) fn scalar(context: &Context, scalar: Scalar) -> Type {
    let is_unsigned = scalar.is_integer() && !scalar.is_signed();
    if is_unsigned {
        Type::integer(context, scalar.width(), Signedness::Signless)
    } else {
        scalar.ty(context)
    }
}

pub(crate) fn shape(context: &Context, shape: Shape) -> Type {
    let lane = scalar(context, shape.scalar);
    if shape.lanes == 1 {
        lane
    } else {
        Type::vector(context, shape.lanes, lane)
    }
}

pub(crate) fn pointer(context: &Context, pointee: Type, space: AddressSpace) -> Type {
    let class = match space {
        AddressSpace::Function => StorageClass::Function,
        AddressSpace::Private => StorageClass::Private,
        AddressSpace::Workgroup => StorageClass::Workgroup,
        AddressSpace::Uniform => StorageClass::Uniform,
        AddressSpace::Storage => StorageClass::StorageBuffer,
        AddressSpace::PushConstant => StorageClass::PushConstant,
        AddressSpace::Handle => StorageClass::UniformConstant,
        AddressSpace::In => StorageClass::Input,
        AddressSpace::Out => StorageClass::Output,
        AddressSpace::Texel => StorageClass::Image,
        AddressSpace::Device => StorageClass::PhysicalStorageBuffer,
    };
    spirv::Pointer::new(pointee, class).to_type(context)
}

/// The struct in which an instruction gives two results.
pub(crate) fn pair(context: &Context, first: Type, second: Type) -> Type {
    let members = [first, second].map(|ty| spirv::Member {
        ty,
        decorations: Attr::EMPTY_DICTIONARY,
    });
    structure(context, &members, Attr::EMPTY_DICTIONARY)
}

fn structure(context: &Context, members: &[spirv::Member], decorations: Attr) -> Type {
    spirv::Struct::build(context, None, members, decorations).expect("only an identity can clash")
}

/// Where a struct stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Placement {
    /// In a value or a variable, where it has no layout.
    Plain,
    Buffer,
    /// At a device address, where it is a block. Its members say whether they are coherent, as no variable can.
    Address {
        is_coherent: bool,
    },
}

/// Remembers the types that it has lowered. An error is the rest of a sentence about the op that has the type.
pub(crate) struct Types<'a> {
    context: &'a Context,
    overrides: &'a Overrides,
    /// By the core type, and whether it is given a layout.
    known: FxHashMap<(Type, bool), Type>,
    /// By what an address leads to, and whether that is coherent.
    blocks: FxHashMap<(Type, bool), Type>,
    scalar_aligns: FxHashMap<Type, u32>,
}

impl<'a> Types<'a> {
    pub(crate) fn new(context: &'a Context, overrides: &'a Overrides) -> Self {
        Self {
            context,
            overrides,
            known: FxHashMap::default(),
            blocks: FxHashMap::default(),
            scalar_aligns: FxHashMap::default(),
        }
    }

    pub(crate) fn lower(&mut self, ty: Type) -> Result<Type, String> {
        self.lower_as(ty, false)
    }

    /// The block at an address that leads to a `ty`: that struct, or else one that has it as its only member.
    pub(crate) fn block_at_address(&mut self, ty: Type, is_coherent: bool) -> Result<Type, String> {
        if let Some(&known) = self.blocks.get(&(ty, is_coherent)) {
            return Ok(known);
        }
        let context = self.context;
        let content = Struct::of(context, ty).unwrap_or_else(|| wrapper(context, ty));
        let block = self.structure(content, Placement::Address { is_coherent })?;
        self.blocks.insert((ty, is_coherent), block);
        Ok(block)
    }

    fn lower_as(&mut self, ty: Type, has_layout: bool) -> Result<Type, String> {
        if let Some(&known) = self.known.get(&(ty, has_layout)) {
            return Ok(known);
        }
        let lowered = with_stack(|| self.first_lower(ty, has_layout))?;
        self.known.insert((ty, has_layout), lowered);
        Ok(lowered)
    }

    fn first_lower(&mut self, ty: Type, has_layout: bool) -> Result<Type, String> {
        let context = self.context;
        let Some(view) = CoreType::of(context, ty) else {
            return Err(format!(
                "has the type `{}`, which SPIR-V lacks",
                ty.display(context)
            ));
        };
        Ok(match view {
            CoreType::Scalar(lane) | CoreType::Atomic(lane) => scalar(context, lane),
            CoreType::Vector(lanes) => shape(context, lanes),
            CoreType::Matrix(matrix) => spirv::Matrix {
                column: shape(context, matrix.column()),
                columns: matrix.columns,
            }
            .to_type(context),
            CoreType::Array(array) if has_layout => {
                let element = self.part_in_layout(array.element, array.stride)?;
                self.array(element, array.length, Some(array.stride))?
            }
            CoreType::Array(array) => {
                let element = self.lower(array.element)?;
                self.array(element, array.length, None)?
            }
            CoreType::BindingArray(array) => {
                let element = self.lower_as(array.element, has_layout)?;
                self.array(element, array.length, None)?
            }
            CoreType::Struct(found) if has_layout => self.structure(found, Placement::Buffer)?,
            CoreType::Struct(found) => self.structure(found, Placement::Plain)?,
            CoreType::Pointer(to) => {
                let pointee = self.lower_as(to.pointee, to.space.is_host_shared())?;
                pointer(context, pointee, to.space)
            }
            CoreType::Texture(texture) => image(context, texture),
            CoreType::Combined(texture) => spirv::SampledImage {
                image: image(context, texture),
            }
            .to_type(context),
            CoreType::Sampler(_) => {
                spirv::regular(context, op::TypeSampler, &[]).expect("a sampler has no operands")
            }
        })
    }

    /// The type of an element or member of something that has a layout. `distance` is its stride or its offset.
    fn part_in_layout(&mut self, ty: Type, distance: u32) -> Result<Type, String> {
        if let Some(found) = Struct::of(self.context, ty)
            && self.is_block(found)
        {
            let name = found.name().as_str(self.context);
            return Err(format!(
                "has the struct `{name}` inside another type, but in SPIR-V it can only be a whole buffer"
            ));
        }
        let align = *self
            .scalar_aligns
            .entry(ty)
            .or_insert_with(|| scalar_align(self.context, ty));
        if !distance.is_multiple_of(align) {
            return Err(format!(
                "has an offset or stride of {distance} where Vulkan needs a multiple of {align}"
            ));
        }
        self.lower_as(ty, true)
    }

    fn is_block(&self, found: Struct<'_>) -> bool {
        let last = found
            .members()
            .next_back()
            .and_then(|last| Array::of(self.context, last.ty));
        found.is_block() || last.is_some_and(|array| array.length == Length::Runtime)
    }

    fn array(&self, element: Type, length: Length, stride: Option<u32>) -> Result<Type, String> {
        let context = self.context;
        let length = match length {
            Length::Runtime => {
                return Ok(spirv::RuntimeArray::new(context, element, stride).to_type(context));
            }
            Length::Fixed(length) => word(context, length),
            Length::Override(name) => self.overrides.size(context, name)?,
        };
        Ok(spirv::Array {
            length,
            ..spirv::Array::new(context, element, 1, stride)
        }
        .to_type(context))
    }

    fn structure(&mut self, found: Struct<'_>, placement: Placement) -> Result<Type, String> {
        let context = self.context;
        let mut members = Vec::new();
        for member in found.members() {
            let mut decorations = NewDecorations::new(context);
            decorations.name(member.name);
            let ty = if placement == Placement::Plain {
                self.lower(member.ty)?
            } else {
                decorations.number(Decoration::Offset, member.offset);
                if let Some(matrix) = innermost_matrix(context, member.ty) {
                    decorations.flag(Decoration::ColMajor, true);
                    decorations.number(Decoration::MatrixStride, matrix.column_stride());
                }
                if let Placement::Address { is_coherent } = placement {
                    decorations.flag(Decoration::Coherent, is_coherent);
                }
                self.part_in_layout(member.ty, member.offset)?
            };
            members.push(spirv::Member {
                ty,
                decorations: decorations.to_dictionary(),
            });
        }
        let is_block = match placement {
            Placement::Plain => false,
            Placement::Buffer => self.is_block(found),
            Placement::Address { .. } => true,
        };
        let mut decorations = NewDecorations::new(context);
        decorations.name(found.name());
        decorations.flag(Decoration::Block, is_block);
        Ok(structure(context, &members, decorations.to_dictionary()))
    }
}

/// A struct whose only member is a `ty`.
fn wrapper(context: &Context, ty: Type) -> Struct<'_> {
    let mut new = NewStruct::new(context, Text::new(context, "Pointee"));
    new.member(Text::new(context, "value"), ty, None);
    Struct::of(context, new.ty()).expect("it is a struct")
}

/// The matrix that `ty` is, or is arrays of.
fn innermost_matrix(context: &Context, mut ty: Type) -> Option<Matrix> {
    while let Some(array) = Array::of(context, ty) {
        ty = array.element;
    }
    Matrix::of(context, ty)
}
