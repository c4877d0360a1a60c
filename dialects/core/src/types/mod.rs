//! The types of the dialect, as typed views of interned [`Type`]s.
//!
//! Each view has `of`, which reads a type, and `ty`, which makes one. [`CoreType`] is any of them.

mod array;
mod layout;
mod matrix;
mod pointer;
mod scalar;
mod structure;
mod texture;

pub use array::{Array, BindingArray, Length};
pub use layout::{Layout, data_size, scalar_align};
pub use matrix::Matrix;
pub use pointer::{AccessMode, AddressSpace, Pointer, atomic, pointee};
pub use scalar::{Scalar, Shape};
pub use structure::{Member, NewStruct, Struct};
pub use texture::{Sampler, TexelFormat, Texture, TextureDimension, TextureKind};

use koine_ir::definition::DataDef;
use koine_ir::{Context, Dimension, Param, Type};

pub(crate) static DEFINITIONS: [&DataDef; 10] = [
    &matrix::MATRIX,
    &array::ARRAY,
    &array::BINDING_ARRAY,
    &structure::STRUCT,
    &pointer::POINTER,
    &pointer::ATOMIC,
    &texture::TEXTURE,
    &texture::COMBINED,
    &texture::SAMPLER,
    &texture::COMPARISON_SAMPLER,
];

/// Any type of the dialect.
#[derive(Clone, Copy, Debug)]
pub enum CoreType<'c> {
    /// `i1`, `si32`, `f16`
    Scalar(Scalar),
    /// `vector<3xf32>`
    Vector(Shape),
    /// `!core.matrix<4x3xf32>`
    Matrix(Matrix),
    /// `!core.array<4 x f32>`
    Array(Array),
    /// `!core.struct<Name (member: f32)>`
    Struct(Struct<'c>),
    /// `!core.ptr<storage, f32, read>`
    Pointer(Pointer),
    /// `!core.atomic<ui32>`
    Atomic(Scalar),
    /// `!core.texture<sampled, d2, f32>`
    Texture(Texture),
    /// `!core.sampler` or `!core.comparison_sampler`
    Sampler(Sampler),
    /// `!core.combined<!core.texture<...>>`: a texture and a sampler at one binding.
    Combined(Texture),
    /// `!core.binding_array<4 x !core.sampler>`
    BindingArray(BindingArray),
}

impl<'c> CoreType<'c> {
    /// What `ty` is. In verified IR, `None` is a type of another dialect.
    pub fn of(context: &'c Context, ty: Type) -> Option<Self> {
        let Some((def, params)) = ty.as_dialect(context) else {
            let shape = Shape::of(context, ty)?;
            return Some(if shape.lanes == 1 {
                Self::Scalar(shape.scalar)
            } else {
                Self::Vector(shape)
            });
        };
        let is = |other: &DataDef| def == other;
        let inner = || params.first()?.as_type();
        match def {
            _ if is(&pointer::POINTER) => Pointer::from_params(params).map(Self::Pointer),
            _ if is(&structure::STRUCT) => Struct::from_params(context, params).map(Self::Struct),
            _ if is(&array::ARRAY) => Array::from_params(context, params).map(Self::Array),
            _ if is(&matrix::MATRIX) => Matrix::from_params(context, params).map(Self::Matrix),
            _ if is(&pointer::ATOMIC) => Scalar::of(context, inner()?).map(Self::Atomic),
            _ if is(&texture::TEXTURE) => Texture::from_params(context, params).map(Self::Texture),
            _ if is(&texture::COMBINED) => Texture::of(context, inner()?).map(Self::Combined),
            _ if is(&texture::SAMPLER) => Some(Self::Sampler(Sampler::Plain)),
            _ if is(&texture::COMPARISON_SAMPLER) => Some(Self::Sampler(Sampler::Comparison)),
            _ if is(&array::BINDING_ARRAY) => {
                BindingArray::from_params(context, params).map(Self::BindingArray)
            }
            _ => None,
        }
    }

    /// Whether it is a texture, a sampler, or both.
    pub fn is_handle(self) -> bool {
        matches!(
            self,
            Self::Texture(_) | Self::Sampler(_) | Self::Combined(_)
        )
    }

    /// Whether it is a pointer or a handle, which has no bytes and which control flow cannot pass on.
    pub fn is_opaque(self) -> bool {
        self.is_handle() || matches!(self, Self::Pointer(_))
    }
}

/// One element of a composite type: a lane, a column, an array element or a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Element {
    /// Its type.
    pub ty: Type,
    /// The bytes before it.
    pub offset: u64,
}

/// Element `index` of `ty`. Only a struct is checked against its bounds: see [`element_count`].
pub fn element(context: &Context, ty: Type, index: u32) -> Option<Element> {
    let lane = |shape: Shape| (shape.scalar.ty(context), shape.scalar.size());
    let (ty, stride) = match CoreType::of(context, ty) {
        Some(CoreType::Vector(shape)) => lane(shape),
        Some(CoreType::Matrix(matrix)) => (matrix.column().ty(context), matrix.column_stride()),
        Some(CoreType::Array(array)) => (array.element, array.stride),
        Some(CoreType::BindingArray(array)) => (array.element, 0),
        Some(CoreType::Struct(structure)) => {
            return structure.member(index).map(|member| Element {
                ty: member.ty,
                offset: member.offset.into(),
            });
        }
        Some(_) => return None,
        None => lane(foreign_vector(context, ty)?),
    };
    Some(Element {
        ty,
        offset: u64::from(index) * u64::from(stride),
    })
}

/// How many elements `ty` has, if it is a composite and their number is fixed.
pub fn element_count(context: &Context, ty: Type) -> Option<u32> {
    match CoreType::of(context, ty) {
        Some(CoreType::Vector(shape)) => Some(shape.lanes),
        Some(CoreType::Matrix(matrix)) => Some(matrix.columns),
        Some(
            CoreType::Array(Array { length, .. })
            | CoreType::BindingArray(BindingArray { length, .. }),
        ) => length.fixed(),
        Some(CoreType::Struct(structure)) => Some(structure.member_count()),
        Some(_) => None,
        None => foreign_vector(context, ty).map(|shape| shape.lanes),
    }
}

/// The type of each element of `ty`, if their number is fixed.
pub fn element_types(context: &Context, ty: Type) -> impl Iterator<Item = Type> + Clone {
    (0..element_count(context, ty).unwrap_or(0))
        .filter_map(move |index| Some(element(context, ty, index)?.ty))
}

/// The lanes of another dialect's type that has one dimension of scalars, such as a packed vector.
fn foreign_vector(context: &Context, ty: Type) -> Option<Shape> {
    ty.as_dialect(context)?;
    let (dimensions, element) = ty.as_shaped(context)?;
    let [Dimension::Fixed(lanes)] = dimensions[..] else {
        return None;
    };
    Some(Scalar::of(context, element)?.lanes(lanes.try_into().ok()?))
}

pub(crate) fn count(param: &Param) -> Option<u32> {
    param.as_int()?.try_into().ok()
}
